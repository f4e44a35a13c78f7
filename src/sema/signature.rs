//! The results and parameters of functions, and their default arguments.

use smallvec::SmallVec;

use super::annotation::Bearer;
use super::attribute::Sites;
use super::checker::Checker;
use super::functions::FunctionSource;
use super::scope::{Entity, Lazy};
use super::template::Pack;
use super::type_spec::Qualified;
use super::*;
use crate::diagnostic::Code;
use crate::source::{Span, Symbol};
use crate::syntax::ast::{self, Modifiers};

#[derive(Clone, Copy)]
pub(super) struct Signature {
    pub declared: Declared,
    pub parameters: List<VariableId>,
}

impl<'a> Checker<'a> {
    pub(super) fn adopt_signature(&mut self, function: FunctionId, signature: Signature) {
        self.functions.note_signature(function);
        self.program.functions[function].declared = signature.declared;
        self.program.functions[function].parameters = signature.parameters;
    }

    /// Makes sure that a function's result and parameters are known.
    #[inline]
    pub(super) fn signature(&mut self, function: FunctionId) {
        if !self.functions[function].has_signature {
            self.instantiate_signature(function);
        }
    }

    fn instantiate_signature(&mut self, function: FunctionId) {
        let source = self.functions[function].source;
        let resolve = |this: &mut Self| {
            this.instantiate(
                Span::NONE,
                |this| this.speller().function_name(function),
                |this| this.resolve_signature(source),
            )
        };
        let signature = self.for_good(resolve).unwrap_or_else(|| {
            let declared = self.program[function].declared;
            let broken =
                self.program.variables.add(Variable { declared, storage: Storage::Parameter, initializer: None });
            Signature {
                declared,
                parameters: List::store(
                    &mut self.program.variable_lists,
                    &vec![broken; self.ast[source.function].params.len()],
                ),
            }
        });
        self.adopt_signature(function, signature);
    }

    pub(super) fn resolve_signature(&mut self, source: FunctionSource) -> Signature {
        let (declaration, written) = (&self.ast[source.declaration], &self.ast[source.function]);
        self.within(source.scope, |this| {
            this.context.pack_matrix = declaration.pack_matrix;
            let is_auto = this.ast.is_auto(written.return_type) && !written.is_conversion;
            let leading = (!is_auto).then(|| this.resolve_type(written.return_type));
            let mut parameters = SmallVec::<[VariableId; 8]>::new();
            this.ast[written.params].iter().for_each(|parameter| this.add_parameters(parameter, &mut parameters));
            let result = leading.unwrap_or_else(|| this.auto_result(written));
            let ty = this.with_dimensions(result.ty, written.return_dimensions);
            let declared = Declared {
                name: written.name.name.symbol,
                span: written.name.name.span,
                ty,
                modifiers: this.with_packing(ty, result.modifiers),
                attributes: this.attributes(result.attributes, &[declaration.attributes], Sites::FUNCTION),
                annotations: this.annotations(written.annotations, Bearer::Other),
            };
            this.suspect(suspect::declarations::declared(this, &declared));
            Signature { declared, parameters: List::store(&mut this.program.variable_lists, &parameters) }
        })
    }

    /// The type after `->`. Without one, `void` stands in until the body is checked.
    fn auto_result(&mut self, written: &ast::Function) -> Qualified {
        let result = written.trailing_type.map_or(Qualified::plain(TypeId::VOID), |ty| self.resolve_type(ty));
        Qualified { modifiers: result.modifiers | self.ast[written.return_type].modifiers, ..result }
    }

    /// Adds the parameter, or those of a pack.
    fn add_parameters(&mut self, written: &ast::Param, parameters: &mut SmallVec<[VariableId; 8]>) {
        let first = parameters.len();
        match written.packs {
            Some(packs) => self.expand(packs, written.span, &mut |this| parameters.push(this.parameter(written))),
            None => parameters.push(self.parameter(written)),
        }
        // A later parameter may name this one in `decltype`.
        if let Some(name) = written.name.filter(|name| name.symbol != Symbol::EMPTY) {
            let entity = self.program.parameter_entity(written, &parameters[first..]);
            self.declare_parameter(name, entity);
        }
    }

    fn parameter(&mut self, written: &ast::Param) -> VariableId {
        let base = self.resolve_type(written.ty);
        let name = written.name.unwrap_or(ast::Name { symbol: Symbol::EMPTY, span: written.span });
        let mut ty = self.with_dimensions(base.ty, written.dimensions);
        if ty == TypeId::VOID {
            ty = self.fail_type(Code::InvalidType, name.span, "a parameter cannot have type `void`");
        }
        self.critic().refuse_volatile(written.ty);
        let mut modifiers = self.with_packing(ty, base.modifiers);
        if modifiers.contains(Modifiers::GROUPSHARED) {
            if !self.since_202x() {
                self.warn(Code::GroupSharedParameter, name.span, "a `groupshared` parameter belongs to HLSL 202x");
            }
            modifiers |= Modifiers::IN | Modifiers::OUT;
        } else if !modifiers.contains(Modifiers::OUT) {
            modifiers |= Modifiers::IN;
        }
        let attributes = self.attributes(base.attributes, &[written.attributes], Sites::PARAMETER);
        let declared = Declared {
            name: name.symbol,
            span: name.span,
            ty,
            modifiers,
            attributes,
            annotations: self.annotations(written.annotations, Bearer::Other),
        };
        self.suspect(suspect::declarations::declared(self, &declared));
        self.program.variables.add(Variable { declared, storage: Storage::Parameter, initializer: None })
    }

    /// A default argument is checked anew at each call, as the function's declaration sees it.
    pub(super) fn default_argument(&mut self, function: FunctionId, index: usize, call: Span) -> ExprId {
        self.templates.count_default_argument();
        let Some((scope, written)) = self.prototypes().written_default(function, index) else { return self.invalid() };
        let ty = self.program[self.program[self.program[function].parameters][index]].declared.ty;
        let check = |this: &mut Self| this.within(scope, |this| this.initializer(written, ty));
        self.instantiate(call, |this| this.speller().function_name(function), check).unwrap_or(self.invalid())
    }
}

impl Program {
    pub(super) fn parameter_entity(&mut self, written: &ast::Param, variables: &[VariableId]) -> Entity {
        match *variables {
            [only] if written.packs.is_none() || self[only].declared.ty.is_error() => Entity::Variable(only),
            _ => Entity::Lazy(Lazy::Pack(Pack::Parameters(List::store(&mut self.variable_lists, variables)))),
        }
    }

    pub(super) fn has_broken_signature(&self, function: FunctionId) -> bool {
        self[self[function].parameters].iter().any(|&it| self[it].declared.ty.is_error())
    }
}
