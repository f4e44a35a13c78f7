//! Source files and lines.

use rustc_hash::FxHashMap;

use super::body::Body;
use super::section::Section;
use super::{Id, Writer};
use crate::ir::{ConstructId, FunctionId, InstId, Op, spv};
use crate::source::Span;

/// The most text that one instruction carries.
const TEXT_CHUNK: usize = 0xFFF0 * 4;

#[derive(Default)]
pub(super) struct Debug {
    pub is_on: bool,
    pub processes: Section,
    files: FxHashMap<String, Id>,
    /// The line in effect in this block.
    line: Option<[u32; 3]>,
}

impl Debug {
    pub fn begin_block(&mut self) {
        self.line = None;
    }
}

/// Splits text between characters into pieces that each fit an instruction.
fn chunks(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let chunk;
        (chunk, text) = text.split_at(text.floor_char_boundary(TEXT_CHUNK));
        (!chunk.is_empty()).then_some(chunk)
    })
}

impl Writer<'_> {
    pub(super) fn begin_debug_info(&mut self) {
        let wanted = self.options.debug;
        self.debug.is_on = wanted.line;
        let model = self.options.shader_model();
        let language = [spv::SourceLanguage::HLSL as u32, u32::from(model.major) * 100 + u32::from(model.minor) * 10];
        if !wanted.file && !wanted.source && !wanted.line {
            return self.strings.add(Op::Source, &language);
        }
        for (_, file) in self.sources.files() {
            if self.debug.files.contains_key(&file.name) {
                continue;
            }
            let head = [language[0], language[1], self.file_id(&file.name)];
            let mut pieces = chunks(if wanted.source { &file.text } else { "" });
            match pieces.next() {
                Some(first) => self.strings.add_with_text(Op::Source, &head, first),
                None => self.strings.add(Op::Source, &head),
            }
            pieces.for_each(|piece| self.strings.add_with_text(Op::SourceContinued, &[], piece));
        }
    }

    pub(super) fn end_debug_info(&mut self) {
        if self.options.debug.tool && self.version >= 1 {
            self.debug.processes.add_with_text(Op::ModuleProcessed, &[], concat!("hlspv ", env!("CARGO_PKG_VERSION")));
        }
    }

    fn file_id(&mut self, name: &str) -> Id {
        if let Some(&id) = self.debug.files.get(name) {
            return id;
        }
        let text = self.module.intern_string(name);
        let id = self.string_id(text);
        self.debug.files.insert(name.to_owned(), id);
        id
    }

    pub(super) fn debug_function(&mut self, _body: &Body, _function: FunctionId, _id: Id) {}

    /// Writes what precedes an instruction. Returns whether that is all there is to it.
    pub(super) fn debug_inst(&mut self, body: &Body, id: InstId) -> bool {
        self.debug_line(body.function.insts[id].span);
        false
    }

    pub(super) fn debug_construct(&mut self, body: &Body, id: ConstructId) {
        if self.debug.is_on {
            self.debug_line(body.function.constructs[id].span);
        }
    }

    fn debug_line(&mut self, span: Span) {
        let Some(location) = self.sources.location(span) else { return };
        let line = [self.file_id(location.name), location.line, location.column];
        if self.debug.line.replace(line) != Some(line) {
            self.code.add(Op::Line, &line);
        }
    }
}
