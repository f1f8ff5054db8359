//! Source text that can be searched without meeting its comments and strings, and edited without
//! moving any line.

use std::ops::Range;

use regex::{Captures, Regex};

use crate::text::pattern;

pub struct Code {
    syntax: String,
    pub text: String,
    /// The text, byte for byte, with spaces for comments and for what lies between quotes.
    pub bare: String,
    literals: Vec<Range<usize>>,
}

impl Code {
    pub fn new(syntax: &str, text: String) -> Self {
        let hidden = match syntax {
            "python" => {
                pattern!(r#"#.*|(?s:""".*?"""|'''.*?''')|"(?:[^"\\\n]|\\(?s:.))*"|'(?:[^'\\\n]|\\(?s:.))*'"#)
            }
            "javascript" | "go" => {
                pattern!(r#"//.*|(?s:/\*.*?\*/)|`[^`]*`|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'"#)
            }
            _ => {
                pattern!(r#"//.*|(?s:/\*.*?\*/|""".*?""")|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.[^'\n]{0,8})'"#)
            }
        };
        let (mut bare, mut literals) = (String::with_capacity(text.len()), Vec::new());
        for found in hidden.find_iter(&text) {
            bare.push_str(&text[bare.len()..found.start()]);
            let blank: String =
                found.as_str().bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }).collect();
            if found.as_str().starts_with(['#', '/']) {
                bare.push_str(&blank);
            } else {
                bare.extend(["\"", &blank[1..blank.len() - 1], "\""]);
                literals.push(found.start() + 1..found.end() - 1);
            }
        }
        bare.push_str(&text[bare.len()..]);
        Self { syntax: syntax.to_owned(), text, bare, literals }
    }

    pub fn has(&self, pattern: &Regex) -> bool {
        pattern.is_match(&self.bare)
    }

    /// The contents of the strings in `range`.
    pub fn literals(&self, range: Range<usize>) -> impl Iterator<Item = &str> {
        let first = self.literals.partition_point(|literal| literal.start < range.start);
        let inside = self.literals[first..].iter().take_while(move |literal| literal.end <= range.end);
        inside.map(|literal| &self.text[literal.clone()])
    }

    /// From `start` to the first of `ends`, or the first closing bracket, that is not nested.
    pub fn until(&self, start: usize, ends: &[u8]) -> Range<usize> {
        let mut depth = 0_usize;
        let length = self.bare.as_bytes()[start..].iter().position(|byte| {
            let is_closing = b")]}".contains(byte);
            let is_end = depth == 0 && (is_closing || ends.contains(byte));
            depth = (depth + usize::from(b"([{".contains(byte))).saturating_sub(usize::from(is_closing));
            is_end
        });
        start..length.map_or(self.bare.len(), |length| start + length)
    }

    /// For each block that is open at `at`, outermost first, the words that lead up to its brace.
    pub fn enclosing(&self, at: usize) -> Vec<&str> {
        let (mut heads, mut start) = (Vec::new(), 0);
        for (index, mark) in self.bare[..at].match_indices(['{', '}', ';']) {
            match mark {
                "{" => heads.push(&self.bare[start..index]),
                "}" => drop(heads.pop()),
                _ => {}
            }
            start = index + 1;
        }
        heads
    }

    /// Makes `edits`, which are in order, and says whether there were any.
    pub fn edit(&mut self, edits: Vec<(Range<usize>, String)>) -> bool {
        let (mut text, mut done) = (String::new(), 0);
        for (range, replacement) in &edits {
            if range.start >= done {
                text.extend([&self.text[done..range.start], replacement]);
                text.extend(self.text[range.clone()].matches('\n'));
                done = range.end;
            }
        }
        if !edits.is_empty() {
            *self = Self::new(&self.syntax, text + &self.text[done..]);
        }
        !edits.is_empty()
    }

    /// Replaces the first group of each match, and says whether there were any.
    pub fn replace(&mut self, pattern: &Regex, replacement: &str) -> bool {
        self.edit(replacements(pattern, &self.bare, replacement))
    }

    /// As `replace`, but it sees strings and comments too.
    pub fn replace_anywhere(&mut self, pattern: &Regex, replacement: &str) -> bool {
        self.edit(replacements(pattern, &self.text, replacement))
    }

    pub fn append(&mut self, more: &str) {
        *self = Self::new(&self.syntax, format!("{}\n\n{more}", self.text));
    }
}

fn replacements(pattern: &Regex, text: &str, replacement: &str) -> Vec<(Range<usize>, String)> {
    let group = |found: Captures| Some((found.get(1)?.range(), replacement.to_owned()));
    pattern.captures_iter(text).filter_map(group).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn masking_keeps_every_position_of_any_text() {
        let mut rng = fastrand::Rng::with_seed(1);
        let parts = ["\"", "'", "`", "\\", "/", "*", "#", "\n", "구", "a", "\"\"\"", "{", ")"];
        for round in 0..2000 {
            let text: String = (0..rng.usize(..20)).map(|_| parts[rng.usize(..parts.len())]).collect();
            let code = Code::new(["python", "go", "java"][round % 3], text);
            assert_eq!(code.bare.len(), code.text.len());
            assert!(code.bare.match_indices('\n').eq(code.text.match_indices('\n')));
            assert!(code.literals(code.until(0, b"")).all(|literal| code.text.contains(literal)));
        }
    }

    #[test]
    fn an_edit_skips_comments_and_moves_no_line() {
        let mut code = Code::new("c", "// old()\nold(\n) \"old()\" end".into());
        assert!(code.replace(pattern!(r"(old\(\s*\))"), "new"));
        assert_eq!(code.text, "// old()\nnew\n \"old()\" end");
    }
}
