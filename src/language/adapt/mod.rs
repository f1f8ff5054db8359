//! Making a copy of a source fit to build, so that nobody fails for packaging. No line is ever moved.

pub(super) mod c;
pub(super) mod code;
pub(super) mod jvm;
mod local_files;

use std::sync::Arc;

use self::code::Code;
use super::{Language, Languages, Outline, Source, SourceFile, Unbuilt, driver, source};
use crate::{
    signature::Signature,
    text::{self, pattern},
};

/// Where a program that writes its output to a file of its own is made to write it.
pub const OUTPUT_FILE: &str = "gavel-output.txt";

#[derive(Clone, Copy, Default)]
pub struct Adapting<'a> {
    /// Change only what the original judge would not have seen, such as the file's name.
    pub strict: bool,
    /// Whether the files that it opens may be taken for standard input and output.
    pub redirect_files: bool,
    pub signature: Option<&'a Signature>,
    /// The problem's files, which join the source and outrank it.
    pub provided: &'a [SourceFile],
}

/// One way to build a source.
#[derive(Clone, Debug)]
pub struct Prepared {
    pub language: Arc<Language>,
    pub(super) files: Vec<SourceFile>,
    /// Those of them that are not code, which it may expect in its working folder.
    pub data: Vec<SourceFile>,
    /// The names to give the compiler.
    pub(super) sources: Vec<String>,
    pub(super) main: String,
    /// The class to start, on the JVM.
    pub(super) entry: String,
    /// Added to the build command.
    pub(super) flags: Vec<String>,
    /// Each new name of a file, and the old one.
    pub(super) renamed: Vec<(String, String)>,
    /// Whether it is a function with a driver.
    pub returns: bool,
    /// Whether it may write `OUTPUT_FILE`.
    pub writes_file: bool,
    /// What was changed that the original judge would not have accepted.
    pub notes: Vec<String>,
}

/// A source while it is being adapted.
pub(super) struct Draft {
    /// The name and the code of each source file and header; the main file is first.
    pub units: Vec<(String, Code)>,
    pub prepared: Prepared,
    pub strict: bool,
}

/// The ways to build `source`, the likeliest first. There is at least one.
pub fn prepare(
    source: &Source,
    language: &Arc<Language>,
    languages: &Languages,
    adapting: Adapting,
) -> Result<Vec<Prepared>, Unbuilt> {
    let source = with_provided(source, language, languages, adapting.provided);
    let own = prepare_as(&source, language, language, adapting);
    if adapting.strict {
        return Ok(vec![own?]);
    }
    let mut ways = vec![own];
    if let Some(cpp) = languages.get("cpp").filter(|_| language.syntax == "c") {
        let as_cpp =
            prepare_as(&source, language, cpp, adapting).map(|way| way.noting("compiled as C++, not C"));
        let is_cpp = source.files.iter().any(|file| c::is_plainly_cpp(&text::decode(&file.bytes)));
        if is_cpp {
            ways = vec![as_cpp];
        } else if as_cpp.is_ok() {
            ways = ways.into_iter().filter(Result::is_ok).chain([as_cpp]).collect();
        }
    }
    let mut ways = ways.into_iter().collect::<Result<Vec<_>, _>>()?;
    if let Some(last) = ways.last().filter(|last| !last.language.older.is_empty()) {
        let flags = last.language.older.clone();
        let note = format!("compiled with {}", flags.join(" "));
        ways.push(Prepared { flags, ..last.clone() }.noting(&note));
    }
    Ok(ways)
}

fn with_provided(
    source: &Source,
    language: &Language,
    languages: &Languages,
    provided: &[SourceFile],
) -> Source {
    let own = source.files.iter().filter(|file| provided.iter().all(|other| other.name != file.name));
    let starts = |file: &SourceFile| {
        language.is_source(&file.name)
            && Outline::new(language, file)
                .has_entry_point
                .unwrap_or(matches!(file.stem(), "main" | "__main__"))
    };
    let main = provided.iter().any(starts).then(|| source::main_of(provided, languages).ok()).flatten();
    Source { main: main.unwrap_or(source.main.clone()), files: own.chain(provided).cloned().collect() }
}

/// `named` is the language that the files' names say; `language` is the one to build them as.
fn prepare_as(
    source: &Source,
    named: &Language,
    language: &Arc<Language>,
    adapting: Adapting,
) -> Result<Prepared, Unbuilt> {
    let mut draft = Draft::new(source, named, language, adapting.strict);
    if draft.units.is_empty() {
        return Ok(draft.prepared);
    }
    if language.syntax == "python"
        && pattern!(r"\A#!.*python2").is_match(&draft.units[0].1.text)
        && !adapting.redirect_files
    {
        return Err(Unbuilt::Unsupported("Python 2 is not supported".into()));
    }
    if !adapting.strict {
        draft.mend();
        if adapting.redirect_files {
            local_files::redirect(&mut draft, adapting.provided);
        }
    }
    draft.rename_files(named);
    match (adapting.signature, language.syntax.as_str()) {
        (Some(signature), _) => driver::add(&mut draft, signature)?,
        (None, "java" | "kotlin") => jvm::find_entry(&mut draft)?,
        _ => {}
    }
    Ok(draft.finish(source))
}

impl Draft {
    fn new(source: &Source, named: &Language, language: &Arc<Language>, strict: bool) -> Self {
        let prepared = Prepared {
            language: language.clone(),
            files: Vec::new(),
            data: Vec::new(),
            sources: Vec::new(),
            main: source.main.clone(),
            entry: String::new(),
            flags: Vec::new(),
            renamed: Vec::new(),
            returns: false,
            writes_file: false,
            notes: Vec::new(),
        };
        let mut draft = Self { units: Vec::new(), prepared, strict };
        for file in &source.files {
            let is_main = file.name == source.main && file.name != Source::SCRIPT;
            if is_main || named.is_source(&file.name) || language.is_header(&file.name) {
                let encoding = text::encoding_of(&file.bytes);
                if !strict && encoding != encoding_rs::UTF_8 {
                    draft.note(format!("read the source as {}", encoding.name().replace("EUC-KR", "CP949")));
                } else if !strict && file.bytes.starts_with("\u{FEFF}".as_bytes()) {
                    draft.note("removed a byte-order mark");
                }
                let unit = (file.name.clone(), Code::new(&language.syntax, text::decode(&file.bytes)));
                draft.units.insert(if is_main { 0 } else { draft.units.len() }, unit);
            } else {
                let is_script = file.bytes.starts_with(b"#!");
                let bytes = if is_script { text::decode(&file.bytes).into() } else { file.bytes.clone() };
                draft.prepared.files.push(SourceFile { name: file.name.clone(), bytes });
            }
        }
        draft
    }

    pub fn note(&mut self, note: impl Into<String>) {
        let note = note.into();
        if !self.prepared.notes.contains(&note) {
            self.prepared.notes.push(note);
        }
    }

    /// Changes every unit, with `note` if that changed any.
    pub fn change(&mut self, note: &str, change: impl Fn(&mut Code) -> bool) {
        if self.units.iter_mut().fold(false, |changed, (_, code)| change(code) | changed) {
            self.note(note);
        }
    }

    /// Undoes what an editor or a project put around the program.
    fn mend(&mut self) {
        match self.prepared.language.syntax.as_str() {
            "c" | "cpp" => c::mend(self),
            "go" => self.change("renamed the package to main", |code| {
                let package = pattern!(r"\A\s*package\s+(\S+)");
                package.captures(&code.bare).is_some_and(|found| &found[1] != "main")
                    && code.replace(package, "main")
            }),
            "python" => {
                // The copy is UTF-8, whatever its first lines say.
                let declared = pattern!(r"\A(?:.*\n)?[ \t]*#.*?coding[:=][ \t]*([-\w.]+)");
                for (_, code) in &mut self.units {
                    let name = declared.captures(&code.text).and_then(|found| found.get(1));
                    code.edit(name.map(|name| (name.range(), "utf-8".into())).into_iter().collect());
                }
            }
            "javascript" if self.units[0].1.has(pattern!(r#"(?m)^\s*(import\s*[\w{*"]|export\s)"#)) => {
                self.units.push(("package.json".into(), Code::new("", r#"{"type":"module"}"#.into())));
            }
            "swift" if self.units.len() == 1 => {
                let code = &mut self.units[0].1;
                let started = pattern!(r"(@main)\s+(?:\w+\s+)?(?:struct|class|enum)\s+(\w+)");
                if let Some(name) = started.captures(&code.bare).map(|found| found[2].to_owned()) {
                    code.replace(started, "");
                    code.append(&format!("try {name}.main()\n"));
                }
            }
            _ => {}
        }
    }

    /// Gives files the names that their compiler wants. A judge that takes pasted source does the
    /// same, and it keeps `queue.py` from hiding a library, or `-o.c` from being a flag.
    fn rename_files(&mut self, named: &Language) {
        let language = self.prepared.language.clone();
        let is_alone = self.units.iter().filter(|(name, _)| named.is_source(name)).count() == 1;
        for index in 0..self.units.len() {
            let (name, code) = &self.units[index];
            let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
            let is_known = language.extensions.iter().any(|known| known == extension);
            let extension =
                language.extensions.first().filter(|_| !is_known).map_or(extension, String::as_str);
            let folder = stem.rsplit_once('/').map_or(String::new(), |(folder, _)| format!("{folder}/"));
            let stem = match language.syntax.as_str() {
                _ if index > 0 && !named.is_source(name) => continue,
                "java" => jvm::public_class(code)
                    .map_or(format!("Source{index}"), |class| format!("{folder}{class}")),
                "kotlin" | "swift" if index > 0 => format!("Source{index}"),
                "swift" => "main".into(),
                "kotlin" => "Main".into(),
                _ if index == 0 && (is_alone || !pattern!(r"\A[\w./-]+\z").is_match(stem)) => {
                    format!("{folder}Main")
                }
                _ => stem.to_owned(),
            };
            let new = format!("{stem}.{extension}");
            if self.units.iter().all(|(taken, _)| *taken != new) {
                let old = std::mem::replace(&mut self.units[index].0, new.clone());
                self.prepared.renamed.push((new, old));
            }
        }
        self.prepared.main.clone_from(&self.units[0].0);
    }

    fn finish(self, source: &Source) -> Prepared {
        let Self { units, mut prepared, strict } = self;
        prepared.data.clone_from(&prepared.files);
        let included = |name: &str| units.iter().any(|(_, code)| c::includes(code, name));
        let compiled = units.iter().enumerate().filter(|&(index, (name, _))| {
            index == 0 || (prepared.language.is_source(name) && !included(name))
        });
        let as_argument =
            |name: &String| if name.starts_with(['-', '@']) { format!("./{name}") } else { name.clone() };
        prepared.sources = compiled.map(|(_, (name, _))| as_argument(name)).collect();
        prepared.main = as_argument(&prepared.main);
        for (name, code) in units {
            let old = prepared.renamed.iter().find(|(new, _)| *new == name).map_or(&name, |(_, old)| old);
            let saved = source.files.iter().find(|file| strict && file.name == *old).map(|file| &file.bytes);
            // A driver may follow the text, and must follow the bytes as they were saved.
            let as_saved = saved.and_then(|saved| {
                Some([saved, code.text.strip_prefix(&text::decode(saved))?.as_bytes()].concat())
            });
            prepared.files.push(SourceFile { name, bytes: as_saved.unwrap_or(code.text.into()) });
        }
        prepared
    }
}

impl Prepared {
    fn noting(mut self, note: &str) -> Self {
        self.notes.push(note.into());
        self
    }

    pub(super) fn with_own_names(&self, printed: &str) -> String {
        let restore =
            |printed: String, (new, old): &(String, String)| printed.replace(new, &text::escape_line(old));
        self.renamed.iter().fold(printed.to_owned(), restore)
    }

    pub(super) fn gains_from_warming(&self) -> bool {
        let Some(warm_up) = self.language.warm_up.as_ref().filter(|_| self.flags.is_empty()) else {
            return false;
        };
        let mut sources = self.files.iter().filter(|file| self.sources.contains(&file.name));
        sources.all(|file| warm_up.when.0.is_match(&String::from_utf8_lossy(&file.bytes)))
    }
}
