//! A unit as an editor reads it: preprocessed and cut into items in the session, however broken it is.

use super::{Compiler, Outcome, Source, pipeline};
use crate::diagnostic::Diagnostics;
use crate::options::Options;
use crate::sema::Dialect;
use crate::source::{Interner, SourceMap};
use crate::syntax::items::Catalog;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

pub(crate) struct Reading<'a> {
    pub options: &'a Options,
    pub dialect: Dialect,
    pub names: &'a mut Interner,
    /// It has an outline.
    pub map: &'a mut SourceMap,
    /// So far, those of the preprocessor.
    pub diagnostics: &'a mut Diagnostics,
    pub catalog: Catalog<'a>,
}

/// A compiler that is used for these must be used for nothing else, since only they record outlines for the session.
impl Compiler {
    /// The outcome has no value, and what `work` leaves in the diagnostics. After a fault, `work` may not have ended.
    pub(crate) fn read(
        &mut self,
        source: &Source,
        options: &Options,
        work: impl FnOnce(Reading) + Send,
    ) -> Outcome<()> {
        pipeline::run(self, source, options, |job| {
            let (session, unit) = job.outlined_unit()?;
            let (split, dialect) = (session.items.split_broken(&unit), Dialect::of(options, &job.pragmas));
            let hash = BuildHasherDefault::<DefaultHasher>::default().hash_one(dialect);
            let catalog = Catalog::new(&split, &unit, &mut job.names, hash, options.stage() as u32);
            let pipeline::Job { names, map, diagnostics, .. } = job;
            work(Reading { options, dialect, names, map, diagnostics, catalog });
            None
        })
    }

    /// A compile whose source map, with its outline, is passed to `inspect` even if it fails.
    pub(crate) fn compile_outlined(
        &mut self,
        source: &Source,
        options: &Options,
        inspect: impl FnOnce(&SourceMap) + Send,
    ) -> Outcome<super::Module> {
        pipeline::run(self, source, options, |job| {
            job.map.outline = Some(Default::default());
            let module = job.module();
            inspect(&job.map);
            module
        })
    }
}
