//! The inputs and outputs of an entry point, broken into stage variables. See `spec-notes/stage-variables.md`.

use rspirv::spirv::{BuiltIn, ExecutionMode};

use super::semantic::{self, Form, NAMED_BUILTINS, Ports, Row, SYSTEM_VALUES};
use super::{Context, uses_ext_mesh};
use crate::diagnostic::{Code, Diagnostic};
use crate::limits;
use crate::options::Stage;
use crate::sema::{self, Annotation, AttributeKind, Declared, Function, ObjectKind, Scalar, ScalarClass, Type, TypeId};
use crate::source::Span;
use crate::syntax::ast::Modifiers;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct NodeId(u32);

/// A parameter, a result or a part of one.
#[derive(Clone, Debug)]
pub(crate) struct Node {
    /// For one vertex, where there are many.
    pub ty: TypeId,
    pub kind: NodeKind,
    pub precise: bool,
}

#[derive(Clone, Debug)]
pub(crate) enum NodeKind {
    /// The fields of a struct, or the elements of an array of structs.
    Parts(Vec<NodeId>),
    /// All of the variable with this index.
    Whole(usize),
    /// Scalars of a built-in whose type is not the declared one.
    Scalars { variable: usize, first: u32 },
}

/// A parameter or a result.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Port {
    pub node: NodeId,
    /// How many vertices or primitives it is an array of, if any.
    pub vertices: Option<u32>,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(crate) struct Interpolation: u8 {
        const FLAT = 1;
        const NO_PERSPECTIVE = 1 << 1;
        const CENTROID = 1 << 2;
        const SAMPLE = 1 << 3;
        const PATCH = 1 << 4;
        const PER_PRIMITIVE = 1 << 5;
    }
}

#[derive(Clone, Debug)]
pub(crate) struct StageVariable {
    pub declared: Declared,
    /// With its index.
    pub semantic: String,
    pub is_output: bool,
    pub builtin: Option<BuiltIn>,
    /// The type for one vertex. `length` makes it an array of that, and `vertices` an array again.
    pub ty: TypeId,
    pub length: Option<u32>,
    pub vertices: Option<u32>,
    pub location: Option<u32>,
    pub component: Option<u32>,
    /// For dual-source blending.
    pub index: Option<u32>,
    pub interpolation: Interpolation,
    pub(super) port: Ports,
    /// The number of an `SV_Target`.
    pub(super) target: Option<u32>,
}

/// The ports of one function. Uniform parameters, payloads and `void` have none.
#[derive(Clone, Debug, Default)]
pub(crate) struct FunctionPorts {
    pub inputs: Vec<Option<Port>>,
    pub outputs: Vec<Option<Port>>,
    pub result: Option<Port>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Signature {
    pub variables: Vec<StageVariable>,
    nodes: Vec<Node>,
    pub main: FunctionPorts,
    pub patch_constants: FunctionPorts,
    /// The execution modes that the semantics call for.
    pub modes: Vec<ExecutionMode>,
}

impl Signature {
    /// Ray tracing stages have no stage variables, and get an empty signature.
    pub fn new(context: &mut Context, function: &Function, stage: Stage) -> Self {
        let program = context.program;
        let mut builder =
            Builder { context, stage, signature: Self::default(), distances: Vec::new(), seen: Vec::new() };
        let (input, output) = match stage {
            Stage::Vertex => (Ports::VERTEX_IN, Ports::VERTEX_OUT),
            Stage::Hull => (Ports::HULL_IN, Ports::HULL_POINT_OUT),
            Stage::Domain => (Ports::DOMAIN_IN, Ports::DOMAIN_OUT),
            Stage::Geometry => (Ports::GEOMETRY_IN, Ports::NOWHERE_OUT),
            Stage::Pixel => (Ports::PIXEL_IN, Ports::PIXEL_OUT),
            Stage::Compute | Stage::Node => (Ports::COMPUTE_IN, Ports::NOWHERE_OUT),
            Stage::Amplification => (Ports::TASK_IN, Ports::NOWHERE_OUT),
            Stage::Mesh => (Ports::MESH_IN, Ports::NOWHERE_OUT),
            _ => return Self::default(),
        };
        let points = program.attribute(function.declared.attributes, AttributeKind::OutputControlPoints);
        let points = points.and_then(|points| program.integer(points, 0)).filter(|_| stage == Stage::Hull);
        builder.signature.main = builder.function(function, input, output, points);
        if let Some(id) = function.patch_constant_function.filter(|_| stage == Stage::Hull) {
            builder.signature.patch_constants = builder.function(&program[id], Ports::PATCH_IN, Ports::PATCH_OUT, None);
        }
        let is_point_id = |variable: &StageVariable| variable.builtin == Some(BuiltIn::InvocationId);
        if stage == Stage::Hull && !builder.signature.variables.iter().any(is_point_id) {
            builder.error(function.declared.span, "a hull shader needs an input with `SV_OutputControlPointID`");
        }
        builder.share_distances();
        let mut signature = builder.signature;
        for is_output in [false, true] {
            context.assign_locations(&mut signature.variables, is_output, stage);
        }
        signature
    }

    pub fn node(&self, id: NodeId) -> &Node {
        &self.nodes[id.0 as usize]
    }

    pub fn part(&self, id: NodeId, index: u32) -> Option<NodeId> {
        if let NodeKind::Parts(parts) = &self.node(id).kind { parts.get(index as usize).copied() } else { None }
    }

    pub fn has_parts(&self, id: NodeId) -> bool {
        matches!(self.node(id).kind, NodeKind::Parts(_))
    }
}

/// A semantic, whose index counts up over the parts of the struct that has it.
#[derive(Clone, Copy)]
struct Semantic<'a> {
    text: &'a str,
    name: &'a str,
    index: u32,
    span: Span,
}

#[derive(Clone, Copy)]
struct Site {
    port: Ports,
    vertices: Option<u32>,
}

struct Builder<'a, 'b, 'd> {
    context: &'b mut Context<'a, 'd>,
    stage: Stage,
    signature: Signature,
    /// The clip and cull distances: each one's variable, semantic index, node and number of scalars.
    distances: Vec<(usize, u32, NodeId, u32)>,
    /// The semantics so far, with whether each is an output's.
    seen: Vec<(String, bool, Span)>,
}

impl<'a> Builder<'a, '_, '_> {
    fn error(&mut self, span: Span, message: impl Into<String>) {
        self.context.diagnostics.error(Code::InvalidSemantic, span, message);
    }

    /// Locations follow this order: inputs, the result, and then the other outputs.
    fn function(&mut self, function: &Function, input: Ports, output: Ports, points: Option<u32>) -> FunctionPorts {
        let program = self.context.program;
        let parameters = || program[function.parameters].iter().map(|&id| &program[id].declared);
        let inputs = parameters().map(|declared| self.input(declared, input)).collect();
        let declared = &function.declared;
        let result = (declared.ty != TypeId::VOID).then(|| self.port(declared, declared.ty, output, points));
        let outputs = parameters().map(|declared| self.output(declared, output, points)).collect();
        FunctionPorts { inputs, outputs, result }
    }

    fn input(&mut self, declared: &Declared, port: Ports) -> Option<Port> {
        let modifiers = declared.modifiers;
        if !modifiers.contains(Modifiers::IN) || modifiers.contains(Modifiers::PAYLOAD) {
            return None;
        }
        let (ty, port, vertices) = match self.context.program.ty(declared.ty) {
            Type::Object(patch) => {
                let points = match (patch.kind, port) {
                    (ObjectKind::Node(_), _) if self.stage == Stage::Node => return None,
                    (ObjectKind::Stream(_), _) | (ObjectKind::OutputPatch, Ports::PATCH_IN) => return None,
                    (ObjectKind::InputPatch, Ports::PATCH_IN) if self.has_input_patch() => return None,
                    (ObjectKind::InputPatch, Ports::HULL_IN | Ports::PATCH_IN) => Ports::HULL_POINT_IN,
                    (ObjectKind::InputPatch, Ports::GEOMETRY_IN) => Ports::GEOMETRY_VERTEX_IN,
                    (ObjectKind::OutputPatch, Ports::DOMAIN_IN) => Ports::DOMAIN_POINT_IN,
                    _ => {
                        self.error(declared.span, format!("a {} shader cannot take this type", self.stage.name()));
                        return None;
                    }
                };
                (patch.element, points, Some(patch.value))
            }
            Type::Array(vertex, count)
                if port == Ports::GEOMETRY_IN && super::modes::input_primitive(modifiers).is_some() =>
            {
                (vertex, Ports::GEOMETRY_VERTEX_IN, Some(count))
            }
            _ => (declared.ty, port, None),
        };
        Some(self.port(declared, ty, port, vertices))
    }

    fn has_input_patch(&self) -> bool {
        self.signature.main.inputs.iter().flatten().any(|port| port.vertices.is_some())
    }

    fn output(&mut self, declared: &Declared, port: Ports, points: Option<u32>) -> Option<Port> {
        let modifiers = declared.modifiers;
        match self.context.program.ty(declared.ty) {
            _ if !modifiers.contains(Modifiers::OUT) => None,
            Type::Object(stream) if matches!(stream.kind, ObjectKind::Stream(_)) && self.stage == Stage::Geometry => {
                Some(self.port(declared, stream.element, Ports::GEOMETRY_OUT, None))
            }
            Type::Array(element, count) if self.stage == Stage::Mesh && modifiers.contains(Modifiers::INDICES) => {
                Some(self.indices(declared, element, count))
            }
            Type::Array(element, count) if self.stage == Stage::Mesh && modifiers.contains(Modifiers::VERTICES) => {
                Some(self.port(declared, element, Ports::MESH_VERTEX_OUT, Some(count)))
            }
            Type::Array(element, count) if self.stage == Stage::Mesh && modifiers.contains(Modifiers::PRIMITIVES) => {
                Some(self.port(declared, element, Ports::MESH_PRIMITIVE_OUT, Some(count)))
            }
            _ => Some(self.port(declared, declared.ty, port, points)),
        }
    }

    fn indices(&mut self, declared: &Declared, ty: TypeId, count: u32) -> Port {
        let corners = ty.numeric().map_or(1, |(_, shape)| shape.components());
        let mut variable =
            self.variable(declared, ty, String::new(), Site { port: Ports::NOWHERE_OUT, vertices: Some(count) });
        let mut kind = NodeKind::Whole(self.signature.variables.len());
        variable.builtin = Some(match corners {
            _ if !uses_ext_mesh(self.context.options) => {
                (variable.ty, variable.length, variable.vertices) =
                    (TypeId::UINT, Some(count.saturating_mul(corners)), None);
                kind = NodeKind::Scalars { variable: self.signature.variables.len(), first: 0 };
                BuiltIn::PrimitiveIndicesNV
            }
            1 => BuiltIn::PrimitivePointIndicesEXT,
            2 => BuiltIn::PrimitiveLineIndicesEXT,
            _ => BuiltIn::PrimitiveTriangleIndicesEXT,
        });
        self.signature.variables.push(variable);
        Port { node: self.add_node(declared, ty, kind), vertices: Some(count) }
    }

    fn port(&mut self, declared: &Declared, ty: TypeId, port: Ports, vertices: Option<u32>) -> Port {
        Port { node: self.node(declared, ty, Site { port, vertices }, &mut None), vertices }
    }

    fn add_node(&mut self, declared: &Declared, ty: TypeId, kind: NodeKind) -> NodeId {
        self.signature.nodes.push(Node { ty, kind, precise: declared.modifiers.contains(Modifiers::PRECISE) });
        NodeId(self.signature.nodes.len() as u32 - 1)
    }

    fn node(&mut self, declared: &Declared, ty: TypeId, site: Site, outer: &mut Option<Semantic<'a>>) -> NodeId {
        let (program, interner) = (self.context.program, self.context.interner);
        let mut own = program[declared.annotations].iter().find_map(|annotation| match *annotation {
            Annotation::Semantic { name, span } => {
                let text = interner.resolve(name);
                let (name, index) = semantic::split(text);
                Some(Semantic { text, name, index, span })
            }
            _ => None,
        });
        let semantic = if outer.is_some() { outer } else { &mut own };
        let room = limits::STAGE_VARIABLES.saturating_sub(self.signature.nodes.len());
        let kind = match (program.ty(ty), semantic.as_mut()) {
            _ if room == 0 => {
                let message =
                    format!("the entry point is past the limit of {} inputs and outputs", limits::STAGE_VARIABLES);
                self.context.diagnostics.error(Code::LimitExceeded, declared.span, message);
                None
            }
            (Type::Struct(id), _) => {
                let fields = program[id].fields.iter().map(|field| &field.declared);
                Some(NodeKind::Parts(fields.map(|field| self.node(field, field.ty, site, semantic)).collect()))
            }
            (Type::Array(element, count), _) if matches!(program.ty(program.array_element(ty)), Type::Struct(_)) => {
                let elements = (0..count).take(room + 1);
                Some(NodeKind::Parts(elements.map(|_| self.node(declared, element, site, semantic)).collect()))
            }
            (_, Some(semantic)) => {
                semantic.index = semantic.index.wrapping_add(1);
                self.leaf(declared, ty, site, Semantic { index: semantic.index.wrapping_sub(1), ..*semantic })
            }
            (_, None) => {
                let sort = if Ports::OUTPUTS.contains(site.port) { "output" } else { "input" };
                self.error(declared.span, format!("the {sort} `{}` needs a semantic", interner.resolve(declared.name)));
                None
            }
        };
        self.add_node(declared, ty, kind.unwrap_or(NodeKind::Parts(Vec::new())))
    }

    fn variable(&self, declared: &Declared, ty: TypeId, semantic: String, site: Site) -> StageVariable {
        StageVariable {
            declared: *declared,
            semantic,
            is_output: Ports::OUTPUTS.contains(site.port),
            builtin: None,
            ty,
            length: None,
            vertices: site.vertices,
            location: None,
            component: None,
            index: None,
            interpolation: Interpolation::empty(),
            port: site.port,
            target: None,
        }
    }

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

    fn leaf(&mut self, declared: &Declared, ty: TypeId, site: Site, semantic: Semantic) -> Option<NodeKind> {
        let program = self.context.program;
        let row = self.row(declared, site.port, semantic)?;
        let text =
            if semantic.index == 0 { semantic.text.into() } else { format!("{}{}", semantic.name, semantic.index) };
        let mut variable = self.variable(declared, ty, text, site);
        let element = program.underlying(program.array_element(ty));
        if element.numeric().is_none() && !matches!(program.ty(element), Type::Spirv(_)) {
            self.error(declared.span, "a stage input or output must be made of numbers");
            return None;
        }
        let name = row.map_or("", |row| row.name);
        variable.target = (name == "SV_Target").then_some(semantic.index);
        variable.builtin = row.and_then(|row| row.builtin).map(|(builtin, _)| builtin);
        let form = row.and_then(|row| row.builtin).map_or(Form::AsDeclared, |(_, form)| form);
        if form != Form::Distances {
            self.check_unique(&variable, semantic.span);
        }
        variable.interpolation = self.interpolation(&variable, element.component());
        if variable.builtin == Some(BuiltIn::BaryCoordKHR) && declared.modifiers.contains(Modifiers::NOPERSPECTIVE) {
            variable.builtin = Some(BuiltIn::BaryCoordNoPerspKHR);
        }
        self.signature.modes.extend(match name {
            "SV_Depth" => &[ExecutionMode::DepthReplacing][..],
            "SV_DepthLessEqual" => &[ExecutionMode::DepthReplacing, ExecutionMode::DepthLess],
            "SV_DepthGreaterEqual" => &[ExecutionMode::DepthReplacing, ExecutionMode::DepthGreater],
            _ => &[],
        });
        let (scalar, count) = super::texel_components(program, ty);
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
        let problem = match variable.builtin {
            _ if count > room => Some(format!("has room for only {room} components")),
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
        let variables = &mut self.signature.variables;
        let is_same =
            |other: &StageVariable| other.builtin == variable.builtin && other.is_output == variable.is_output;
        let shared = variable.builtin.and_then(|_| variables.iter().position(is_same));
        let index = shared.unwrap_or(variables.len());
        if shared.is_none() {
            variables.push(variable);
        }
        if form == Form::Distances {
            self.distances.push((index, semantic.index, NodeId(self.signature.nodes.len() as u32), count));
        }
        let is_whole = form == Form::AsDeclared
            || variables[index].ty == ty && matches!(form, Form::Floats(_) | Form::Integers(_));
        Some(if is_whole { NodeKind::Whole(index) } else { NodeKind::Scalars { variable: index, first: 0 } })
    }

    fn check_unique(&mut self, variable: &StageVariable, span: Span) {
        let unchecked = Ports::WORKGROUP | Ports::PATCH | Ports::PATCH_IN | Ports::HULL_IN | Ports::GEOMETRY_IN;
        if (unchecked | Ports::MESH_PRIMITIVE_OUT).contains(variable.port) {
            return;
        }
        let is_same = |(text, is_output, _): &&(String, bool, Span)| {
            (text, *is_output) == (&variable.semantic, variable.is_output)
        };
        if let Some(&(_, _, first)) = self.seen.iter().find(is_same) {
            let message = format!("the semantic `{}` is used more than once", variable.semantic);
            self.context
                .diagnostics
                .push(Diagnostic::error(Code::InvalidSemantic, span, message).label(first, "first used here"));
        }
        self.seen.push((variable.semantic.clone(), variable.is_output, span));
    }

    fn interpolation(&mut self, variable: &StageVariable, scalar: Option<Scalar>) -> Interpolation {
        let (port, modifiers) = (variable.port, variable.declared.modifiers);
        let mut flags = Interpolation::empty();
        flags.set(Interpolation::PATCH, Ports::PATCH.contains(port) && variable.builtin != Some(BuiltIn::TessCoord));
        flags.set(Interpolation::PER_PRIMITIVE, port == Ports::MESH_PRIMITIVE_OUT);
        if !(Ports::PIXEL_IN | Ports::VERTEX_OUT | Ports::MESH_VERTEX_OUT).contains(port) {
            return flags;
        }
        let smooth = Modifiers::LINEAR | Modifiers::CENTROID | Modifiers::NOPERSPECTIVE | Modifiers::SAMPLE;
        // Only a pixel shader's input must be flat. DXC leaves arrays and `out` parameters as they are declared.
        let is_exempt = port != Ports::PIXEL_IN
            && (modifiers.contains(Modifiers::OUT) || self.context.program.array_element(variable.ty) != variable.ty);
        if !is_exempt
            && scalar.is_some_and(|scalar| !scalar.is_float() || scalar == Scalar::F64 && port == Ports::PIXEL_IN)
        {
            if modifiers.intersects(smooth) {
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
    fn share_distances(&mut self) {
        self.distances.sort_by_key(|&(variable, index, ..)| (variable, index));
        for &(variable, _, node, count) in &self.distances {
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
