//! The view of analysis for rules that only read and report. They can change no declaration, and instantiate nothing.

use super::checker::{Checker, Context};
use super::classes::Classes;
use super::describe::Speller;
use super::reporter::Reporter;
use super::*;
use crate::options::Stage;

pub(super) struct Critic<'c, 'a> {
    pub ast: &'a Ast,
    pub stage: Stage,
    pub program: &'c Program,
    pub classes: &'c Classes,
    pub context: &'c Context,
    pub speller: Speller<'c>,
    pub reporter: &'c mut Reporter<'a>,
}

impl<'a> Checker<'a> {
    #[inline]
    pub(super) fn critic(&mut self) -> Critic<'_, 'a> {
        let Checker { ast, stage, program, interner, classes, functions, templates, inline_types, reporter, .. } = self;
        let speller = Speller::new(program, interner, classes, functions, templates, inline_types);
        Critic { ast, stage: *stage, program, classes, context: &self.context, speller, reporter }
    }
}
