//! A gradebook that a spreadsheet opens properly.

use std::io::Write;

use anyhow::Result;

use super::class::Class;
use crate::text;

pub fn write(class: &Class, out: &mut dyn Write) -> Result<()> {
    // Without the mark, Excel takes the file to be in the local code page.
    out.write_all("\u{FEFF}".as_bytes())?;
    let mut sheet = csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer(out);
    let problems = class.results.problems.iter().map(|problem| as_text(&problem.id));
    sheet.write_record(
        ["contestant", "id"]
            .map(str::to_owned)
            .into_iter()
            .chain(problems)
            .chain(["overall", "late"].map(str::to_owned)),
    )?;
    for row in &class.rows {
        let number = |score: f64| {
            (if score < 100.0 { (score * 100.0).round().min(9999.0) / 100.0 } else { score }).to_string()
        };
        let marks = row.marks.iter().map(|mark| {
            mark.map_or(String::new(), |mark| mark.score.map_or(mark.verdict.to_string(), number))
        });
        let late: Vec<&str> =
            row.marks.iter().flatten().filter(|mark| mark.late).map(|mark| &*mark.problem).collect();
        let last = [row.overall().map(number).unwrap_or_default(), as_text(&late.join(" "))];
        sheet.write_record(
            [as_text(row.name), as_text(row.id.unwrap_or_default())].into_iter().chain(marks).chain(last),
        )?;
    }
    Ok(sheet.flush()?)
}

/// A spreadsheet runs a cell that starts like a formula. In some countries `;` starts a new cell.
fn as_text(cell: &str) -> String {
    let is_formula = |part: &str| {
        part.trim_start_matches([' ', '"', '\u{A0}', '\u{3000}'])
            .starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
    };
    let parts = text::escape_line(cell);
    parts
        .split(';')
        .map(|part| if is_formula(part) { format!("'{part}") } else { part.to_owned() })
        .collect::<Vec<_>>()
        .join(";")
}
