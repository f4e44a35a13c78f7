//! Finding and entering included files.

use super::cache::{Positions, Text};
use super::{Frame, Guard, Preprocessor, scan};
use crate::diagnostic::{Code, Diagnostic};
use crate::limits::INCLUDE_DEPTH;
use crate::source::path::{folder_of, join, join_directly, join_into, normalize};
use crate::source::{FileId, Include, Origin, SourceFile, Symbol, decode};
use crate::syntax::token::Kind;
use crate::syntax::{headers, literal};
use rustc_hash::FxHashMap;
use std::io::ErrorKind;
use std::sync::Arc;

/// What is known of the files seen so far.
#[derive(Default)]
pub(super) struct Files {
    /// Each path asked for.
    by_path: FxHashMap<String, Option<FileId>>,
    /// Each file by its path with `.` and `..` resolved. That is only a guess, since `link/..` may be any folder.
    by_normal_path: FxHashMap<String, FileId>,
    /// Room to spell a path in, as most have been seen before.
    spelling: String,
    /// By file id: when including it again can be skipped.
    skips: Vec<Skip>,
    /// The files with `#pragma once` by length. Only these can be the same file under another path.
    once: FxHashMap<usize, Vec<FileId>>,
    /// By file id: what the cache knows its text as. Empty without a cache.
    texts: Vec<Arc<Text>>,
    /// How often each of those has been entered, by its address.
    inclusions: FxHashMap<usize, usize>,
    /// Used without a cache.
    positions: Positions,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Skip {
    Never,
    Always,
    IfDefined(Symbol),
}

impl Files {
    /// Returns whether that is news.
    pub fn set_guard(&mut self, id: FileId, name: Symbol) -> bool {
        let is_new = self.skips[id.index()] == Skip::Never;
        if is_new {
            self.skips[id.index()] = Skip::IfDefined(name);
        }
        is_new
    }

    pub fn set_once(&mut self, id: FileId, file: &SourceFile) {
        if std::mem::replace(&mut self.skips[id.index()], Skip::Always) != Skip::Always {
            self.once.entry(file.text.len()).or_default().push(id);
        }
    }
}

impl Preprocessor<'_> {
    pub(super) fn add_file(&mut self, file: Arc<SourceFile>) -> FileId {
        let text = self.cache.map(|cache| cache.text(&file));
        self.add_known_file(file, text)
    }

    /// There is a `text` exactly if there is a cache.
    fn add_known_file(&mut self, file: Arc<SourceFile>, text: Option<Arc<Text>>) -> FileId {
        let path = normalize(&file.name).into_owned();
        let id = self.add_known_text(file, text);
        self.files.by_normal_path.insert(path, id);
        id
    }

    /// Adds a file that no `#include` can name.
    pub(super) fn add_text(&mut self, file: Arc<SourceFile>) -> FileId {
        let text = self.cache.map(|cache| cache.text(&file));
        self.add_known_text(file, text)
    }

    fn add_known_text(&mut self, mut file: Arc<SourceFile>, text: Option<Arc<Text>>) -> FileId {
        if let Some(text) = text {
            if !Arc::ptr_eq(&text.file, &file) && text.file.name == file.name {
                file = text.file.clone();
            }
            self.files.texts.push(text);
        }
        self.files.skips.push(Skip::Never);
        self.map.add_file(file)
    }

    fn new_base(&mut self, id: FileId) -> Option<u32> {
        let Some(cache) = self.cache else { return self.files.positions.reserve(&self.map.file(id).text) };
        let text = &self.files.texts[id.index()];
        let count = self.files.inclusions.entry(Arc::as_ptr(text).addr()).or_default();
        *count += 1;
        cache.base(text, *count - 1)
    }

    pub(super) fn enter(&mut self, id: FileId, directive: Option<Origin>) {
        let file = self.map.file(id).clone();
        let Some(base) = self.new_base(id) else {
            let span = directive.map(|at| self.span(at)).unwrap_or_default();
            self.diagnostics.error(Code::LimitExceeded, span, "the source text exceeds the limit of 4 GiB");
            self.stopped = true;
            return;
        };
        self.map.add_inclusion(id, base, directive);
        let outer_conditionals = self.conditionals.len();
        let guard = Guard::Start;
        self.frames.push(Frame {
            id,
            file,
            base,
            offset: 0,
            at_directive: false,
            outer_conditionals,
            guard,
            is_renumbered: false,
        });
        if self.frame().file.is_binary {
            let at = self.here(1);
            let error = Diagnostic::error(Code::InvalidEncoding, self.span(at), "this file is not UTF-8 text");
            self.stop_with(error.help("save it as UTF-8, or as UTF-16 with a byte order mark"));
        }
    }

    pub(super) fn include(&mut self, mut at: Origin) {
        let frame = self.frame();
        let (file, start) = (frame.file.clone(), scan::skip_blank(frame.file.text.as_bytes(), frame.offset));
        let expanded;
        let (name, angled) = if let Some((name, angled)) = written_name(&file.text[start..]) {
            (at.position, at.len) = (frame.base + start as u32, name.len() as u32 + 2);
            frame.offset = start + name.len() + 2;
            self.skip_line();
            (name, angled)
        } else {
            self.push_line(at);
            expanded = self.header_name();
            self.drop_line();
            match &expanded {
                Some((name, angled)) => (name.as_str(), *angled),
                None => return self.fatal(Code::InvalidDirective, at, "expected \"file\" or <file> after `#include`"),
            }
        };
        let Some(id) = self.find_file(name, angled, at) else { return self.report_missing(name, angled, at) };
        match self.files.skips[id.index()] {
            Skip::Always => {}
            Skip::IfDefined(guard) if self.macros.is_defined(guard) => {}
            _ if self.was_once_under_another_path(id) => self.files.skips[id.index()] = Skip::Always,
            _ if self.frames.len() >= INCLUDE_DEPTH => self.report_too_deep(id, at),
            _ => self.enter(id, Some(at)),
        }
    }

    fn was_once_under_another_path(&self, id: FileId) -> bool {
        let file = self.map.file(id);
        let mut others = self.files.once.get(&file.text.len()).into_iter().flatten().map(|&other| self.map.file(other));
        others.any(|other| *other.text == *file.text && self.input.resolver.is_same_file(&other.name, &file.name))
    }

    #[cold]
    fn report_missing(&mut self, name: &str, is_angled: bool, at: Origin) {
        let (resolver, includer) = (self.input.resolver, self.frame().file.clone());
        let nearby = self.frames.iter().rev().filter(|frame| !frame.file.is_builtin());
        let folders = nearby.map(|frame| (folder_of(&frame.file.name), false));
        let folders = folders.chain(self.input.options.include_paths.iter().map(|folder| (folder.as_str(), true)));
        let includes =
            folders.map(|(folder, is_listed)| Include { name, is_angled, includer: &includer.name, folder, is_listed });
        let paths: Vec<_> = includes.map(|it| resolver.locate(&it).unwrap_or_else(|| self.default_path(&it))).collect();
        let message = match paths.iter().find_map(|path| resolver.with_other_case(path)) {
            Some(path) => format!("`{name}` was not found, but `{path}` differs from it only in letter case"),
            None => format!("`{name}` was not found beside this file or in any `-I` folder"),
        };
        self.map.wanted.extend(paths);
        self.fatal(Code::IncludeNotFound, at, message);
    }

    #[cold]
    fn report_too_deep(&mut self, id: FileId, at: Origin) {
        let message = format!("includes are nested deeper than the limit of {INCLUDE_DEPTH}");
        let mut error = Diagnostic::error(Code::LimitExceeded, self.span(at), message);
        if let Some(start) = self.frames.iter().rposition(|frame| frame.id == id) {
            let cycle = self.frames[start..].iter().chain([&self.frames[start]]);
            let names: Vec<_> = cycle.map(|frame| format!("`{}`", frame.file.name)).collect();
            error = error.help(format!("this cycle needs an include guard: {}", names.join(" -> ")));
        }
        self.stop_with(error);
    }

    /// Reads `"name"` or `<name>` from expanded tokens. The flag is set for the second form.
    pub(super) fn header_name(&mut self) -> Option<(String, bool)> {
        let token = self.next();
        match token.kind {
            Kind::Str => Some((literal::unquote(token.spelling(self.names)).to_owned(), false)),
            Kind::Lt => Some((self.spell_until(Kind::Gt, Self::next), true)),
            _ => {
                self.pending.push(token);
                None
            }
        }
    }

    /// A quoted name is sought beside each open file, innermost first, and then in the include folders. For an
    /// angled name the order is the reverse. The compiler's own headers come last.
    pub(super) fn find_file(&mut self, name: &str, is_angled: bool, at: Origin) -> Option<FileId> {
        self.is_spoiled = true;
        let includer = self.frames.last().map_or(&self.input.main, |frame| &frame.file).clone();
        let include = Include { name, is_angled, includer: &includer.name, folder: "", is_listed: false };
        match is_angled {
            true => self.find_in_folders(include, at).or_else(|| self.find_nearby(include, at)),
            false => self.find_nearby(include, at).or_else(|| self.find_in_folders(include, at)),
        }
    }

    fn find_nearby(&mut self, include: Include, at: Origin) -> Option<FileId> {
        (0..self.frames.len()).rev().find_map(|index| {
            let file = self.frames[index].file.clone();
            match file.is_builtin() {
                true => self.open_builtin(folder_of(&file.name), include.name),
                false => self.open(&Include { folder: folder_of(&file.name), ..include }, at),
            }
        })
    }

    fn find_in_folders(&mut self, include: Include, at: Origin) -> Option<FileId> {
        let input = self.input;
        let found = input
            .options
            .include_paths
            .iter()
            .find_map(|folder| self.open(&Include { folder, is_listed: true, ..include }, at));
        found.or_else(|| self.open_builtin(BUILTIN_FOLDER, include.name))
    }

    fn open_builtin(&mut self, folder: &str, name: &str) -> Option<FileId> {
        let path = normalize(&join(folder, name)).into_owned();
        let text = headers::find(path.strip_prefix(BUILTIN_FOLDER)?)?;
        let known = self.files.by_normal_path.get(&path).copied();
        Some(known.unwrap_or_else(|| self.add_file(Arc::new(SourceFile::new(path, text.to_owned())))))
    }

    fn open(&mut self, include: &Include, at: Origin) -> Option<FileId> {
        if let Some(path) = self.input.resolver.locate(include) {
            return self.open_path(path, at);
        }
        join_into(&mut self.files.spelling, include.folder, include.name);
        if let Some(&known) = self.files.by_path.get(&self.files.spelling) {
            return known;
        }
        let spelled = self.files.spelling.clone();
        let direct = self.direct_path(include, &spelled);
        let path = direct.as_ref().unwrap_or(&spelled);
        let is_right = |&id: &FileId| {
            let known = &self.map.file(id).name;
            let climbs = known.contains("..") || path.contains("..");
            !climbs || self.input.resolver.is_same_file(known, path)
        };
        let guess = self.files.by_normal_path.get(&*normalize(path)).copied();
        let found = guess.filter(is_right).or_else(|| match direct {
            Some(direct) => self.open_path(direct, at),
            None => self.open_new_path(&spelled, at),
        });
        self.files.by_path.insert(spelled, found);
        found
    }

    /// The name in the folder, without its `.` and `..` steps unless a link makes those matter.
    fn default_path(&self, include: &Include) -> String {
        let spelled = join(include.folder, include.name);
        self.direct_path(include, &spelled).unwrap_or(spelled)
    }

    /// That path, if it differs from the one that is `spelled`.
    fn direct_path(&self, include: &Include, spelled: &str) -> Option<String> {
        let direct = join_directly(include.folder, include.name);
        // One file may be linked into two folders, and its own includes depend on which it is in.
        let folder = |path: &str| [folder_of(path), "."].concat();
        direct.filter(|direct| self.input.resolver.is_same_file(&folder(direct), &folder(spelled)))
    }

    fn open_path(&mut self, path: String, at: Origin) -> Option<FileId> {
        if let Some(&known) = self.files.by_path.get(&path) {
            return known;
        }
        let found = self.open_new_path(&path, at);
        self.files.by_path.insert(path, found);
        found
    }

    fn open_new_path(&mut self, path: &str, at: Origin) -> Option<FileId> {
        let found = if path == self.input.main.name { Some(FileId::MAIN) } else { self.read(path, at) };
        if found.is_none() {
            self.map.absent.push(path.into());
        }
        found
    }

    fn read(&mut self, path: &str, at: Origin) -> Option<FileId> {
        if let Some(cache) = self.cache
            && let Some(bytes) = self.input.resolver.read_shared(path)
        {
            let (file, text) = cache.file(path, bytes);
            return Some(self.add_known_file(file, Some(text)));
        }
        match self.input.resolver.read(path) {
            Ok(bytes) => return Some(self.add_file(Arc::new(SourceFile::new(path.into(), decode(bytes))))),
            Err(error) => match error.kind() {
                ErrorKind::NotFound | ErrorKind::NotADirectory | ErrorKind::IsADirectory => {}
                _ => self.fatal(Code::IncludeNotFound, at, format!("cannot read `{path}`: {error}")),
            },
        }
        None
    }
}

/// Where the compiler's own headers appear to be.
const BUILTIN_FOLDER: &str = "<built-in>/";

/// The `"name"` or `<name>` that `text` starts with, in which a backslash escapes nothing.
fn written_name(text: &str) -> Option<(&str, bool)> {
    let close = match text.as_bytes().first()? {
        b'"' => b'"',
        b'<' => b'>',
        _ => return None,
    };
    let end = 1 + memchr::memchr2(close, b'\n', &text.as_bytes()[1..])?;
    (text.as_bytes()[end] == close).then(|| (&text[1..end], close == b'>'))
}
