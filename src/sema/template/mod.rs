//! Templates. An instance checks the template's syntax tree again, in a scope that binds its parameters.
//!
//! - One [`Instance`] has one meaning, which is made once and kept.
//! - A substitution that fails is kept only for a function. Any other must fail again where it is reported.
//! - Nothing outside this module changes a template.

mod argument;
mod declare;
mod deduce;
mod dependence;
mod expansion;
mod function;
#[cfg(feature = "ide")]
mod generic;
mod instance;
mod label;
mod out_of_line;
mod pack;
mod pattern;

pub(super) use deduce::Anatomy;
#[cfg(feature = "ide")]
pub(super) use generic::StandIns;
pub(super) use pack::{Pack, PackId, Packs};

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

pub(super) use self::label::label_of;
use self::pattern::Pattern;
use super::checker::Checker;
use super::inline_spirv::InlineTemplate;
use super::scope::{Entity, ScopeId, ScopeKind};
use super::{TypeId, builtins};
use crate::arena::ids;
use crate::source::Symbol;
use crate::syntax::ast::{self, Modifiers};

ids! {
    pub(super) TemplateId => Template;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum TemplateArg {
    Type(TypeId, Modifiers),
    /// With the bits of an [`super::ExprKind::Literal`].
    Value(TypeId, u64),
    Template(TemplateName),
    /// All the arguments of a parameter pack. None of them is a pack.
    Pack(PackId),
}

impl TemplateArg {
    const ERROR: Self = Self::Type(TypeId::ERROR, Modifiers::empty());

    pub fn is_error(self) -> bool {
        matches!(self, Self::Type(ty, _) | Self::Value(ty, _) if ty.is_error())
    }
}

pub(super) type TemplateArgs = SmallVec<[TemplateArg; 3]>;

/// A template with arguments.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Instance {
    pub template: TemplateId,
    pub arguments: TemplateArgs,
}

/// A derived clone would copy the arguments one by one.
impl Clone for Instance {
    fn clone(&self) -> Self {
        Instance { template: self.template, arguments: TemplateArgs::from_slice(&self.arguments) }
    }
}

/// A declaration that defines something apart from a template, in the scope where it is to be read.
#[derive(Clone, Copy)]
struct Definition {
    scope: ScopeId,
    declaration: ast::DeclId,
}

/// A template of a class, an alias or a variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum TemplateName {
    User(TemplateId),
    Vector,
    Matrix,
    Inline(InlineTemplate),
    Builtin(builtins::Class),
}

/// A declaration under one list of template parameters.
#[derive(Clone, Copy)]
pub(super) struct Source {
    pub scope: ScopeId,
    parameters: ast::List<ast::TemplateParam>,
    pub declaration: ast::DeclId,
}

#[derive(Clone)]
pub(super) struct Template {
    pub name: ast::Name,
    /// The definition once there is one, and until then the first declaration.
    pub source: Source,
    /// The other declarations, which may hold default arguments.
    redeclarations: Vec<Source>,
    specializations: Vec<Specialization>,
    /// Of a function's parameters.
    patterns: Option<Arc<[Pattern]>>,
}

impl Template {
    /// The default of the parameter with this index, and the declaration that gives it.
    pub fn default_argument(&self, ast: &ast::Ast, index: usize) -> Option<(Source, ast::ExprId)> {
        let mut declarations = [&self.source].into_iter().chain(&self.redeclarations);
        declarations.find_map(|&it| Some((it, ast[it.parameters].get(index)?.default?)))
    }
}

/// A partial specialization, or any specialization of a variable template.
#[derive(Clone)]
struct Specialization {
    source: Source,
    /// What follows the template's name.
    arguments: ast::List<ast::ExprId>,
    patterns: Option<Arc<[Pattern]>>,
}

#[derive(Default)]
pub(super) struct Templates {
    all: Vec<Template>,
    /// Under the arguments as they were given, and with defaults and conversions applied.
    instances: FxHashMap<Instance, Entity>,
    /// `None` where substitution failed.
    functions: FxHashMap<Instance, Option<super::FunctionId>>,
    /// The classes and functions that are explicit specializations.
    specialized: FxHashSet<Instance>,
    /// Definitions that instances may be waiting for, by name: those of function templates, and those outside a class.
    definitions: FxHashMap<Symbol, Vec<Definition>>,
    /// How many have been checked. They may name each other, and so multiply as instances do.
    default_arguments: usize,
    pub packs: Packs,
    /// How many copies of patterns have been checked.
    expanded: usize,
}

impl std::ops::Index<TemplateId> for Templates {
    type Output = Template;
    #[inline]
    fn index(&self, id: TemplateId) -> &Template {
        &self.all[id]
    }
}

impl Templates {
    pub fn note_specialization(&mut self, instance: Option<&Instance>) {
        self.specialized.extend(instance.cloned());
    }

    /// An explicit specialization for a type also serves that type with an order of packing, or with `unorm`.
    fn as_specialized(&self, instance: Instance) -> Instance {
        let plain = |&argument: &TemplateArg| match argument {
            TemplateArg::Type(ty, modifiers) => TemplateArg::Type(ty, modifiers & argument::DISTINCT_MODIFIERS),
            other => other,
        };
        if instance.arguments.iter().all(|it| plain(it) == *it) || self.specialized.contains(&instance) {
            return instance;
        }
        let plain = Instance { template: instance.template, arguments: instance.arguments.iter().map(plain).collect() };
        if self.specialized.contains(&plain) { plain } else { instance }
    }

    pub fn count_default_argument(&mut self) {
        self.default_arguments += 1;
    }

    pub fn instance_count(&self) -> usize {
        self.instances.len() + self.functions.len() + self.default_arguments
    }
}

impl Checker<'_> {
    /// A scope in which the first parameters of `source` stand for `arguments`.
    fn bind_parameters(&mut self, source: Source, arguments: &[TemplateArg]) -> ScopeId {
        self.scopes.open(source.scope, ScopeKind::Parameters(source.parameters, TemplateArgs::from_slice(arguments)))
    }

    fn with_arguments<R>(&mut self, source: Source, arguments: &[TemplateArg], work: impl FnOnce(&mut Self) -> R) -> R {
        let scope = self.bind_parameters(source, arguments);
        let result = self.within(scope, |this| {
            this.context.pack_matrix = this.ast[source.declaration].pack_matrix;
            work(this)
        });
        self.scopes.close_if_unused(scope);
        result
    }
}
