//! The code with which an author tried their function out, which must not run when it is judged.

use std::ops::Range;

use regex::Regex;

use crate::{language::adapt::code::Code, text::pattern};

/// Removes the statements at the top level of JavaScript or Swift that hold `call`, and says whether
/// there were any. `empty` is the language's statement that does nothing.
pub fn remove(code: &mut Code, call: &Regex, empty: &str) -> bool {
    let mut statements = Vec::new();
    let start = pattern!(r"(?m)^[ \t]*(?:(?:const|let|var)\s+(\w+)[^=\n]*=\s*)?(([\w.]+)\s*\()");
    for found in start.captures_iter(&code.bare).take(1000) {
        let statement = code.until(found.get_match().start(), b";\n");
        let (text, rest) = (&code.bare[statement.clone()], code.bare[statement.end..].trim_start());
        let is_whole = !matches!(&found[3], "function" | "async") && !rest.starts_with("else");
        // A variable may hold a function that calls it later, so only one that holds its result counts.
        let calls = call.is_match(if found.get(1).is_some() { &found[2] } else { text });
        if is_whole && calls && is_outermost(code, statement.start) {
            let kept_in = found.get(1).map(|variable| variable.as_str());
            let prints =
                kept_in.map_or(Some(Vec::new()), |variable| prints_of(code, variable, statement.end));
            statements
                .extend(prints.into_iter().flat_map(|prints| [statement.clone()].into_iter().chain(prints)));
        }
    }
    statements.sort_by_key(|statement| statement.start);
    code.edit(statements.into_iter().map(|statement| (statement, empty.to_owned())).collect())
}

/// Whether the top level of Python reads input, or holds `call` or calls a function that does.
pub fn python_has_any(code: &Code, call: &Regex) -> bool {
    let definitions = pattern!(r"(?m)^(?:def\s+(\w+)|class|if\s+__name__).*(?:\n(?:[ \t)].*)?$)*");
    let top_level = definitions.replace_all(&code.bare, "");
    let is_called = |name: regex::Match| top_level.contains(&format!("{}(", name.as_str()));
    let mut callers = definitions.captures_iter(&code.bare).filter(|found| call.is_match(&found[0]));
    call.is_match(&top_level)
        || pattern!(r"(?-u:\b)(?:main|input)\s*\(|stdin\s*(?:=|\.read\w*\s*\()").is_match(&top_level)
        || callers.any(|found| found.get(1).is_some_and(is_called))
}

fn is_outermost(code: &Code, start: usize) -> bool {
    let before = code.bare[..start].trim_end();
    let is_in_brackets = before.matches(['(', '[']).count() > before.matches([')', ']']).count();
    code.enclosing(start).is_empty() && !is_in_brackets && !before.ends_with(['=', ',', '>', '?', ':', '+'])
}

/// The statements after `from` that print `variable`. None if it has any other use.
fn prints_of(code: &Code, variable: &str, from: usize) -> Option<Vec<Range<usize>>> {
    // A template or an interpolation lies inside a string, so this looks at the whole text.
    let words = pattern!(r"[\w$]+").find_iter(&code.text[from..]).filter(|word| word.as_str() == variable);
    let print = |word: regex::Match| {
        let start = code.bare[..from + word.start()].rfind(['\n', ';'])? + 1;
        let prints = pattern!(r"\A\s*(?:print|console\.log)\s*\(").is_match(&code.bare[start..]);
        (prints && is_outermost(code, start)).then(|| code.until(start, b";\n"))
    };
    words.map(print).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_trials_are_removed() {
        let left = |text: &str| {
            let mut code = Code::new("javascript", text.into());
            remove(&mut code, pattern!(r"f\("), "");
            code.text
        };
        for trial in ["f(1)", "test('a', () => { f(1) })", "const r = f(1)\nconsole.log(`${r}`)"] {
            assert_eq!(left(trial).trim(), "", "{trial}");
        }
        let kept = [
            "function f(n) {\n  f(n - 1)\n}",
            "const g = function (n) { return f(n) }",
            "const f = memo((n) => n && f(n - 1))",
            "const g = (n) =>\n  f(n)",
            "const r = f(1)\nif (x) { use(r) }",
            "if (x) { f(1) }\nelse { g() }",
        ];
        for text in kept {
            assert_eq!(left(text), text);
        }
    }
}
