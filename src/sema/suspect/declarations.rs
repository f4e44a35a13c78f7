//! Declarations of which a part is ignored, or that later versions or other compilers read otherwise.

use super::{Suspicion, advised, warning};
use crate::diagnostic::{Code, Diagnostic};
use crate::options::Stage;
use crate::sema::checker::Checker;
use crate::sema::scope::{Entity, ScopeId, ScopeKind};
use crate::sema::*;
use crate::source::Span;
use crate::syntax::ast::{self, Ast, Modifiers};

/// The places to sample an input at. Each overrides those after it.
const SAMPLING: [(Modifiers, &str); 3] =
    [(Modifiers::SAMPLE, "sample"), (Modifiers::CENTROID, "centroid"), (Modifiers::CENTER, "center")];

/// A variable, a field, a parameter or a result.
#[inline]
pub(in crate::sema) fn declared(checker: &Checker, declared: &Declared) -> Suspicion {
    if let Some(scalar) =
        declared.ty.component().filter(|&it| it.widened() != it && checker.dialect.warns_of_conversions)
    {
        let message = format!("`{}` is held as `{}`", scalar.name(), scalar.widened().name());
        return warning(Code::Conversion, declared.span, message);
    }
    let mut given = SAMPLING.iter().filter(|(modifier, _)| declared.modifiers.contains(*modifier));
    let ((_, winner), (_, loser)) = (given.next()?, given.next()?);
    warning(Code::OverriddenModifier, declared.span, format!("`{winner}` overrides `{loser}`"))
}

/// A field of a class template. DXC loses the order of a matrix when it puts in the template's arguments.
pub(in crate::sema) fn dependent_order(checker: &mut Checker, written: ast::TypeId, field: &Declared) -> Suspicion {
    let order = checker.dialect.unusual_packing() - checker.ast[written].modifiers;
    let (word, _) = (field.modifiers & order).iter_names().next()?;
    if !checker.scopes.in_instance() || !checker.is_dependent_type(written) {
        return None;
    }
    let (name, order) = (checker.name(field.name), word.to_lowercase());
    warning(
        Code::DxcDifference,
        field.span,
        format!("`{name}` is `{order}` in a buffer, but DXC ignores that in a template"),
    )
}

/// `uint low : BITS`, which is no bit-field.
pub(in crate::sema) fn semantic(checker: &Checker, name: ast::Name) -> Suspicion {
    let Entity::Variable(variable) = checker.scopes.own(ScopeId::GLOBAL, name.symbol)?.entity else { return None };
    let declared = checker.program[variable].declared;
    if declared.span > name.span
        || !matches!(checker.program.ty(checker.program.underlying(declared.ty)), Type::Scalar(it) if !it.is_float())
    {
        return None;
    }
    let text = checker.name(name.symbol);
    let warning = Diagnostic::warning(
        Code::SemanticCollision,
        name.span,
        format!("`{text}` is a semantic here, and not the variable of that name"),
    );
    Some(Box::new(
        warning.label(declared.span, "declared here").help(format!("as the width of a bit-field, write `({text})`")),
    ))
}

pub(in crate::sema) fn pack_offsets(program: &Program, buffer: &Buffer) -> Suspicion {
    let is_placed = |&member: &VariableId| {
        program[program[member].declared.annotations].iter().any(|it| matches!(it, Annotation::PackOffset { .. }))
    };
    let data = || buffer.members.iter().filter(|&&member| program.is_numeric_aggregate(program[member].declared.ty));
    (data().any(is_placed) && !data().all(is_placed)).then(|| {
        warning(Code::PackOffsetMix, buffer.declared.span, "only some members of this buffer have a `packoffset`")
    })?
}

/// A function of a library that looks like an entry point, but is none.
pub(in crate::sema) fn entry_attribute(program: &Program, function: &Declared) -> Suspicion {
    use AttributeKind::*;
    let is_for_entry = |it: &&Attribute| {
        matches!(
            it.kind,
            ClipPlanes
                | Domain
                | EarlyDepthStencil
                | Instance
                | MaxTessFactor
                | MaxVertexCount
                | NumThreads
                | OutputControlPoints
                | OutputTopology
                | Partitioning
                | PatchConstantFunc
                | RootSignature
                | WaveSize
                | NodeLaunch
                | NodeIsProgramEntry
                | NodeId
                | NodeLocalRootArgumentsTableIndex
                | NodeShareInputOf
                | NodeDispatchGrid
                | NodeMaxDispatchGrid
                | NodeMaxRecursionDepth
        )
    };
    let found = program[function.attributes]
        .iter()
        .find(is_for_entry)
        .filter(|_| program.attribute(function.attributes, Shader).is_none())?;
    warning(
        Code::EntryAttribute,
        found.span,
        format!("`{}` is ignored, since the function has no `[shader(..)]`", found.kind.name()),
    )
}

/// A vertex shader that returns `POSITION`.
pub(in crate::sema) fn position(checker: &Checker, entry: &Declared) -> Suspicion {
    let program = &checker.program;
    let named = program.attribute(entry.attributes, AttributeKind::Shader).and_then(|it| program.string(it, 0));
    let is_vertex = named.map_or(checker.stage == Stage::Vertex, |stage| checker.name(stage) == "vertex");
    program[entry.annotations].iter().filter(|_| is_vertex).find_map(|&annotation| {
        let Annotation::Semantic { name, span } = annotation else { return None };
        let is_old = ["POSITION", "POSITION0"].iter().any(|old| old.eq_ignore_ascii_case(checker.name(name)));
        let warning = || {
            Diagnostic::warning(
                Code::Direct3d9,
                span,
                "since Direct3D 10, this is an ordinary output and not the vertex's position",
            )
        };
        is_old.then(|| Box::new(warning().help("did you mean `SV_Position`?").fix(span, "SV_Position")))
    })
}

#[inline]
pub(in crate::sema) fn deprecated(checker: &Checker, function: FunctionId, span: Span) -> Suspicion {
    let (program, find) = (&checker.program, |it: FunctionId| {
        checker.program.attribute(checker.program[it].declared.attributes, AttributeKind::Deprecated)
    });
    let attribute = find(function).filter(|_| checker.context.function.and_then(find).is_none())?;
    let reason = program.string(attribute, 0).map(|text| format!(": {}", checker.name(text))).unwrap_or_default();
    warning(Code::Deprecated, span, format!("`{}` is deprecated{reason}", checker.speller().function_name(function)))
}

/// `Light light();` in a function.
pub(in crate::sema) fn local_prototype(ast: &Ast, written: &ast::Function, result: TypeId) -> Suspicion {
    let name = written.name.name.span;
    let is_bare = written.span.end() == name.end() + 2 && ast[written.return_type].modifiers.is_empty();
    (is_bare && result != TypeId::VOID)
        .then(|| advised(Code::VexingParse, name, "this declares a function, and not a variable", "remove the `()`"))?
}

/// A type that a user's template is given.
pub(in crate::sema) fn local_type(checker: &Checker, ty: TypeId, span: Span) -> Suspicion {
    let Type::Struct(class) = checker.program.ty(ty) else { return None };
    let around = checker.scopes[checker.classes[class].scope].parent?;
    matches!(checker.scopes[around].kind, ScopeKind::Block).then(|| {
        warning(
            Code::LocalTypeArgument,
            span,
            format!(
                "`{}` is local to a function, which C++98 does not allow of a template argument",
                checker.type_name(ty)
            ),
        )
    })?
}
