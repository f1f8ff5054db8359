//! What a source file offers and asks for, so that a submission gets just the files that it uses.

use std::collections::HashSet;

use super::{
    Language, SourceFile,
    adapt::{c, code::Code},
    source::stem_of,
};
use crate::text::{self, pattern};

pub struct Outline {
    /// None if its language has no way to say so.
    pub has_entry_point: Option<bool>,
    syntax: String,
    stem: String,
    /// The names that it defines at the top level, and those that it defines anywhere.
    offered: HashSet<String>,
    defined: HashSet<String>,
    words: HashSet<String>,
    /// The stems of the files and the modules that it takes in.
    imports: HashSet<String>,
    /// What it takes out of those, which may be modules of a package.
    members: HashSet<String>,
}

impl Outline {
    pub fn new(language: &Language, file: &SourceFile) -> Self {
        let code = Code::new(&language.syntax, text::decode(&file.bytes));
        let words = |text: &str| {
            text.split(|c: char| !c.is_alphanumeric() && c != '_').map(str::to_owned).collect::<Vec<_>>()
        };
        let definition = match language.syntax.as_str() {
            "c" | "cpp" => {
                pattern!(
                    r"(?m)^([ \t]*)[A-Za-z_][^;=(){}\n]*?[ *&:\n]([A-Za-z_0-9]+)\s*\([^;{}]*\)[a-z\s]*\{"
                )
            }
            _ => pattern!(
                r"(?m)^([ \t]*)(?:[a-z]+ +)*(?:class|interface|enum|record|struct|object|type|fun|func)\s+(?:<[^>]*>\s*)?([^\s(){}<:;\[]+)"
            ),
        };
        let definitions: Vec<_> =
            definition.captures_iter(&code.bare).filter(|found| &found[2] != "main").collect();
        // C# indents whole files inside a namespace.
        let margin = definitions.iter().map(|found| found[1].len()).min();
        let lines = pattern!(
            r"(?m)(?:^[ \t]*from\s+([\w.]*\w)\s+import|^[ \t]*(?:from[ .]+)?import|^[ \t]*(?:pub\s+)?mod|require[a-z_]*)[ \t(].*"
        );
        let (mut imports, mut members) = (HashSet::new(), HashSet::new());
        for line in lines.captures_iter(&code.bare) {
            let whole = line.get_match();
            match line.get(1) {
                Some(module) => {
                    imports.extend(words(module.as_str()));
                    members.extend(words(whole.as_str()));
                }
                None if language.syntax == "python" || language.syntax == "rust" => {
                    imports.extend(words(whole.as_str()))
                }
                None => imports.extend(code.literals(whole.range()).map(|path| stem_of(path).to_owned())),
            }
        }
        imports.extend(c::included(&code).map(|(_, name)| stem_of(name).to_lowercase()));
        Self {
            has_entry_point: language.entry_point.as_ref().map(|pattern| code.has(&pattern.0)),
            syntax: language.syntax.clone(),
            stem: file.stem().to_owned(),
            offered: definitions
                .iter()
                .filter(|found| Some(found[1].len()) == margin)
                .map(|found| found[2].to_owned())
                .collect(),
            defined: definitions.iter().map(|found| found[2].to_owned()).collect(),
            words: words(&code.bare).into_iter().collect(),
            imports,
            members,
        }
    }

    /// Whether it is a program, and so is not what an import of its name means.
    pub fn is_program(&self) -> bool {
        let standard = pattern!(r"\A(?:array|bisect|collections|copy|heapq|itertools|math|queue|string)\z");
        let is_practice =
            || standard.is_match(&self.stem) && (self.mentions("input") || self.mentions("stdin"));
        self.has_entry_point.unwrap_or_else(|| self.syntax == "python" && is_practice())
    }

    pub fn mentions(&self, word: &str) -> bool {
        self.words.contains(word)
    }

    /// Whether it takes in, by name, the file at `path` from its own folder.
    pub fn imports(&self, path: &str) -> bool {
        let (stem, folder) = (stem_of(path), path.rsplit('/').nth(1).unwrap_or_default());
        match &*self.syntax {
            "java" | "kotlin" | "swift" | "go" => false,
            "c" | "cpp" => self.imports.contains(&stem.to_lowercase()),
            _ => {
                let is_of_package =
                    matches!(stem, "__init__" | "mod" | "index") || self.members.contains(stem);
                self.imports.contains(stem) || (is_of_package && self.imports.contains(folder))
            }
        }
    }

    /// Whether it uses something that `other` defines.
    pub fn uses(&self, other: &Self) -> bool {
        let is_wanted = |name: &String| self.words.contains(name) && !self.defined.contains(name);
        match other.has_entry_point {
            // A Java class may well have a `main` of its own, to try it out.
            Some(true) => self.syntax == "java" && is_wanted(&other.stem),
            _ => other.offered.iter().any(is_wanted) || self.words.contains("extern"),
        }
    }

    /// Whether the two define the same thing, as two versions of one file do.
    pub fn clashes_with(&self, other: &Self) -> bool {
        !self.offered.is_disjoint(&other.offered)
    }
}
