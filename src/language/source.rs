//! The files of one program, held in memory so that the originals are never changed.

/// A file of a program, as it was saved.
#[derive(Clone, Debug, PartialEq)]
pub struct SourceFile {
    /// A relative path with `/` between its parts, and no `..` among them.
    pub name: String,
    pub bytes: Vec<u8>,
}

#[derive(Clone, Debug)]
pub struct Source {
    /// The name of the file that holds the entry point; its extension gives the language.
    pub main: String,
    /// Every file, `main` among them.
    pub files: Vec<SourceFile>,
}

impl Source {
    pub fn single(name: &str, bytes: Vec<u8>) -> Self {
        Self { main: name.to_owned(), files: vec![SourceFile { name: name.to_owned(), bytes }] }
    }
}
