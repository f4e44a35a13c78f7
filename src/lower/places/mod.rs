//! Reading, writing and converting values, wherever they are held.
//!
//! Nothing here evaluates an expression or knows a local, so no operand is evaluated twice or out of order. A value that
//! is loaded or stored has the plain layout, and carries the marks of the declarations on the way to its place.

mod access;
mod alignment;
mod convert;
mod mesh_outputs;
mod place;
mod specialized;
mod stage_io;
mod texels;

use super::emitter::Emitter;
use super::resources::Resources;
use super::stage::StageInterface;
use crate::options::Options;
use crate::sema::Program;
pub(super) use convert::Typed;
pub(super) use place::{Place, Root, Step, Texel};
pub(super) use texels::{Fetched, Request};

pub(super) struct Places<'b, 'a> {
    program: &'a Program,
    options: &'a Options,
    b: &'b mut Emitter<'a>,
    resources: &'b mut Resources<'a>,
    entry: &'b mut StageInterface<'a>,
}

impl<'b, 'a> Places<'b, 'a> {
    pub fn new(b: &'b mut Emitter<'a>, resources: &'b mut Resources<'a>, entry: &'b mut StageInterface<'a>) -> Self {
        Self { program: b.program, options: b.options, b, resources, entry }
    }
}
