//! Calls: finds what the callee names, and builds the call once an overload is chosen.

use smallvec::SmallVec;

use super::checker::Checker;
use super::functions::CallSite;
use super::initializer::Operands;
use super::inline_spirv::GrammarName;
use super::mutation::Reference;
use super::overload::{Overload, OverloadsId, Request, Resolution, Sight};
use super::path::{Named, Prefix};
use super::scope::{Entity, Target, Want};
use super::template::TemplateArgs;
use super::*;
use crate::diagnostic::{Code, Diagnostic};
use crate::source::Span;
use crate::syntax::ast::{self, Modifiers};

/// `object.member`, before its `(`.
#[derive(Clone, Copy)]
struct Method {
    object: ExprId,
    member: ast::Segment,
}

impl Checker<'_> {
    pub(super) fn call(&mut self, callee: ast::ExprId, written: ast::List<ast::ExprId>, span: Span) -> ExprId {
        use ast::ExprKind as Syntax;
        let ast = self.ast;
        let bare = &ast[ast.without_parentheses(callee)];
        let method = match bare.kind {
            Syntax::Member { base, name } => {
                let name = ast::Name { symbol: name, span: bare.span.last() };
                Some(Method { object: self.expr(base), member: ast::Segment { name, args: None } })
            }
            Syntax::MemberPath { base, path } => {
                Some(Method { object: self.expr(base), member: self.ast.last_segment(path) })
            }
            _ => None,
        };
        let mut arguments = Operands::new();
        self.for_each_item(written, |this, argument| arguments.push(this.argument(argument)));
        self.call_checked(callee, written, method, &mut arguments, span)
    }

    /// The rest of a call, whose large frame is not on the stack while the arguments are checked.
    #[inline(never)]
    fn call_checked(
        &mut self,
        written: ast::ExprId,
        written_arguments: ast::List<ast::ExprId>,
        method: Option<Method>,
        arguments: &mut [ExprId],
        span: Span,
    ) -> ExprId {
        use ast::ExprKind as Syntax;
        let (ast, callee) = (self.ast, self.ast.without_parentheses(written));
        let method = method.map(|method| Method { object: self.program.contents(method.object), ..method });
        let object = method.map(|method| method.object);
        let named = match (ast[callee].kind, method) {
            (_, Some(Method { object, member }))
                if matches!(self.program.ty(self.type_of(object)), Type::Object(_)) =>
            {
                self.mention(member.name, Span::NONE, Target::Method(object));
                let explicit = self.explicit_arguments(member.args, arguments);
                return explicit
                    .map_or(self.invalid(), |it| self.call_object_method(object, member.name, &it, arguments, span));
            }
            (Syntax::MemberPath { path, .. }, Some(Method { object, .. })) => self.resolve_member_path(object, path),
            (_, Some(Method { object, member })) => self.resolve_member(object, member),

            (Syntax::Name(symbol), _) => {
                let guides = if callee == written { &*arguments } else { &[] };
                self.resolve_callee(ast::Name { symbol, span: ast[callee].span }, guides)
            }
            (Syntax::Path(path), _) => self.resolve_path(path, Want::Anything),
            (Syntax::Type(ty), _) => {
                let ty = self.resolve_type(ty).ty;
                return self.constructor(ty, arguments, false, span);
            }
            _ => {
                let value = self.expr(callee);
                return self.call_value(value, arguments, span);
            }
        };
        match named.entity {
            Entity::Functions(set) => {
                let Some(explicit) = self.explicit_arguments(named.arguments, arguments) else { return self.invalid() };
                let explicit = named.arguments.map(|_| explicit.as_slice());
                let request = Request { name: named.name, explicit, object, arguments, span };
                if named.is_qualified {
                    return self.call_functions(&Sight::of(set), &request);
                }
                let looks_further =
                    callee == written && !self.are_methods(set) && !self.overloads.has_local_prototype(set);
                let mut sight =
                    if looks_further { self.sight(arguments, named.name.symbol, Some(set)) } else { Sight::of(set) };
                // A call that does not depend on a template's parameters is settled where it stands.
                let has_grown =
                    |&set: &_| self.overloads[set].last().is_some_and(|&it| self.is_later_than(span, set, it));
                if sight.near.iter().any(has_grown) && !self.is_dependent_call(callee, written_arguments) {
                    sight.near.clear();
                }
                self.call_unqualified(&sight, looks_further, &request)
            }
            Entity::Intrinsic(intrinsic) => {
                let explicit = self.explicit_arguments(named.arguments, arguments);
                explicit.map_or(self.invalid(), |explicit| self.call_intrinsic(intrinsic, &explicit, arguments, span))
            }
            Entity::Grammar(GrammarName::Function(instruction)) => {
                let (explicit, name) = (self.explicit_arguments(named.arguments, arguments), ast[callee].span);
                explicit.map_or(self.invalid(), |it| self.call_instruction(instruction, name, &it, arguments, span))
            }
            Entity::Type(_) | Entity::Template(_) => {
                let ty = self.entity_type(named.entity, named.name).ty;
                let is_spelled_out = matches!(self.builtin(named.name.symbol), Some(Entity::Type(_)));
                self.constructor(ty, arguments, is_spelled_out, span)
            }
            _ => {
                let value = match object {
                    Some(object) => self.member_value(object, named, ast[callee].span),
                    None => self.value_of(named, ast[callee].span),
                };
                self.call_value(value, arguments, span)
            }
        }
    }

    /// The written template arguments of a call. `None` if one of them or of the ordinary arguments is in error.
    fn explicit_arguments(
        &mut self,
        written: Option<ast::List<ast::ExprId>>,
        arguments: &[ExprId],
    ) -> Option<TemplateArgs> {
        let explicit = written.map(|written| self.template_arguments(written)).unwrap_or_default();
        let in_error =
            arguments.iter().any(|&it| self.type_of(it).is_error()) || explicit.iter().any(|it| it.is_error());
        (!in_error).then_some(explicit)
    }

    /// What a plain name calls, where the types of `arguments` may lead to more functions.
    fn resolve_callee(&mut self, name: ast::Name, arguments: &[ExprId]) -> Named {
        let entity = match self.lookup(name, Want::Anything) {
            Some(intrinsic @ Entity::Intrinsic(_))
                if arguments.iter().any(|&it| self.type_of(it).numeric().is_none()) =>
            {
                self.sight(arguments, name.symbol, None).sets.first().map_or(intrinsic, |&set| Entity::Functions(set))
            }
            Some(entity) => self.force(entity, name.span),
            None => match self.sight(arguments, name.symbol, None).sets.first() {
                Some(&set) => Entity::Functions(set),
                None if arguments.iter().any(|&argument| self.type_of(argument).is_error()) => Entity::Error,
                None => self.unknown_name(Prefix::None, name, Want::Anything),
            },
        };
        Named { entity, name, arguments: None, is_qualified: false }
    }

    fn call_value(&mut self, value: ExprId, arguments: &[ExprId], span: Span) -> ExprId {
        let ty = self.type_of(value);
        let call =
            self.program.is_class(value).then(|| self.overloaded_operator("()", "", value, arguments, span)).flatten();
        call.or(ty.is_error().then_some(value)).unwrap_or_else(|| {
            self.fail(
                Code::InvalidExpression,
                span,
                format!("a value of type `{}` cannot be called", self.type_name(ty)),
            )
        })
    }

    /// A call that may go to an intrinsic as well as to a function in sight.
    fn call_unqualified(&mut self, sight: &Sight, looks_further: bool, request: &Request) -> ExprId {
        let Request { name, explicit, arguments, span, .. } = *request;
        // As in DXC, an intrinsic that takes the arguments goes before the user's functions of its name.
        if let Some(Entity::Intrinsic(intrinsic)) = self.builtin(name.symbol)
            && !matches!(intrinsic[0].operation, builtins::Operation::Unsupported(_))
            && (looks_further || !self.hides_intrinsic(sight.sets[0]))
            && !self.yields(intrinsic, sight, request)
            && let Some(call) =
                self.probe(|this| this.call_intrinsic(intrinsic, explicit.unwrap_or_default(), arguments, span))
        {
            self.warn_of_lost_call(sight, request);
            return call;
        }
        self.call_functions(sight, request)
    }

    fn call_functions(&mut self, sight: &Sight, request: &Request) -> ExprId {
        let Some(function) = Resolution::new(self, sight, request).choose() else { return self.invalid() };
        self.mention_function(request.name, function);
        let object = match self.program[function] {
            Function { owner: Some(class), has_this: true, .. } => {
                Some(request.object.unwrap_or_else(|| self.implicit_object(class, request.name)))
            }
            _ => None,
        };
        self.finish_call(function, object, request.arguments, request.span)
    }

    /// DXC thinks of the intrinsic only where it has a choice to make, and the call has no implicit object.
    fn hides_intrinsic(&self, set: OverloadsId) -> bool {
        let has_this = self.context.function.is_some_and(|caller| self.program[caller].has_this);
        let are_static = self.overloads[set].iter().all(|&overload| self.prototypes().is_static(overload));
        matches!(self.overloads[set][..], [Overload::Function(_)]) || has_this && self.are_methods(set) && !are_static
    }

    /// Whether a function of the user's takes a call that DXC's intrinsic does not.
    fn yields(&mut self, intrinsic: builtins::Intrinsic, sight: &Sight, request: &Request) -> bool {
        let types: SmallVec<[_; 4]> = request.arguments.iter().map(|&argument| self.type_of(argument)).collect();
        intrinsic.iter().any(|row| row.is_stretched_by(&self.program, &types))
            && Resolution::new(self, sight, request).fitting_declaration().is_some()
    }

    /// Warns if a function of the user's would have taken a call that goes to an intrinsic. One that wraps the
    /// intrinsic of its name means just that.
    fn warn_of_lost_call(&mut self, sight: &Sight, request: &Request) {
        let name = request.name.symbol;
        let is_wrapper = self.context.function.is_some_and(|caller| self.program[caller].declared.name == name);
        if !is_wrapper && let Some(loser) = Resolution::new(self, sight, request).fitting_declaration() {
            let message = format!("this calls the intrinsic `{}`, and not your function of that name", self.name(name));
            let warning = Diagnostic::warning(Code::HiddenByIntrinsic, request.name.span, message);
            self.report(
                warning.label(loser, "this is not called").help("rename the function, or qualify the call with `::`"),
            );
        }
    }

    /// Calls `operator` + `spelling` + `suffix`. `None` if nothing of that name is declared for these operands.
    pub(super) fn overloaded_operator(
        &mut self,
        spelling: &str,
        suffix: &str,
        first: ExprId,
        rest: &[ExprId],
        span: Span,
    ) -> Option<ExprId> {
        let symbol = self.interner.get(&format!("operator{spelling}{suffix}"))?;
        let name = ast::Name { symbol, span };
        let request = |object, arguments| Request { name, explicit: None, object, arguments, span };
        if let Type::Struct(class) = self.program.ty(self.type_of(first))
            && self.try_complete(self.type_of(first))
            && let Some(Entity::Functions(set)) =
                self.search().unique_member(class, name, Want::Anything).map(|found| found.entity)
        {
            return Some(self.call_operator(&Sight::of(set), &request(Some(first), rest)));
        }
        let operands: Operands = [first].iter().chain(rest).copied().collect();
        let visible = match self.lookup(name, Want::Anything) {
            Some(Entity::Functions(set)) if !self.are_methods(set) => Some(set),
            _ => None,
        };
        let sight = self.sight(&operands, symbol, visible);
        (!sight.sets.is_empty()).then(|| self.call_operator(&sight, &request(None, &operands)))
    }

    fn call_operator(&mut self, sight: &Sight, request: &Request) -> ExprId {
        let in_error = request.arguments.iter().any(|&it| self.type_of(it).is_error());
        if in_error { self.invalid() } else { self.call_functions(sight, request) }
    }

    /// Calls a function that is known to take these arguments.
    pub(super) fn finish_call(
        &mut self,
        function: FunctionId,
        object: Option<ExprId>,
        given: &[ExprId],
        span: Span,
    ) -> ExprId {
        let result = self.result_type(function, span);
        let Function { parameters, owner, .. } = self.program[function];
        let mut arguments = Operands::new();
        arguments.extend(object.zip(owner).map(|(object, class)| self.convert(object, self.classes[class].ty)));
        if let Some(&object) = arguments.first() {
            self.note_passing(object, Reference { function, parameter: None });
        }
        for index in 0..parameters.len() {
            let parameter = self.program[self.program[parameters][index]].declared;
            let argument = given.get(index).copied().unwrap_or_else(|| self.default_argument(function, index, span));
            if matches!(self.program.ty(parameter.ty), Type::Object(Object { kind: ObjectKind::Heap { .. }, .. })) {
                return self.fail(Code::InvalidType, parameter.span, "a descriptor heap cannot be a parameter");
            }
            arguments.push(if !parameter.modifiers.contains(Modifiers::OUT) {
                self.suspect(suspect::values::comma(&self.program, argument));
                self.suspect(suspect::values::coherence(self, argument, &parameter));
                let argument = self.convert(argument, parameter.ty);
                if self.places().is_reference(&parameter) {
                    self.note_passing(argument, Reference { function, parameter: Some(index) });
                }
                argument
            } else {
                self.output_argument(argument, &parameter, Reference { function, parameter: Some(index) })
            });
        }
        if result.is_error() || arguments.iter().any(|&argument| self.type_of(argument).is_error()) {
            return self.invalid();
        }
        if !self.context.unevaluated {
            if !self.complete(result, span) {
                return self.invalid();
            }
            self.suspect(suspect::declarations::deprecated(self, function, span));
            self.check_inline_call(function, &mut arguments, span);
        }
        let arguments = self.list(&arguments);
        let call = self.add(ExprKind::Call { function, arguments }, result, span);
        self.record_call(function, Some(call), span);
        call
    }

    pub(super) fn record_call(&mut self, callee: FunctionId, call: Option<ExprId>, span: Span) {
        if !self.context.unevaluated {
            let site = CallSite { callee, call, scope: self.scopes.current(), span, is_dead: false };
            self.functions.record_call(self.context.function, site);
        }
    }

    /// What is passed for an `out` or `inout` parameter.
    fn output_argument(&mut self, argument: ExprId, parameter: &Declared, callee: Reference) -> ExprId {
        let argument =
            self.inherited(self.type_of(argument), parameter.ty).map_or(argument, |it| self.upcast(argument, it));
        let (ty, is_inout) = (self.type_of(argument), parameter.modifiers.contains(Modifiers::IN));
        if parameter.modifiers.contains(Modifiers::GROUPSHARED)
            && !(ty == parameter.ty && self.places().is_group_shared(argument))
        {
            let message = format!(
                "a `groupshared` parameter takes a `groupshared` variable of type `{}`",
                self.type_name(parameter.ty)
            );
            return self.fail(Code::TypeMismatch, self.span_of(argument), message);
        }
        if is_inout
            && self.since_202x()
            && !parameter.modifiers.contains(Modifiers::GROUPSHARED)
            && matches!(self.program[argument].kind, ExprKind::Variable(_))
            && self.places().is_group_shared(argument)
        {
            let warning = Diagnostic::warning(
                Code::ParameterUsage,
                self.span_of(argument),
                "`inout` copies this `groupshared` variable in and out",
            );
            self.report(warning.help("a `groupshared` parameter works on the variable itself"));
        }
        if is_inout && self.places().is_lendable(argument) {
            self.note_passing(argument, callee);
            let parts = self.list(&[argument]);
            return self.add(ExprKind::Construct(parts), ty, self.span_of(argument));
        }
        // Anything else is written back, whatever the callee does, or by an instruction that has no body to tell.
        let attributes = self.program[callee.function].declared.attributes;
        let is_up_to_callee = is_inout
            && ty == parameter.ty
            && self.places().is_addressable(argument)
            && self.program.attribute(attributes, AttributeKind::ExtInstruction).is_none();
        if is_up_to_callee && self.places().is_writable(argument) {
            self.note_passing(argument, callee);
        } else if !self.context.unevaluated && !self.require_writable(argument) {
            return self.invalid();
        }
        argument
    }
}
