//! Matches patterns against arguments, and against each other to find the more specialized.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::smallvec;

use super::argument::DISTINCT_MODIFIERS;
use super::pattern::Pattern;
use super::{Packs, TemplateArg, TemplateArgs, TemplateName, Templates};
use crate::sema::checker::Checker;
use crate::sema::classes::Classes;
use crate::sema::inline_spirv::InlineTypes;
use crate::sema::{Program, Type, TypeId, builtins};
use crate::syntax::ast::Modifiers;

/// Takes types apart into templates and arguments. It changes nothing, so deduction never instantiates.
#[derive(Clone, Copy)]
pub(in crate::sema) struct Anatomy<'c> {
    program: &'c Program,
    classes: &'c Classes,
    inline_types: &'c InlineTypes,
    packs: &'c Packs,
}

/// Deduces the packs of an expansion, an element at a time. Meanwhile the slot of each holds the element in hand.
pub(super) struct Gathering {
    packs: Vec<GatheredPack>,
}

struct GatheredPack {
    slot: usize,
    /// What another expansion has deduced, and this one must agree with.
    earlier: Option<Arc<[TemplateArg]>>,
    elements: TemplateArgs,
}

impl Gathering {
    pub fn new(slots: &[usize], deduced: &[Option<TemplateArg>], packs: &Packs) -> Self {
        let start = |&slot: &usize| {
            let earlier = if let Some(TemplateArg::Pack(id)) = deduced[slot] { Some(packs.elements(id)) } else { None };
            GatheredPack { slot, earlier, elements: TemplateArgs::new() }
        };
        Gathering { packs: slots.iter().map(start).collect() }
    }

    pub fn next(
        &mut self,
        deduced: &mut [Option<TemplateArg>],
        deduce: impl FnOnce(&mut [Option<TemplateArg>]) -> bool,
    ) -> bool {
        for pack in &self.packs {
            deduced[pack.slot] = pack.earlier.as_ref().and_then(|earlier| earlier.get(pack.elements.len()).copied());
        }
        deduce(deduced)
            && self.packs.iter_mut().all(|pack| deduced[pack.slot].map(|it| pack.elements.push(it)).is_some())
    }

    pub fn finish(self, deduced: &mut [Option<TemplateArg>], packs: &Packs) -> bool {
        self.packs.into_iter().all(|GatheredPack { slot, earlier, elements }| {
            deduced[slot] = Some(packs.intern(&elements));
            earlier.is_none_or(|earlier| earlier.len() == elements.len())
        })
    }
}

impl Checker<'_> {
    pub(in crate::sema) fn anatomy(&self) -> Anatomy<'_> {
        self.templates.anatomy(&self.program, &self.classes, &self.inline_types)
    }
}

impl Templates {
    pub fn anatomy<'c>(
        &'c self,
        program: &'c Program,
        classes: &'c Classes,
        inline_types: &'c InlineTypes,
    ) -> Anatomy<'c> {
        Anatomy { program, classes, inline_types, packs: &self.packs }
    }
}

impl Anatomy<'_> {
    /// The template and the arguments that a type is made from.
    pub fn decompose(&self, ty: TypeId) -> Option<(TemplateName, TemplateArgs)> {
        let component = |scalar| TemplateArg::Type(TypeId::scalar(scalar), Modifiers::empty());
        let number = |value: u32| TemplateArg::Value(TypeId::INT, value.into());
        match self.program.ty(ty) {
            Type::Vector(scalar, count) => {
                Some((TemplateName::Vector, smallvec![component(scalar), number(count.into())]))
            }
            Type::LongVector(scalar, count) => {
                Some((TemplateName::Vector, smallvec![component(scalar), number(count.into())]))
            }
            Type::Matrix(scalar, rows, columns) => {
                Some((TemplateName::Matrix, smallvec![component(scalar), number(rows.into()), number(columns.into())]))
            }
            Type::Struct(class) => {
                let origin = self.classes[class].origin.as_ref()?;
                Some((TemplateName::User(origin.template), self.packs.flatten(&origin.arguments)))
            }
            Type::Object(object) => {
                let element = (object.element != TypeId::VOID)
                    .then_some(TemplateArg::Type(object.element, object.element_modifiers));
                // A `RayQuery` has further flags, which are none up to Shader Model 6.8.
                let value = [object.value, 0].into_iter().take(object.kind.value_count()).map(number);
                Some((TemplateName::Builtin(builtins::class_of(object)), element.into_iter().chain(value).collect()))
            }
            _ => self
                .inline_types
                .decompose(ty, self.program)
                .map(|(inline, arguments)| (TemplateName::Inline(inline), arguments)),
        }
    }

    /// Values are compared as numbers, since each is later converted to the type of its parameter.
    pub(super) fn same_argument(&self, a: TemplateArg, b: TemplateArg) -> bool {
        match (a, b) {
            (TemplateArg::Type(a, x), TemplateArg::Type(b, y)) => {
                a == b && x & DISTINCT_MODIFIERS == y & DISTINCT_MODIFIERS
            }
            (TemplateArg::Value(_, a), TemplateArg::Value(_, b)) => a == b,
            (TemplateArg::Pack(a), TemplateArg::Pack(b)) => {
                let (a, b) = (self.packs.elements(a), self.packs.elements(b));
                a.len() == b.len() && a.iter().zip(&*b).all(|(&a, &b)| self.same_argument(a, b))
            }
            _ => a == b,
        }
    }

    /// Whether `argument` may have the shape of `pattern`. What that takes of the parameters is added to `deduced`.
    pub(super) fn deduce(&self, pattern: &Pattern, argument: TemplateArg, deduced: &mut [Option<TemplateArg>]) -> bool {
        match (pattern, argument) {
            (Pattern::Opaque, _) => true,
            // These may yet be converted, so substitution decides.
            (&Pattern::Concrete(TemplateArg::Value(_, own)), TemplateArg::Value(ty, _))
                if own > 0x7FFF || ty == TypeId::BOOL && own > 1 =>
            {
                true
            }
            (Pattern::Concrete(TemplateArg::Template(TemplateName::Builtin(_))), TemplateArg::Type(..)) => true,
            (&Pattern::Concrete(own), _) => self.same_argument(own, argument),
            (&Pattern::Parameter(index, written), _) => {
                let argument = match argument {
                    TemplateArg::Type(ty, modifiers) if modifiers.contains(written) => {
                        TemplateArg::Type(ty, modifiers - written)
                    }
                    TemplateArg::Type(..) => return false,
                    other => other,
                };
                self.same_argument(*deduced[index].get_or_insert(argument), argument)
            }
            (Pattern::Instance(head, patterns), TemplateArg::Type(ty, _)) => {
                self.decompose(ty).is_some_and(|(template, arguments)| {
                    self.deduce(head, TemplateArg::Template(template), deduced)
                        && self.deduce_list(patterns, &arguments, deduced)
                })
            }
            (Pattern::Array(element, length), TemplateArg::Type(ty, modifiers)) => {
                let (inner, fits) = match (self.program.ty(ty), length) {
                    (Type::Array(inner, given), Some(length)) => {
                        (inner, self.deduce(length, TemplateArg::Value(TypeId::UINT, given.into()), deduced))
                    }
                    (Type::SpecializedArray(inner, _), Some(length)) => (inner, matches!(**length, Pattern::Opaque)),
                    (Type::UnsizedArray(inner), None) => (inner, true),
                    _ => return false,
                };
                fits && self.deduce(element, TemplateArg::Type(inner, modifiers), deduced)
            }
            _ => false,
        }
    }

    /// Matches as far as both lists go, since the rest may be defaults. An expansion at the end takes all that is left.
    pub(super) fn deduce_list(
        &self,
        patterns: &[Pattern],
        arguments: &[TemplateArg],
        deduced: &mut [Option<TemplateArg>],
    ) -> bool {
        for (index, pattern) in patterns.iter().enumerate() {
            let rest = arguments.get(index..).unwrap_or_default();
            match (pattern, rest) {
                (Pattern::Expansion(..), _) if index + 1 < patterns.len() => break,
                (Pattern::Expansion(element, packs), _) => {
                    let mut gathering = Gathering::new(packs, deduced, self.packs);
                    let fits = |&argument: &TemplateArg| {
                        gathering.next(deduced, |deduced| self.deduce(element, argument, deduced))
                    };
                    return rest.iter().all(fits) && gathering.finish(deduced, self.packs);
                }
                (_, &[argument, ..]) if !self.deduce(pattern, argument, deduced) => return false,
                _ => {}
            }
        }
        true
    }

    /// For each list of patterns, whether no other is more specialized than it.
    pub(super) fn most_specialized(&self, candidates: &[Arc<[Pattern]>]) -> Vec<bool> {
        let covers = |general: &[Pattern], special: &[Pattern]| {
            // An argument that is left to its default covers whatever the other says there.
            self.covers_list(general, special, Some(&Pattern::Opaque), &mut FxHashMap::default())
        };
        let is_beaten = |own: &Arc<[Pattern]>| candidates.iter().any(|other| covers(own, other) && !covers(other, own));
        candidates.iter().map(|own| !is_beaten(own)).collect()
    }

    /// `missing` stands in where `special` is the shorter list.
    fn covers_list(
        &self,
        general: &[Pattern],
        special: &[Pattern],
        missing: Option<&Pattern>,
        bound: &mut FxHashMap<usize, Pattern>,
    ) -> bool {
        for (index, own) in general.iter().enumerate() {
            if let Pattern::Expansion(element, _) = own {
                let mut rest = special.iter().skip(index);
                return rest.all(|other| self.covers(element, other.element(), &mut bound.clone()));
            }
            let other = special.get(index).or(missing);
            if other.is_some_and(|other| other.is_expansion() || !self.covers(own, other, bound)) {
                return false;
            }
        }
        !special.iter().any(Pattern::is_expansion)
    }

    /// Whether everything of the `special` shape has the `general` shape too.
    fn covers(&self, general: &Pattern, special: &Pattern, bound: &mut FxHashMap<usize, Pattern>) -> bool {
        match (general, special) {
            (Pattern::Opaque, _) => !matches!(special, Pattern::Parameter(..)),
            (&Pattern::Concrete(a), &Pattern::Concrete(b)) => self.same_argument(a, b),
            // `X<T, void>` and `X<T, enable_if_t<..>>` both apply only where that argument is `void`.
            (&Pattern::Concrete(TemplateArg::Type(TypeId::VOID, _)), Pattern::Opaque) => true,
            (&Pattern::Parameter(index, written), _) => {
                let modifiers = match *special {
                    Pattern::Parameter(_, modifiers) | Pattern::Concrete(TemplateArg::Type(_, modifiers)) => modifiers,
                    _ => Modifiers::empty(),
                };
                modifiers.contains(written) && bound.entry(index).or_insert_with(|| special.clone()) == special
            }
            (Pattern::Instance(head, patterns), Pattern::Instance(other_head, others)) => {
                self.covers(head, other_head, bound) && self.covers_list(patterns, others, None, bound)
            }
            (Pattern::Array(element, length), Pattern::Array(other_element, other_length)) => {
                let lengths = length.as_ref().zip(other_length.as_ref());
                lengths.map_or(length == other_length, |(a, b)| self.covers(a, b, bound))
                    && self.covers(element, other_element, bound)
            }
            (Pattern::Instance(..) | Pattern::Array(..), &Pattern::Concrete(TemplateArg::Type(ty, modifiers))) => {
                self.unfold(ty, modifiers).is_some_and(|unfolded| self.covers(general, &unfolded, bound))
            }
            _ => false,
        }
    }

    /// One level of a type as a pattern.
    fn unfold(&self, ty: TypeId, modifiers: Modifiers) -> Option<Pattern> {
        let concrete = |argument| Arc::new(Pattern::Concrete(argument));
        Some(match self.program.ty(ty) {
            Type::Array(element, length) => Pattern::Array(
                concrete(TemplateArg::Type(element, modifiers)),
                Some(concrete(TemplateArg::Value(TypeId::UINT, length.into()))),
            ),
            Type::UnsizedArray(element) => Pattern::Array(concrete(TemplateArg::Type(element, modifiers)), None),
            _ => {
                let (template, arguments) = self.decompose(ty)?;
                Pattern::Instance(
                    concrete(TemplateArg::Template(template)),
                    arguments.into_iter().map(Pattern::Concrete).collect(),
                )
            }
        })
    }
}
