//! A compile in a session, which analyzes only the [items](crate::syntax::items) that are reached or unchecked.
//!
//! Whatever is out of the ordinary, an error above all, is left to a compile of the whole unit. So messages such as
//! "did you mean" never depend on what was left out.

use super::modules::{Made, Recipe};
use super::pipeline::Job;
use super::session::Session;
use super::{Module, warnings};
use crate::diagnostic::Code;
use crate::options::{DebugInfo, Stage};
use crate::sema::{self, Dialect, Global, Program, Storage, Type, Variable};
use crate::source::{Excerpts, Span};
use crate::syntax::ast::Ast;
use crate::syntax::items::{Finding, Lessons, Placed, Roots, Selection, Setting, Status, Survey, Thrift};
use crate::syntax::{self, Tokens, Unit, Visible};
use rustc_hash::FxHashSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::atomic::Ordering::Relaxed;

/// Each compile that misses nothing in a table makes up for one miss. From this many on, tables are kept whole.
const MISSES_IN_TABLES: usize = 16;

/// More of the unit must be compiled. What has been reported since it was preprocessed is void.
pub(super) enum StartOver {
    /// A binding turns out to depend on the resources that nothing uses.
    WithAllResources,
    /// Instances were made that have the labels of specializations which were left out.
    WithSpecializations(FxHashSet<u32>),
    /// A body that was left out may be needed.
    WithBodies,
    Whole,
}

/// A unit whose items all have outlines.
struct Surveyed<'a> {
    session: &'a Session,
    unit: &'a Unit,
    items: Vec<Placed<'a>>,
    survey: Survey,
    dialect: Dialect,
    /// What the session knows the options by.
    options: u32,
    /// The first diagnostic after the preprocessor's.
    first_diagnostic: usize,
}

impl Job<'_> {
    /// Fails if the unit must be compiled whole.
    pub(super) fn module_in_session(&mut self, session: &Session, unit: &Unit) -> Result<Option<Module>, StartOver> {
        let (split, first_diagnostic) = (session.items.split(unit).ok_or(StartOver::Whole)?, self.diagnostics.len());
        let (mut items, mut whole_tree) = (split.placed(), None);
        // Another thread may have made their outlines.
        self.names.catch_up();
        if items.iter().any(|placed| placed.is_new()) {
            whole_tree = self.outline(&items, unit)?;
            items.iter_mut().for_each(Placed::refresh);
            self.names.catch_up();
        }
        let dialect = Dialect::of(self.options, &self.pragmas);
        let setting = Setting {
            dialect: BuildHasherDefault::<DefaultHasher>::default().hash_one(dialect),
            stage: self.options.stage() as u32,
            pack_matrix: &unit.pack_matrix,
            symbols: self.names.len(),
        };
        let (survey, options) = (Survey::new(&items, &setting), session.modules.number(self.options));
        let surveyed = Surveyed { session, unit, items, survey, dialect, options, first_diagnostic };

        let is_shown = warnings::showing(&self.options.warnings, &self.pragmas);
        let mut statuses = session.verdicts.statuses(&surveyed.items, &surveyed.survey, options, is_shown);
        let mut omits_bodies = true;
        loop {
            let thrift =
                Thrift { bodies: omits_bodies, tables: session.misses_in_tables.load(Relaxed) < MISSES_IN_TABLES };
            match self.attempt(&surveyed, statuses.clone(), whole_tree.take(), thrift) {
                Err(StartOver::WithAllResources) => {
                    statuses.iter_mut().filter(|it| **it == Status::Bound).for_each(|it| *it = Status::Needed);
                }
                Err(StartOver::WithSpecializations(labels)) => {
                    let is_missed = |it: &&mut Status| matches!(it, Status::Spare(label) if labels.contains(label));
                    statuses.iter_mut().filter(is_missed).for_each(|it| *it = Status::Optional);
                    session.verdicts.note_missed(&labels);
                    session.misses_in_tables.fetch_add(1, Relaxed);
                }
                Err(StartOver::WithBodies) if omits_bodies => omits_bodies = false,
                result => return result,
            }
            self.diagnostics.truncate(first_diagnostic);
            self.map.excerpts = Excerpts::default();
        }
    }

    fn attempt(
        &mut self,
        surveyed: &Surveyed,
        mut statuses: Vec<Status>,
        whole_tree: Option<Ast>,
        thrift: Thrift,
    ) -> Result<Option<Module>, StartOver> {
        let Surveyed { session, unit, ref items, ref survey, first_diagnostic, .. } = *surveyed;
        let omits_resources = statuses.contains(&Status::Bound);
        let shared = |recipe: &Option<Recipe>| {
            session.modules.get(recipe.as_ref()?).filter(|made| made.is_independent || !omits_resources)
        };
        if statuses.iter().all(|status| status.is_silent())
            && let Some(Made { module, was_silent: true, .. }) = shared(&self.recipe(surveyed, &statuses))
        {
            self.diagnostics.truncate(first_diagnostic);
            return Ok(Some(module));
        }

        let (selection, ast) = match whole_tree {
            Some(ast) => (Selection::everything(items), ast),
            None => {
                let mut selection = Selection::reached(items, survey, &statuses, self.roots(), thrift);
                selection.add_unchecked(items, survey, &statuses, thrift);
                let (tokens, excerpts) = selection.tokens(items, &survey.visible, &unit.pack_matrix);
                self.map.excerpts = excerpts;
                (selection, self.tree(tokens).ok_or(StartOver::Whole)?.0)
            }
        };
        let program = sema::analyze(&ast, &mut self.names, self.options, surveyed.dialect, &mut self.diagnostics);
        drop(ast);
        let is_clean = self.passed("analyze");
        if !selection.withheld.is_empty() {
            let made: FxHashSet<_> = program.structs.iter().filter_map(|it| it.instance_label).collect();
            let missed: FxHashSet<_> = selection.withheld.iter().copied().filter(|it| made.contains(it)).collect();
            if !missed.is_empty() {
                return Err(StartOver::WithSpecializations(missed));
            }
            _ = session.misses_in_tables.fetch_update(Relaxed, Relaxed, |misses| misses.checked_sub(1));
        }
        if self.diagnostics.iter().any(|it| it.code == Code::UndefinedFunction) {
            return Err(StartOver::WithBodies);
        }
        is_clean.then_some(()).ok_or(StartOver::Whole)?;

        let findings = self.findings(&program, first_diagnostic);
        let mut lessons = Lessons::new(items, survey, &selection, &mut statuses, &findings).ok_or(StartOver::Whole)?;
        // The lessons may show more items to be needed.
        let recipe = self.recipe(surveyed, &statuses);
        let (said, made) = (self.diagnostics.len(), shared(&recipe));
        let is_stored = made.as_ref().is_some_and(|made| made.was_silent);
        self.passed("select");
        let (module, is_independent) = match made {
            Some(made) => (Some(made.module), made.is_independent),
            None => {
                let lowered = self.lowered(&program).filter(|(_, origins)| !origins.depends_on_unreached_code);
                let (lowered, origins) = lowered.ok_or(StartOver::Whole)?;
                match &origins.independent {
                    None if omits_resources => return Err(StartOver::WithAllResources),
                    Some(spans) if self.diagnostics.len() == said => {
                        let descriptors = spans.iter().map(|span| self.map.original_index(span.start())).collect();
                        lessons.add_bound(items, survey, &statuses, &findings, &descriptors, surveyed.options);
                    }
                    _ => {}
                }
                let is_independent = origins.independent.is_some();
                (Some(self.written(lowered, origins, program).ok_or(StartOver::Whole)?), is_independent)
            }
        };
        if let Some((recipe, module)) =
            recipe.zip(module.as_ref()).filter(|_| !is_stored && self.diagnostics.len() == said)
        {
            session
                .modules
                .add(recipe, Made { module: module.clone(), was_silent: said == first_diagnostic, is_independent });
        }
        session.verdicts.add(lessons);
        Ok(module)
    }

    /// There is none with debug information, which tells where the code stands as well as what it is.
    fn recipe(
        &self,
        surveyed @ Surveyed { items, survey, unit, .. }: &Surveyed,
        statuses: &[Status],
    ) -> Option<Recipe> {
        let reached = || Selection::reached(items, survey, statuses, self.roots(), Thrift::default());
        (self.options.debug == DebugInfo::default()).then(|| Recipe {
            reach: reached().reach(items, survey, &unit.pack_matrix),
            entry_point: self.options.entry().into(),
            options: surveyed.options,
        })
    }

    /// Parses the new items for their outlines. Returns the tree if that took the whole unit.
    fn outline(&mut self, items: &[Placed], unit: &Unit) -> Result<Option<Ast>, StartOver> {
        let first_diagnostic = self.diagnostics.len();
        // Without the declarations that they use, a few are misread.
        for selection in [Selection::new_items(items, self.names.len()), Selection::everything(items)] {
            let (tokens, excerpts) = selection.tokens(items, &selection.visible(items), &unit.pack_matrix);
            let is_everything = tokens.end() == unit.end();
            let tree = self.tree(tokens);
            let tree = tree.filter(|(ast, log)| syntax::items::outline(items, &excerpts, ast, log, &self.names));
            self.passed("select");
            if is_everything {
                return Ok(Some(tree.ok_or(StartOver::Whole)?.0));
            }
            self.diagnostics.truncate(first_diagnostic);
            if tree.is_some() {
                break;
            }
        }
        Ok(None)
    }

    /// Nothing after an error.
    fn tree(&mut self, mut tokens: Tokens) -> Option<(Ast, Vec<Visible>)> {
        self.passed("select");
        let log = syntax::classify(&mut tokens, &mut self.names, &mut self.diagnostics)?;
        self.passed("classify");
        let parsed = syntax::parse(&tokens, &mut self.names, &mut self.diagnostics)?;
        self.passed("parse").then_some((parsed.ast, log))
    }

    fn roots(&self) -> Roots {
        match self.options.stage() {
            Stage::Library => Roots::Library,
            _ => Roots::EntryPoint(self.names.get(self.options.entry())),
        }
    }

    /// All that the analysis gave, besides the code that the entry points reach.
    fn findings(&self, program: &Program, first_diagnostic: usize) -> Vec<Finding> {
        let token = |span: Span| self.map.original_index(span.start());
        let warnings = self.diagnostics.iter().skip(first_diagnostic).map(|warning| {
            let cause = warning.labels.iter().fold(warning.span, |last, label| last.max(label.span));
            Finding::Warning { code: warning.code, at: token(warning.span), cause: token(cause) }
        });
        let mut findings: Vec<_> = warnings.collect();
        for global in &program.globals {
            let (declared, initializer) = match *global {
                Global::Buffer(buffer) => (program[buffer].declared, None),
                Global::Variable(id) | Global::Instance(id) => (program[id].declared, program[id].initializer),
            };
            match *global {
                Global::Instance(_) if declared.attributes.is_empty() => {}
                Global::Instance(_) => findings.push(Finding::Effect { at: token(declared.span) }),
                Global::Variable(id) if is_inert(program, &program[id]) => {}
                _ => {
                    // An initializer may stand outside its class. The descriptor heaps are declared nowhere.
                    let spans = [declared.span].into_iter().chain(initializer.map(|value| program[value].span));
                    findings
                        .extend(spans.filter(|span| !span.is_none()).map(|span| Finding::Global { at: token(span) }));
                }
            }
        }
        let instances =
            program.structs.iter().filter(|it| !it.span.is_none()).filter_map(|it| Some((it.span, it.instance_label?)));
        findings.extend(instances.map(|(span, label)| Finding::Instance { at: token(span), label }));
        let exports = program.roots.iter().filter(|_| self.options.stage() == Stage::Library);
        findings.extend(exports.map(|&root| Finding::Export { at: token(program[root].declared.span) }));
        let of_types = program.spirv_types.iter().flat_map(|ty| &ty.requirements);
        findings.extend(program.requirements.iter().chain(of_types).map(|it| Finding::Effect { at: token(it.span) }));
        findings
    }
}

/// Whether a global has no bearing on the module unless code names it.
fn is_inert(program: &Program, &Variable { declared, storage, initializer, .. }: &Variable) -> bool {
    let is_resource = matches!(program.ty(program.array_element(declared.ty)), Type::Object(_));
    declared.attributes.is_empty()
        && match storage {
            Storage::Constant | Storage::GroupShared => true,
            Storage::Static => !is_resource && initializer.is_none_or(|value| program.literal(value).is_some()),
            _ => false,
        }
}
