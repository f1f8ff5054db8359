//! C and C++ as Visual Studio leaves them.

use std::ops::Range;

use super::{Draft, code::Code};
use crate::text::pattern;

pub fn is_plainly_cpp(text: &str) -> bool {
    let sign = pattern!(r"(?m)^\s*#\s*include\s*<(\w+|bits/stdc\+\+\.h)>|using\s+namespace\s|std::");
    Code::new("cpp", text.to_owned()).has(sign)
}

/// Whether `code` takes in the file `name`, which must then not be compiled a second time.
pub fn includes(code: &Code, name: &str) -> bool {
    included(code).any(|(_, file)| file.rsplit('/').next() == name.rsplit('/').next())
}

pub fn included(code: &Code) -> impl Iterator<Item = (Range<usize>, &str)> {
    let lines = pattern!(r#"#[ \t]*include[ \t]*"[^"\n]*""#).find_iter(&code.bare);
    lines.filter_map(|line| Some((line.range(), code.literals(line.range()).next()?)))
}

pub fn mend(draft: &mut Draft) {
    let absent = ["stdafx.h", "pch.h"]
        .map(|header| draft.units.iter().all(|(name, _)| name != header).then_some(header));
    draft.change("ignored a precompiled header of Visual Studio", |code| {
        let lines = included(code).filter(|(_, file)| absent.contains(&Some(file)));
        code.edit(lines.map(|(line, _)| (line, "#include <stdio.h>".into())).collect())
    });
    draft.change("ignored a header that only Windows has", |code| {
        code.replace(pattern!(r"(?i)(#[ \t]*include[ \t]*<(?:windows|conio|tchar|crtdbg|sdkddkver)\.h>)"), "")
    });
    let names: Vec<String> = draft.units.iter().map(|(name, _)| name.clone()).collect();
    draft.change("found a header as Windows would", |code| {
        let respelled = included(code).filter_map(|(line, written)| {
            let wanted = format!("/{}", written.replace('\\', "/").to_lowercase());
            let name = names.iter().find(|name| format!("/{}", name.to_lowercase()).ends_with(&wanted))?;
            let real = name.get(name.len().checked_sub(written.len())?..).filter(|real| *real != written)?;
            Some((line, format!("#include \"{real}\"")))
        });
        code.edit(respelled.collect())
    });
    draft.change("read _tmain as main", |code| code.replace(pattern!(r"\s(_tmain)\s*\("), "main"));
    draft.change("made a void main return 0", return_from_main);
    draft.change("read scanf_s as scanf", use_plain_scanf);
}

fn return_from_main(code: &mut Code) -> bool {
    let Some(head) = pattern!(r"void\s+main\s*\([^)]*\)\s*\{").find(&code.bare) else { return false };
    let body = code.until(head.end(), b"");
    let returns = pattern!(r"return\s*;").find_iter(&code.bare[body.clone()]);
    let is_in_main =
        |at: usize| code.enclosing(at).iter().all(|head| !pattern!(r"\[[&=]?[\w,& ]*\]\s*\(").is_match(head));
    let returns = returns.map(|found| body.start + found.start()..body.start + found.end());
    let returns =
        returns.filter(|found| is_in_main(found.start)).map(|found| (found, "return 0;".to_owned()));
    code.edit([(head.start()..head.start() + 4, "int ".to_owned())].into_iter().chain(returns).collect())
}

/// `scanf_s` takes a size after each text argument, which `scanf` must not be given.
fn use_plain_scanf(code: &mut Code) -> bool {
    let mut edits = Vec::new();
    for call in pattern!(r"(?-u:\b)([fs]?)scanf(_s)\s*\(").captures_iter(&code.bare) {
        let first = code.until(call.get_match().end(), b",");
        let next = |last: &Range<usize>| {
            code.bare[last.end..].starts_with(',').then(|| code.until(last.end + 1, b","))
        };
        let mut arguments = std::iter::successors(Some(first), next).skip(call[1].len());
        let format: String = arguments.next().into_iter().flat_map(|format| code.literals(format)).collect();
        edits.extend(call.get(2).map(|suffix| (suffix.range(), String::new())));
        for conversion in pattern!(r"%%|%\*|%[0-9hlL]*(.)").captures_iter(&format) {
            let takes = conversion.get(1).and_then(|kind| arguments.next().map(|_| kind.as_str()));
            if let Some("c" | "s" | "[") = takes
                && let Some(size) = arguments.next()
            {
                edits.push((size.start - 1..size.end, String::new()));
            }
        }
    }
    !code.has(pattern!(r"define\s+[fs]?scanf_s")) && code.edit(edits)
}
