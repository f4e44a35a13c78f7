//! The files and flags in the page.

use hlspv::{CommandLine, IncludeResolver, Source, gen12};
use serde::Deserialize;
use std::io;

#[derive(Deserialize)]
pub struct File {
    pub name: String,
    pub text: String,
}

/// The first file is compiled, and may include the others.
#[derive(Deserialize)]
pub struct Project {
    pub files: Vec<File>,
    args: Vec<String>,
}

impl Project {
    pub fn command_line(&self) -> Result<CommandLine, String> {
        CommandLine::parse(&self.args).map_err(|error| error.to_string())
    }

    pub fn source(&self) -> Result<Source<'_>, String> {
        let main = self.files.first().ok_or("there is no file to compile")?;
        Ok(Source::new(&main.name, &main.text).with_includes(self))
    }

    pub fn kernel(&self, options: &gen12::Options) -> Result<gen12::Kernel, String> {
        gen12::compile_hlsl(&self.source()?, &self.command_line()?.options, options).map_err(|mut error| {
            // The page shows lines, and never the module's words.
            error.word = None;
            error.to_string()
        })
    }

    /// The index of the file that a path leads to.
    pub fn find(&self, path: &str) -> Option<usize> {
        self.files.iter().position(|file| self.is_same_file(&file.name, path))
    }
}

impl IncludeResolver for Project {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        let index = self.find(path).ok_or(io::ErrorKind::NotFound)?;
        Ok(self.files[index].text.clone().into())
    }
}
