//! `--shard K/N`: which submissions are this machine's.

use std::{cmp::Reverse, str::FromStr};

use crate::{digest::Digest, results::Shard, submission::Submission, text};

#[derive(Clone, Copy)]
pub struct Part {
    index: usize,
    count: usize,
}

impl FromStr for Part {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let part = text
            .split_once('/')
            .and_then(|(index, count)| Some(Self { index: index.parse().ok()?, count: count.parse().ok()? }));
        part.filter(|part| (1..=part.count).contains(&part.index) && part.count <= 100_000)
            .ok_or("write it like 2/4, counting from 1".into())
    }
}

impl Part {
    /// `flags` is whatever else must be the same on every machine.
    pub fn describe(self, all: &[Submission], flags: String) -> Shard {
        let sources = all.iter().flat_map(|submission| {
            let files = submission
                .source
                .iter()
                .flat_map(|source| &source.files)
                .map(|file| text::decode(&file.bytes));
            [&submission.contestant, &submission.problem, &submission.path]
                .map(String::clone)
                .into_iter()
                .chain(files)
        });
        Shard {
            index: self.index,
            count: self.count,
            digest: Digest::of_parts(sources.chain([flags])).to_string(),
        }
    }

    /// One person's versions of one problem stay together, so that each shard knows their mark.
    pub fn choose(self, all: &[Submission]) -> Vec<&Submission> {
        let mut groups: Vec<_> =
            all.chunk_by(|a, b| (&a.contestant, &a.problem) == (&b.contestant, &b.problem)).collect();
        // By problem, so that no shard gets all of a slow one.
        groups.sort_by_key(|group| (Reverse(group.len()), &group[0].problem));
        let (mut loads, mut own) = (vec![0; self.count], Vec::new());
        for group in groups {
            let lightest = (0..self.count).min_by_key(|&shard| loads[shard]).unwrap_or(0);
            loads[lightest] += group.len();
            own.extend(group.iter().filter(|_| lightest + 1 == self.index));
        }
        own.sort_by_key(|submission| (&submission.contestant, &submission.problem, &submission.path));
        own
    }
}
