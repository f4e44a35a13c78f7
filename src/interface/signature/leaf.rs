//! What one value with a semantic becomes: a built-in, a share of one, or a variable with a location.

use rspirv::spirv::{BuiltIn, ExecutionMode};

use super::build::{Builder, Semantic, Site};
use super::{Interpolation, NodeId, NodeKind, StageVariable};
use crate::diagnostic::{Code, Diagnostic};
use crate::interface::semantic::{self, Form, NAMED_BUILTINS, Ports, Row, SYSTEM_VALUES};
use crate::interface::{texel_components, uses_ext_mesh};
use crate::sema::{self, AttributeKind, Declared, Scalar, ScalarClass, Type, TypeId};
use crate::sorting::CompactSort;
use crate::source::Span;
use crate::syntax::ast::Modifiers;

const SMOOTH: Modifiers =
    Modifiers::LINEAR.union(Modifiers::CENTROID).union(Modifiers::NOPERSPECTIVE).union(Modifiers::SAMPLE);
pub(super) const INTERPOLATION_MODIFIERS: Modifiers = SMOOTH.union(Modifiers::NOINTERPOLATION);

/// The values so far that later ones must agree with.
#[derive(Default)]
pub(super) struct Leaves {
    distances: Vec<Distances>,
    semantics: Vec<UsedSemantic>,
}

/// Some clip or cull distances.
struct Distances {
    variable: usize,
    semantic_index: u32,
    node: NodeId,
    count: u32,
}

struct UsedSemantic {
    text: String,
    is_output: bool,
    stream: Option<u32>,
    span: Span,
}

impl Builder<'_, '_, '_> {
    /// The table row that says what a value becomes here: `Some(None)` for an ordinary variable, `None` after an error.
    fn row(&mut self, declared: &Declared, port: Ports, semantic: Semantic) -> Option<Option<&'static Row>> {
        let (program, stage) = (self.context.program, self.stage.name());
        let sort = if Ports::OUTPUTS.contains(port) { "output" } else { "input" };
        if let Some(attribute) = program.attribute(declared.attributes, AttributeKind::Builtin) {
            let name = program.string(attribute, 0).map_or("", |name| self.context.interner.resolve(name));
            let class = declared.ty.component().map(Scalar::class);
            let problem = match NAMED_BUILTINS.iter().find(|row| row.name == name) {
                None => "is not one that `vk::builtin` knows".into(),
                Some(row) if !row.ports.contains(port) => format!("cannot be an {sort} of a {stage} shader"),
                _ if program.attribute(declared.attributes, AttributeKind::Location).is_some() => {
                    "cannot have a `vk::location`".into()
                }
                Some(row) => match row.builtin {
                    Some((_, Form::Bool)) if class != Some(ScalarClass::Bool) => "must be a `bool`".into(),
                    Some((_, Form::Floats(_))) if class != Some(ScalarClass::Float) => "must be a `float`".into(),
                    Some((_, Form::Integers(_))) if ![TypeId::INT, TypeId::UINT].contains(&declared.ty) => {
                        "must be an `int` or a `uint`".into()
                    }
                    _ => return Some(Some(row)),
                },
            };
            let problem: String = problem;
            self.error(attribute.span, format!("the built-in `{name}` {problem}"));
            return None;
        }
        let mut named = SYSTEM_VALUES.iter().filter(|row| row.name.eq_ignore_ascii_case(semantic.name)).peekable();
        if named.peek().is_none() && semantic::is_system_value(semantic.name) {
            let mut error = Diagnostic::error(
                Code::InvalidSemantic,
                semantic.span,
                format!("`{}` is not a system value", semantic.text),
            );
            if let Some(similar) = sema::most_similar(semantic.name, SYSTEM_VALUES.iter().map(|row| row.name)) {
                let similar = [similar, &semantic.text[semantic.name.len()..]].concat();
                error = error.help(format!("did you mean `{similar}`?")).fix(semantic.span, similar);
            }
            self.context.diagnostics.push(error);
            return None;
        }
        let found = match named.peek() {
            Some(_) => named.find(|row| row.ports.contains(port)).map(Some),
            None => Ports::USER.contains(port).then_some(None),
        };
        if found.is_none() {
            self.error(declared.span, format!("`{}` cannot be this {sort} of a {stage} shader", semantic.text));
        }
        found
    }

    pub fn leaf(&mut self, declared: &Declared, ty: TypeId, site: Site, semantic: Semantic) -> Option<NodeKind> {
        let program = self.context.program;
        // A built-in has one variable, which belongs to the first stream that names it.
        let row = self.row(declared, site.port, semantic)?.filter(|row| !self.is_in_other_stream(row, site));
        let text =
            if semantic.index == 0 { semantic.text.into() } else { format!("{}{}", semantic.name, semantic.index) };
        let mut variable = self.variable(declared, ty, text, site);
        let element = program.underlying(program.array_element(ty));
        if element.numeric().is_none() && !matches!(program.ty(element), Type::Spirv(_)) {
            self.error(declared.span, "a stage input or output must be made of numbers");
            return None;
        }
        if matches!(program.ty(ty), Type::UnsizedArray(_)) {
            self.error(declared.span, "an array that is a stage input or output needs a length");
            return None;
        }
        if element.is_long_vector() {
            self.error(declared.span, "a stage input or output cannot be a vector of more than 4 components");
            return None;
        }
        let name = row.map_or("", |row| row.name);
        variable.target = (name == "SV_Target").then_some(semantic.index);
        variable.builtin = row.and_then(|row| row.builtin).map(|(builtin, _)| builtin);
        // No pixel of a culled primitive is shaded, so the answer is always `false`.
        if variable.builtin == Some(BuiltIn::CullPrimitiveEXT) && !variable.is_output {
            return Some(NodeKind::Parts(Vec::new()));
        }
        let form = row.and_then(|row| row.builtin).map_or(Form::AsDeclared, |(_, form)| form);
        if form != Form::Distances {
            self.check_unique(&variable, semantic.span);
        }
        self.inherit_interpolation(&mut variable, element.component(), site);
        variable.interpolation = self.interpolation(&variable, element.component());
        let modifiers = variable.declared.modifiers;
        if variable.builtin == Some(BuiltIn::BaryCoordKHR) && modifiers.contains(Modifiers::NOPERSPECTIVE) {
            variable.builtin = Some(BuiltIn::BaryCoordNoPerspKHR);
        }
        self.signature.modes.extend(match name {
            "SV_Depth" => &[ExecutionMode::DepthReplacing][..],
            "SV_DepthLessEqual" => &[ExecutionMode::DepthReplacing, ExecutionMode::DepthLess],
            "SV_DepthGreaterEqual" => &[ExecutionMode::DepthReplacing, ExecutionMode::DepthGreater],
            _ => &[],
        });
        let (scalar, count) = texel_components(program, ty);
        let is_float = scalar.is_float() && scalar.bits() == 32;
        let (stored, room) = match form {
            Form::AsDeclared => (ty, count),
            Form::Bool => (TypeId::BOOL, 1),
            Form::Integers(lanes) => {
                (TypeId::vector(if scalar.is_signed() { Scalar::I32 } else { Scalar::U32 }, lanes), lanes.into())
            }
            Form::Floats(lanes) => (TypeId::vector(Scalar::F32, lanes), lanes.into()),
            Form::Array(scalar, length) => (TypeId::scalar(scalar), *variable.length.insert(length)),
            Form::Distances => (TypeId::FLOAT, count),
        };
        let is_factor = matches!(variable.builtin, Some(BuiltIn::TessLevelOuter | BuiltIn::TessLevelInner));
        let first = if is_factor { semantic.index } else { 0 };
        let is_same =
            |other: &StageVariable| other.builtin == variable.builtin && other.is_output == variable.is_output;
        let shared = variable.builtin.and_then(|_| self.signature.variables.iter().position(is_same));
        let problem = match variable.builtin {
            _ if first.saturating_add(count) > room => Some(format!("has room for only {room} components")),
            _ if let Some(other) = shared.filter(|_| variable.is_output && !is_factor && form != Form::Distances)
                && self.signature.variables[other].semantic != variable.semantic =>
            {
                Some(format!("and `{}` are the same output", self.signature.variables[other].semantic))
            }
            Some(BuiltIn::CullPrimitiveEXT | BuiltIn::PrimitiveShadingRateKHR)
                if site.port == Ports::MESH_PRIMITIVE_OUT && !uses_ext_mesh(self.context.options) =>
            {
                Some("needs `SPV_EXT_mesh_shader`; pass `-fspv-target-env=vulkan1.2` or a later one".into())
            }
            Some(BuiltIn::Position) if site.port == Ports::VERTEX_OUT && (count != 4 || !is_float) => {
                Some("must be four 32-bit floats".into())
            }
            Some(BuiltIn::ClipDistance | BuiltIn::CullDistance) if !is_float => Some("must be 32-bit floats".into()),
            Some(BuiltIn::FullyCoveredEXT) if ty != TypeId::UINT => Some("must be a `uint`".into()),
            Some(BuiltIn::BaryCoordKHR) if declared.modifiers.contains(Modifiers::NOINTERPOLATION) => {
                Some("cannot be `nointerpolation`".into())
            }
            Some(BuiltIn::BaryCoordKHR | BuiltIn::BaryCoordNoPerspKHR) if semantic.index > 1 => {
                Some("must have the index 0 or 1".into())
            }
            Some(BuiltIn::BaryCoordKHR | BuiltIn::BaryCoordNoPerspKHR)
                if self.signature.variables.iter().any(|other| other.builtin == variable.builtin) =>
            {
                Some("must differ from the other in being `noperspective`".into())
            }
            _ => None,
        };
        if let Some(problem) = problem {
            self.error(semantic.span, format!("`{}` {problem}", semantic.text));
            return None;
        }
        variable.ty = stored;
        if is_factor {
            let is_inside = variable.builtin == Some(BuiltIn::TessLevelInner);
            self.patches.add_factors(is_inside, first..first + count, semantic.span);
        }
        let node = self.next_node();
        let variables = &mut self.signature.variables;
        let index = shared.unwrap_or(variables.len());
        if shared.is_none() {
            variables.push(variable);
        }
        if form == Form::Distances {
            self.leaves.distances.push(Distances { variable: index, semantic_index: semantic.index, node, count });
        }
        let is_whole = form == Form::AsDeclared
            || variables[index].ty == ty && matches!(form, Form::Floats(_) | Form::Integers(_));
        Some(if is_whole { NodeKind::Whole(index) } else { NodeKind::Scalars { variable: index, first } })
    }

    fn is_in_other_stream(&self, row: &Row, site: Site) -> bool {
        let Some(((builtin, _), stream)) = row.builtin.zip(site.stream) else { return false };
        let mut variables = self.signature.variables.iter();
        variables.any(|other| other.builtin == Some(builtin) && other.stream.is_some_and(|other| other != stream))
    }

    /// Floats without interpolation modifiers of their own take those of the struct around them.
    fn inherit_interpolation(&mut self, variable: &mut StageVariable, scalar: Option<Scalar>, site: Site) {
        let declared = &mut variable.declared;
        let is_plain = !declared.modifiers.intersects(INTERPOLATION_MODIFIERS)
            && scalar.is_some_and(|scalar| scalar.is_float() && scalar != Scalar::F64)
            && matches!(variable.builtin, None | Some(BuiltIn::BaryCoordKHR));
        if site.port != Ports::PIXEL_IN || !is_plain || (site.interpolation - Modifiers::LINEAR).is_empty() {
            return;
        }
        declared.modifiers |= site.interpolation;
        let message = "this member is interpolated as the struct around it says, as HLSL defines";
        let warning = Diagnostic::warning(Code::DxcDifference, declared.span, message);
        self.context.diagnostics.push(warning.note("DXC's SPIR-V takes only the member's own modifiers"));
    }

    fn check_unique(&mut self, variable: &StageVariable, span: Span) {
        let unchecked = Ports::WORKGROUP | Ports::PATCH | Ports::PATCH_IN | Ports::HULL_IN | Ports::GEOMETRY_IN;
        if (unchecked | Ports::MESH_PRIMITIVE_OUT).contains(variable.port) {
            return;
        }
        let (is_output, stream) = (variable.is_output, variable.stream);
        let is_same =
            |used: &&UsedSemantic| (&used.text, used.is_output, used.stream) == (&variable.semantic, is_output, stream);
        if let Some(&UsedSemantic { span: first, .. }) = self.leaves.semantics.iter().find(is_same) {
            let message = format!("the semantic `{}` is used more than once", variable.semantic);
            self.context
                .diagnostics
                .push(Diagnostic::error(Code::InvalidSemantic, span, message).label(first, "first used here"));
        }
        self.leaves.semantics.push(UsedSemantic { text: variable.semantic.clone(), is_output, stream, span });
    }

    fn interpolation(&mut self, variable: &StageVariable, scalar: Option<Scalar>) -> Interpolation {
        let (port, modifiers) = (variable.port, variable.declared.modifiers);
        let mut flags = Interpolation::empty();
        flags.set(Interpolation::PATCH, Ports::PATCH.contains(port) && variable.builtin != Some(BuiltIn::TessCoord));
        flags.set(Interpolation::PER_PRIMITIVE, port == Ports::MESH_PRIMITIVE_OUT);
        if !(Ports::PIXEL_IN | Ports::VERTEX_OUT | Ports::MESH_VERTEX_OUT).contains(port) {
            return flags;
        }
        // Only a pixel shader's input must be flat. DXC leaves arrays and `out` parameters as they are declared.
        let is_exempt = port != Ports::PIXEL_IN
            && (modifiers.contains(Modifiers::OUT) || self.context.program.array_element(variable.ty) != variable.ty);
        if !is_exempt
            && scalar.is_some_and(|scalar| !scalar.is_float() || scalar == Scalar::F64 && port == Ports::PIXEL_IN)
        {
            if modifiers.intersects(SMOOTH) {
                self.error(variable.declared.span, "only floats can be interpolated");
            }
            return flags | Interpolation::FLAT;
        }
        let is_barycentric = variable.builtin == Some(BuiltIn::BaryCoordKHR);
        flags.set(Interpolation::FLAT, modifiers.contains(Modifiers::NOINTERPOLATION));
        flags.set(Interpolation::NO_PERSPECTIVE, modifiers.contains(Modifiers::NOPERSPECTIVE) && !is_barycentric);
        flags.set(Interpolation::CENTROID, modifiers.contains(Modifiers::CENTROID));
        flags.set(Interpolation::SAMPLE, modifiers.contains(Modifiers::SAMPLE));
        flags
    }

    /// Packs the clip distances into one array in the order of their indices, and likewise the cull distances.
    pub fn share_distances(&mut self) {
        self.leaves.distances.compact_sort_by_key(|distances| (distances.variable, distances.semantic_index));
        for &Distances { variable, node, count, .. } in &self.leaves.distances {
            let shared = &mut self.signature.variables[variable];
            let first = shared.length.unwrap_or(0);
            if first > 0 {
                shared.semantic.truncate("SV_ClipDistance".len());
            }
            (shared.length, shared.interpolation) = (Some(first.saturating_add(count)), Interpolation::empty());
            self.signature.nodes[node.0 as usize].kind = NodeKind::Scalars { variable, first };
        }
    }
}
