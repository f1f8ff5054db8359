//! One text file for each contestant, holding nothing about anyone else.

use std::{collections::HashSet, path::Path};

use anyhow::Result;

use super::{
    Detail,
    class::{Class, Row},
    console::plain,
    table, terminal,
};
use crate::{save::save, text::escape_line};

pub fn write(class: &Class, folder: &Path) -> Result<()> {
    let mut taken = HashSet::new();
    for row in &class.rows {
        let safe = |c: char| if c.is_alphanumeric() || "-_ ().".contains(c) { c } else { '_' };
        let base: String = row.name.trim_start_matches(['-', '.', ' ']).chars().take(50).map(safe).collect();
        let base = if base.is_empty() { "_".into() } else { base };
        // Some file systems ignore letter case.
        let mut names = [base.clone()].into_iter().chain((2..).map(|number| format!("{base}~{number}")));
        let name = names.find(|name| taken.insert(name.to_lowercase())).unwrap_or_default();
        save(&folder.join(format!("{name}.txt")), |file| {
            Ok(writeln!(file, "{}", plain(&letter(class, row)))?)
        })?;
    }
    Ok(())
}

fn letter(class: &Class, row: &Row) -> String {
    let mut parts = vec![format!("Feedback for {}", escape_line(row.name))];
    for (problem, best) in class.results.problems.iter().zip(&row.marks) {
        let mark = best.map_or("no source file was found".into(), |best| {
            table::mark(best) + if best.late { " (late)" } else { "" }
        });
        parts.push(format!("== {} ({}): {mark}", escape_line(&problem.title), escape_line(&problem.id)));
        let own = row.submissions.iter().filter(|submission| submission.problem == problem.id);
        parts.extend(own.map(|submission| terminal::submission(submission, Detail::Verbose)));
    }
    let ungraded = class.results.ungraded.iter().filter(|file| file.contestant.as_deref() == Some(row.name));
    parts.push(terminal::ungraded(&ungraded.cloned().collect::<Vec<_>>(), Detail::Verbose));
    parts.join("\n\n").trim_end().to_owned()
}
