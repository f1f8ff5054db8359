//! Python as editors leave it, and Python packages.

use super::{Draft, code::Code};
use crate::text::pattern;

pub fn mend(draft: &mut Draft) {
    // The copy is UTF-8, whatever its first lines say.
    let declared = pattern!(r"\A(?:.*\n)?[ \t]*#.*?coding[:=][ \t]*([-\w.]+)");
    for (_, code) in &mut draft.units {
        code.replace_anywhere(declared, "utf-8");
    }
    draft.drop_unused_imports(pattern!(
        r"(?mx) ^(?:from|import)[\x20\t]+
          (?: numpy | pandas | scipy | sympy | matplotlib | sklearn | torch | cv2 | requests | pip | pyparsing
            | turtle | tkinter | curses | this | msilib | winreg | audioop | cgi | cgitb | imp | lib2to3
            | distutils | asyncore | nntplib | telnetlib )
          (?:\.[\w.]+)? [\x20\t]+ (?:import|as) [\x20\t]+ (\w+) [\x20\t]*$"
    ));
}

/// A folder with `__init__.py` and `__main__.py` is a package, as the Kattis format has it.
pub fn start_as_package(draft: &mut Draft) {
    if draft.prepared.main == "__main__.py" && draft.units.iter().any(|(name, _)| name == "__init__.py") {
        draft.prepared.main = "gavel_package.py".into();
        let starter = Code::new("python", include_str!("package.py").into());
        draft.units.push((draft.prepared.main.clone(), starter));
    }
}
