//! The names that Canvas, Moodle and Blackboard give to what students hand in.

use super::naming::{Named, Names};
use crate::text::pattern;

#[derive(Clone, Debug, Default)]
pub struct Upload {
    pub name: String,
    pub id: String,
    pub late: bool,
    /// Its title, where the LMS gives it.
    pub assignment: String,
    /// How much of the file's name is the folder that stands for the upload.
    pub folder_length: usize,
}

pub struct Reader<'a> {
    names: &'a Names,
    /// What all of Blackboard's names start with. A user's name may hold `_` too, so only that tells them apart.
    assignment: String,
}

impl<'a> Reader<'a> {
    pub fn new<'b>(paths: impl Iterator<Item = &'b str>, names: &'a Names) -> Self {
        let attempts = paths.flat_map(|path| path.split('/')).filter(|part| part.contains("_attempt_"));
        let starts = attempts.filter_map(|part| Some(part.split_once("_attempt_")?.0.rsplit_once('_')?.0));
        let shared = |shared: &'b str, other: &'b str| {
            let length = shared
                .split('_')
                .zip(other.split('_'))
                .take_while(|(a, b)| a == b)
                .map(|(a, _)| a.len() + 1)
                .sum::<usize>();
            &shared[..length.saturating_sub(1)]
        };
        Self { names, assignment: starts.reduce(shared).unwrap_or_default().to_owned() }
    }

    /// Who handed in the file at `path`, and its name under a folder that stands for their upload.
    pub fn read(&self, path: &str) -> Option<(Upload, String)> {
        path.contains('_').then_some(())?;
        let mut start = 0;
        for (depth, part) in path.split('/').enumerate().take(3) {
            let (before, after) = (&path[..start], &path[start + part.len()..]);
            let is_flat = (depth == 0 || before.ends_with(".zip/") || before.ends_with("submissions/"))
                && part.contains('.');
            let found = moodle(part)
                .or_else(|| self.blackboard(part))
                .or_else(|| is_flat.then(|| self.canvas(part))?);
            if let Some((upload, folder, own)) = found {
                let folder = format!("{before}{folder}/");
                let name = format!("{folder}{}", format!("{own}{after}").trim_start_matches('/'));
                return Some((Upload { folder_length: folder.len(), ..upload }, name));
            }
            start += part.len() + 1;
        }
        None
    }

    fn canvas(&self, part: &str) -> Option<(Upload, String, String)> {
        if part.bytes().filter(|&byte| byte == b'_').count() < 2 {
            return None;
        }
        let anonymous =
            pattern!(r"\A(?P<late>LATE_)?(?P<name>anon_(?P<id>[0-9A-Za-z]+))_(?:[0-9]+_)?(?P<file>.+)\z");
        let named = pattern!(
            r"\A(?P<name>[^A-Z]+?)(?P<late>_LATE|_late)?_(?P<id>[0-9]+)_(?P<number>[0-9]+)_(?P<file>.+)\z"
        );
        let found = anonymous.captures(part).or_else(|| named.captures(part))?;
        let names_problem = |name: &str| self.names.in_path(name) != Named::None;
        let own = &found["file"];
        // `boj_13460_2_kim.py` and `my_hw_2024_03_sum.py` have the same shape.
        let is_doubtful =
            (!names_problem(own) && names_problem(part.strip_suffix(own)?)) || found["name"].contains('_');
        if is_doubtful && found.name("number").is_some_and(|number| number.len().min(found["id"].len()) < 3) {
            return None;
        }
        // A file that is handed in again becomes `Main-1.java`.
        let again = pattern!(r"-[0-9]{1,2}(\.[^.]+)\z").replace(own, "$1");
        let own = if names_problem(own) { own } else { &again };
        let upload = Upload {
            name: found["name"].into(),
            id: found["id"].into(),
            late: found.name("late").is_some(),
            ..Upload::default()
        };
        Some((upload, format!("{}_{}", &found["name"], &found["id"]), own.to_owned()))
    }

    fn blackboard(&self, part: &str) -> Option<(Upload, String, String)> {
        part.contains("_attempt_").then_some(())?;
        let found = pattern!(r"\A((.+)_attempt_[0-9]{4}(?:-[0-9]{2}){5})_?(.*)\z").captures(part)?;
        let known = found[2].strip_prefix(&self.assignment).and_then(|rest| rest.strip_prefix('_'));
        let (assignment, user) = known.map(|user| (&*self.assignment, user)).or(found[2].rsplit_once('_'))?;
        let upload =
            Upload { name: user.into(), id: user.into(), assignment: assignment.into(), ..Upload::default() };
        Some((upload, found[1].into(), found[3].into()))
    }
}

fn moodle(part: &str) -> Option<(Upload, String, String)> {
    part.contains("_assignsubmission_").then_some(())?;
    let found = pattern!(r"\A((.+)_([0-9]+))_assignsubmission_[a-z]+_?(.*)\z").captures(part)?;
    Some((
        Upload { name: found[2].into(), id: found[3].into(), ..Upload::default() },
        found[1].into(),
        found[4].into(),
    ))
}
