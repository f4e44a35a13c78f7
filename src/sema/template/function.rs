//! Function templates: deduction from a call, explicit specializations, and bodies on demand.

use smallvec::{SmallVec, smallvec};

use super::deduce::Gathering;
use super::pattern::Pattern;
use super::{Instance, TemplateArg, TemplateId};
use crate::diagnostic::Code;
use crate::sema::checker::Checker;
use crate::sema::functions::FunctionSource;
use crate::sema::overload::Overload;
use crate::sema::overload::Refusal;
use crate::sema::path::Prefix;
use crate::sema::scope::{Entity, Want};
use crate::sema::signature::Signature;
use crate::sema::{FunctionId, Id, Object, ObjectKind, Scalar, Type, TypeId};
use crate::source::Span;
use crate::syntax::ast::{self, Modifiers};

/// An argument for each parameter of a template, as far as it is known.
type Deduced = SmallVec<[Option<TemplateArg>; 4]>;

/// What deduction goes by.
#[derive(Clone, Copy)]
struct Call<'t> {
    template: TemplateId,
    /// Those before any pack.
    explicit: &'t [TemplateArg],
    types: &'t [TypeId],
    result: Option<TypeId>,
    /// How many explicit arguments the first pack has.
    pack_length: usize,
}

impl Checker<'_> {
    /// The instance of a function template that arguments of these types call.
    pub(in crate::sema) fn deduce_call(
        &mut self,
        id: TemplateId,
        explicit: &[TemplateArg],
        types: &[TypeId],
        span: Span,
    ) -> Result<FunctionId, Refusal> {
        let deduced = self.deduce_parameters(id, explicit, types, None)?;
        self.substitute(id, &deduced, span)
    }

    fn substitute(
        &mut self,
        id: TemplateId,
        deduced: &[Option<TemplateArg>],
        span: Span,
    ) -> Result<FunctionId, Refusal> {
        let arguments = self.probe(|this| this.all_arguments(id, deduced, &[], span)).flatten();
        let key = arguments.map(|arguments| self.templates.as_specialized(Instance { template: id, arguments }));
        key.and_then(|key| self.function_instance(key, span)).ok_or(Refusal::Substitution)
    }

    /// The error that a failed substitution kept quiet about.
    pub(in crate::sema) fn substitution_error(
        &mut self,
        id: TemplateId,
        explicit: &[TemplateArg],
        types: &[TypeId],
        span: Span,
    ) -> Option<String> {
        let (deduced, first) =
            (self.deduce_parameters(id, explicit, types, None).ok()?, self.reporter.reported().len());
        if let Some(arguments) = self.all_arguments(id, &deduced, &[], span) {
            let scope = self.bind_parameters(self.templates.all[id].source, &arguments);
            self.resolve_signature(FunctionSource { scope, ..self.prototypes().function_source(id) });
        }
        self.reporter.retract(first)
    }

    /// What a call says of each template parameter. One that it says nothing of has a default.
    /// An explicit specialization states its `result` too.
    pub(in crate::sema) fn deduce_parameters(
        &mut self,
        id: TemplateId,
        explicit: &[TemplateArg],
        types: &[TypeId],
        result: Option<TypeId>,
    ) -> Result<Deduced, Refusal> {
        let parameters = &self.ast[self.templates.all[id].source.parameters];
        // The first pack takes the rest of the explicit arguments, and deduction may add to them.
        let pack = parameters.iter().position(|parameter| parameter.is_pack);
        let (explicit, leading) = explicit.split_at(pack.unwrap_or(usize::MAX).min(explicit.len()));
        if explicit.len() > parameters.len() {
            return Err(Refusal::Substitution);
        }
        let call = Call { template: id, explicit, types, result, pack_length: leading.len() };
        let mut deduced = match self.deduce_from(call, explicit.len()) {
            None if !leading.is_empty() => self.deduce_from(call, explicit.len() + 1),
            deduced => deduced,
        }
        .ok_or(Refusal::Deduction)?;
        deduced.iter_mut().zip(explicit).for_each(|(slot, &argument)| *slot = Some(argument));
        for (index, (slot, parameter)) in deduced.iter_mut().zip(parameters).enumerate() {
            if parameter.is_pack {
                let given = if Some(index) == pack { leading } else { &[] };
                let more = self.templates.packs.flatten(slot.as_slice()).into_iter().skip(given.len());
                *slot = Some(self.templates.packs.intern(&given.iter().copied().chain(more).collect::<Vec<_>>()));
            } else if slot.is_none() && parameter.default.is_none() {
                return Err(Refusal::Deduction);
            }
        }
        Ok(deduced)
    }

    /// Deduces the parameters from the `first` on.
    fn deduce_from(&mut self, call: Call, first: usize) -> Option<Deduced> {
        let mut deduced = smallvec![None; self.templates.all[call.template].source.parameters.len()];
        if first == deduced.len() {
            return Some(deduced);
        }
        if let Some(result) = call.result {
            let pattern = self.result_pattern(call.template);
            self.deduce_argument(&pattern, result, &mut deduced);
        }
        let (patterns, mut types) = (self.parameter_patterns(call.template), call.types);
        let mut literals = SmallVec::<[(&Pattern, TypeId); 4]>::new();
        let mut last_pack = None;
        for (index, pattern) in patterns.iter().enumerate() {
            let is_open = pattern.deduces(&|index| index >= first);
            match (pattern, types) {
                (Pattern::Expansion(element, packs), _) if index + 1 == patterns.len() => {
                    last_pack = Some((element, packs)).filter(|_| is_open);
                }
                (Pattern::Expansion(..), _) => types = types.get(call.pack_length..).unwrap_or_default(),
                (_, []) => {}
                (_, &[ty, ref rest @ ..]) => {
                    types = rest;
                    if is_open && ty != ty.concrete() {
                        literals.push((pattern, ty));
                    } else if is_open {
                        self.deduce_beside(call.explicit, pattern, ty, &mut deduced).then_some(())?;
                    }
                }
            }
        }
        if let Some((element, packs)) = last_pack {
            let mut gathering = Gathering::new(packs, &deduced, &self.templates.packs);
            let fits = |&ty: &TypeId| {
                gathering.next(&mut deduced, |deduced| match ty == ty.concrete() {
                    true => self.deduce_argument(element, ty, deduced),
                    false => self.deduce_literal(element, ty, deduced),
                })
            };
            (types.iter().all(fits) && gathering.finish(&mut deduced, &self.templates.packs)).then_some(())?;
        }
        literals.into_iter().all(|(pattern, ty)| self.deduce_literal(pattern, ty, &mut deduced)).then_some(deduced)
    }

    /// The explicit arguments pick among bases. If nothing fits them, a conversion may yet do so.
    fn deduce_beside(
        &mut self,
        explicit: &[TemplateArg],
        pattern: &Pattern,
        ty: TypeId,
        deduced: &mut Deduced,
    ) -> bool {
        deduced.iter_mut().zip(explicit).for_each(|(slot, &argument)| *slot = Some(argument));
        let fits = !explicit.is_empty() && self.deduce_argument(pattern, ty, deduced);
        deduced[..explicit.len()].fill(None);
        fits || self.deduce_argument(pattern, ty, deduced)
    }

    /// Whether a call deduces the parameters from the `first` on only because a literal adapts, as it does not in DXC.
    pub(in crate::sema) fn adapts_literal(&mut self, template: TemplateId, first: usize, types: &[TypeId]) -> bool {
        let is_literal = |ty: TypeId| ty != ty.concrete();
        if !types.iter().any(|&ty| is_literal(ty)) {
            return false;
        }
        let patterns = self.parameter_patterns(template);
        let open = || patterns.iter().zip(types).filter(|(pattern, _)| pattern.deduces(&|index| index >= first));
        open().filter(|&(_, &ty)| is_literal(ty)).any(|(pattern, &ty)| match *pattern {
            Pattern::Parameter(own, _) => open().any(|(other, &its)| its != ty && other.deduces(&|index| index == own)),
            Pattern::Expansion(..) => false,
            _ => self.program.leaf_count(ty) == 1,
        })
    }

    /// A literal takes the type that the other arguments deduce, and only else its own. A float is not cut to fit.
    fn deduce_literal(&mut self, pattern: &Pattern, ty: TypeId, deduced: &mut [Option<TemplateArg>]) -> bool {
        self.deduce_argument(pattern, ty.concrete(), deduced);
        let &Pattern::Parameter(index, _) = pattern else { return true };
        let Some(TemplateArg::Type(taken, _)) = deduced[index] else { return true };
        ty.component() != Some(Scalar::LiteralFloat) || taken.component().is_none_or(Scalar::is_float)
    }

    /// Matches the type of an argument, or else a base class of it or what a constant buffer holds.
    fn deduce_argument(&mut self, pattern: &Pattern, ty: TypeId, deduced: &mut [Option<TemplateArg>]) -> bool {
        let mut attempt = Deduced::from_slice(deduced);
        if self.anatomy().deduce(pattern, TemplateArg::Type(ty, Modifiers::empty()), &mut attempt) {
            deduced.copy_from_slice(&attempt);
            return true;
        }
        match (pattern, self.program.ty(ty)) {
            (Pattern::Instance(..), Type::Struct(class)) if self.try_complete(ty) => self.classes[class]
                .bases
                .clone()
                .into_iter()
                .any(|base| self.deduce_argument(pattern, self.classes[base].ty, deduced)),
            (Pattern::Instance(..), Type::Object(Object { kind: ObjectKind::ConstantBuffer, element, .. })) => {
                self.deduce_argument(pattern, element, deduced)
            }
            _ => false,
        }
    }

    /// `None` if the arguments make no sense of the signature.
    fn function_instance(&mut self, key: Instance, span: Span) -> Option<FunctionId> {
        if let Some(&known) = self.templates.functions.get(&key) {
            return known;
        }
        let scope = self.bind_parameters(self.templates.all[key.template].source, &key.arguments);
        let source = FunctionSource { scope, ..self.prototypes().function_source(key.template) };
        let signature =
            self.instantiate(span, |_| String::new(), |this| this.probe(|this| this.resolve_signature(source)));
        let function = signature.flatten().map(|signature| {
            let function = self.new_function(source, Some(key.clone()));
            self.adopt_signature(function, signature);
            function
        });
        self.templates.functions.insert(key, function);
        function
    }

    /// Of instances that fit a call equally well, keeps those that no other is more specialized than.
    pub(in crate::sema) fn keep_most_specialized(&mut self, candidates: &mut SmallVec<[FunctionId; 4]>) {
        let origins: Option<Vec<_>> =
            candidates.iter().map(|&function| self.functions[function].origin.clone()).collect();
        let Some(origins) = origins.filter(|origins| origins.len() > 1) else { return };
        let patterns: Vec<_> = origins.iter().map(|origin| self.parameter_patterns(origin.template)).collect();
        let mut kept = self.anatomy().most_specialized(&patterns).into_iter();
        candidates.retain(|_| kept.next() == Some(true));
        // A prototype and its definition are two templates. The first stands for both, and finds its body later.
        let has_body = |&&function: &&FunctionId| self.ast[self.functions[function].source.function].body.is_some();
        if candidates.iter().filter(has_body).count() <= 1 {
            candidates.truncate(1);
        }
    }

    /// `template<> void f<int>(int)` or `template<> void S<int>::f()`.
    pub(super) fn specialize_function(&mut self, declaration: ast::DeclId, written: ast::FunctionId) {
        let (name, mut source) =
            (self.ast[written].name, FunctionSource { scope: self.scopes.current(), declaration, function: written });
        let Some(prefix) = name.path.map_or(Some(Prefix::None), |path| self.resolve_prefix(path)) else { return };
        let explicit =
            name.path.and_then(|path| self.ast.last_segment(path).args).map(|it| self.template_arguments(it));
        if let Prefix::Scope(scope) = prefix {
            source.scope = scope;
        }
        let signature = self.resolve_signature(source);
        let method = if explicit.is_none() && self.ast.split_headers(declaration, name).1.is_none() {
            self.redeclared(source, signature)
        } else {
            None
        };
        let overloads = match self.lookup_after(prefix, name.name, Want::Anything) {
            Some(Entity::Functions(set)) => self.overloads[set].to_vec(),
            _ => Vec::new(),
        };
        let explicit = explicit.unwrap_or_default();
        let Some(function) = method.or_else(|| self.specialized_instance(&overloads, &explicit, source, signature))
        else {
            let in_error = self.program[signature.parameters].iter().any(|&it| self.program[it].declared.ty.is_error());
            if !in_error && !signature.declared.ty.is_error() && !explicit.iter().any(|it| it.is_error()) {
                let message = format!("no template `{}` has this signature", self.name(name.name.symbol));
                self.error(Code::InvalidTemplate, name.name.span, message);
            }
            return;
        };
        self.mention_function(name.name, function);
        self.templates.note_specialization(self.functions[function].origin.as_ref());
        if self.functions[function].is_lazy && self.functions[function].is_checked {
            let message = format!("`{}` is specialized after its first use", self.speller().function_name(function));
            self.error(Code::InvalidTemplate, name.name.span, message);
        } else if self.define_function(function, source, signature) {
            self.functions.set_definition(function, self.ast[written].body.map(|_| source));
            self.functions.set_lazy(function, self.declaring_class().is_some());
            if !self.functions[function].is_lazy {
                self.check_body(function);
            }
        }
    }

    fn specialized_instance(
        &mut self,
        overloads: &[Overload],
        explicit: &[TemplateArg],
        source: FunctionSource,
        signature: Signature,
    ) -> Option<FunctionId> {
        let types: Vec<_> = self.program[signature.parameters].iter().map(|&it| self.program[it].declared.ty).collect();
        let mut candidates = SmallVec::new();
        for &overload in overloads {
            let Overload::Template(id) = overload else { continue };
            let deduced = self.deduce_parameters(id, explicit, &types, Some(signature.declared.ty));
            if let Ok(function) = deduced.and_then(|deduced| self.substitute(id, &deduced, signature.declared.span))
                && self.same_parameters(function, source, signature)
                && self.program[function].declared.ty == signature.declared.ty
            {
                candidates.push(function);
            }
        }
        self.keep_most_specialized(&mut candidates);
        candidates.first().copied()
    }

    /// Checks the bodies of the instances that are called, now that all definitions and specializations are known.
    pub(in crate::sema) fn finish_instances(&mut self) {
        (0..self.lazy_variables.len()).for_each(|index| self.initialize_from_outside(Id::from_index(index)));
        while let Some(function) = self.functions.next_needed() {
            let Some(first_use) =
                self.functions[function].first_use.filter(|_| self.functions[function].awaits_check())
            else {
                continue;
            };
            if !self.reporter.may_instantiate(first_use.depth, self.templates.instance_count(), first_use.span) {
                return;
            }
            let first_diagnostic = self.reporter.reported().len();
            if self.functions[function].definition.is_none() {
                self.find_function_definition(function);
            }
            self.check_body(function);
            self.mark_uses(function, first_diagnostic);
        }
    }

    /// Adds the calls that led to an instance to the diagnostics from `first` on.
    pub(in crate::sema) fn mark_uses(&mut self, function: FunctionId, first: usize) {
        let mut step = Some(function).filter(|_| self.reporter.reported().len() > first);
        while let Some((function, first_use)) = step.and_then(|it| Some((it, self.functions[it].first_use?))) {
            self.reporter.mark_instantiation(first, first_use.span, &self.speller().function_name(function));
            step = first_use.caller;
        }
    }
}
