//! A module with the source line behind each of its instructions.

use super::{Compiler, Module, Outcome, Source, pipeline};
use crate::diagnostic::Location;
use crate::options::Options;

/// The module that [`compile`](super::compile) gives, word for word, and where it comes from.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Listing {
    /// The module.
    pub module: Module,
    /// For each instruction, the code that it belongs to, or the first place that needs what it declares.
    pub places: Vec<Option<Location>>,
}

/// Compiles for an editor that shows the module beside its source. This is not a stable API.
pub fn listing(source: &Source, options: &Options) -> Outcome<Listing> {
    pipeline::run(&mut Compiler::forgetful(), source, options, |job| {
        job.places = Some(Vec::new());
        let module = job.module()?;
        let locate = |span| {
            let at = job.map.start_of(&job.map.range(span)?);
            Some(Location { file: at.name.into(), line: at.line, column: at.column })
        };
        Some(Listing { module, places: job.places.iter().flatten().copied().map(locate).collect() })
    })
}
