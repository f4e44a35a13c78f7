//! The module being built, and what can be added to it without knowing of any variable or stage.
//!
//! Each HLSL type has one SPIR-V type for each layout, and each specialization constant is declared once. After an error
//! a stand-in of the right type is given, so that lowering goes on to find more.

mod attributes;
mod constants;
mod inline_types;
mod objects;
mod operations;
mod qualities;
mod records;
mod types;

use std::ops::{Deref, DerefMut};

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::usage::Usage;
use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::interface::{Context, Layout, Layouts, Origins, Rule, Rules};
use crate::ir::{self, Builder, Value};
use crate::limits;
use crate::options::Options;
use crate::sema::{Object, Program, StructId, TypeId, VariableId};
use crate::source::Interner;
pub(super) use objects::DescriptorType;
pub(super) use qualities::Stated;
pub(super) use records::{PAYLOAD, RECORD_LAYOUT};
pub(super) use types::Traits;

/// Dereferences to its [`Builder`], whose span is that of the expression or statement in hand.
pub(super) struct Emitter<'a> {
    pub program: &'a Program,
    pub options: &'a Options,
    pub interner: &'a Interner,
    pub usage: &'a Usage,
    pub diagnostics: &'a mut Diagnostics,
    pub layouts: Layouts<'a>,
    pub rules: Rules,
    pub origins: Origins,
    b: Builder,
    types: Cache,
    specialized: FxHashMap<VariableId, Value>,
    /// Types being made inside each other.
    depth: usize,
}

#[derive(Default)]
struct Cache {
    lowered: FxHashMap<(TypeId, Layout), ir::Type>,
    blocks: FxHashMap<(Object, Rule), ir::Type>,
    traits: FxHashMap<(StructId, Rule), Traits>,
}

impl Deref for Emitter<'_> {
    type Target = Builder;
    #[inline]
    fn deref(&self) -> &Builder {
        &self.b
    }
}

impl DerefMut for Emitter<'_> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Builder {
        &mut self.b
    }
}

impl<'a> Emitter<'a> {
    pub fn new(Context { program, options, interner, diagnostics }: Context<'a, 'a>, usage: &'a Usage) -> Self {
        let mut b = Builder::default();
        b.functions.reserve(usage.reach.functions.len() + program.roots.len());
        Self {
            program,
            options,
            interner,
            usage,
            diagnostics,
            layouts: Layouts::new(program),
            rules: Rules::new(options.layout),
            origins: Origins::default(),
            b,
            types: Cache { lowered: FxHashMap::with_capacity_and_hasher(56, FxBuildHasher), ..Cache::default() },
            specialized: FxHashMap::default(),
            depth: 0,
        }
    }

    pub fn finish(self) -> (ir::Module, Origins) {
        (self.b.module, self.origins)
    }

    /// Reports an error at the expression in hand.
    pub fn error(&mut self, code: Code, message: impl Into<String>) {
        self.diagnostics.error(code, self.b.span, message);
    }

    /// Warns that the expression in hand computes what HLSL defines, where DXC's module computes something else.
    pub fn warn_of_dxc(&mut self, ours: &str, theirs: &str) {
        let warning = Diagnostic::warning(Code::DxcDifference, self.b.span, format!("{ours}, as HLSL defines"));
        self.diagnostics.push(warning.note(format!("DXC's SPIR-V {theirs}")));
    }

    /// Reports an error, and gives a stand-in for the value that could not be made.
    pub fn fail(&mut self, ty: TypeId, code: Code, message: impl Into<String>) -> Value {
        self.error(code, message);
        self.undefined(ty)
    }

    pub fn undefined(&mut self, ty: TypeId) -> Value {
        let ty = self.ty(ty);
        self.b.undef(ty)
    }

    /// The value of a `void` expression.
    pub fn nothing(&mut self) -> Value {
        self.b.undef(ir::Type::VOID)
    }

    /// How many parts of an array or a struct to handle one by one: all, or none after reporting that they are too many.
    pub fn expandable(&mut self, count: u32) -> u32 {
        if count as usize <= limits::COMPOSITE_PARTS && self.b.function().insts.len() <= limits::LOWERED_INSTRUCTIONS {
            return count;
        }
        if !self.diagnostics.has_errors() {
            let (parts, total) = (limits::COMPOSITE_PARTS, limits::LOWERED_INSTRUCTIONS);
            let message = format!("this value is past the limit of {parts} elements or {total} instructions");
            self.error(Code::LimitExceeded, message);
        }
        0
    }

    pub fn context(&mut self) -> Context<'a, '_> {
        Context { program: self.program, options: self.options, interner: self.interner, diagnostics: self.diagnostics }
    }
}
