//! What C# in a .NET project takes for granted, and a bare compiler, or Mono's, does not.

use super::{Draft, code::Code};
use crate::text::pattern;

const IMPLICIT_USINGS: &str = "using System; using System.Collections.Generic; using System.IO; \
                               using System.Linq; using System.Threading; using System.Threading.Tasks; ";

/// Judges that run .NET accept all of this, so there is no note.
pub fn mend(draft: &mut Draft) {
    for (_, code) in &mut draft.units {
        if code.replace(pattern!(r"(?m)^\s*namespace\s+[\w.]+\s*(;)"), " {") {
            code.append("}\n");
        }
        add_usings(code);
    }
}

/// They go after directives and global `using`s, which must come first.
fn add_usings(code: &mut Code) {
    let mut lines = pattern!(r"(?m)^[ \t]*[^#\s].*").find_iter(&code.bare);
    let first = lines.find(|line| !line.as_str().starts_with("global "));
    let start = first.map(|first| (first.start()..first.start(), IMPLICIT_USINGS.to_owned()));
    code.edit(start.into_iter().collect());
}
