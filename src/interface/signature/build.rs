//! Walks an entry point's parameters and result, down to the parts that have a semantic.

use rspirv::spirv::{BuiltIn, ExecutionMode};

use super::leaf::{INTERPOLATION_MODIFIERS, Leaves};
use super::patch::Patches;
use super::{FunctionPorts, Interpolation, Node, NodeId, NodeKind, Port, Signature, StageVariable};
use crate::diagnostic::Code;
use crate::interface::semantic::{self, Ports};
use crate::interface::{Context, modes, uses_ext_mesh};
use crate::limits;
use crate::options::Stage;
use crate::sema::{Annotation, AttributeKind, Declared, Function, ObjectKind, Type, TypeId};
use crate::source::Span;
use crate::syntax::ast::Modifiers;

const SPECIALIZED_LENGTH: &str = "a specialization constant cannot be the length of a stage input or output";

impl Signature {
    /// Ray tracing stages have no stage variables, and get an empty signature.
    pub fn new(context: &mut Context, function: &Function, stage: Stage) -> Self {
        let program = context.program;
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
        let streams = program[function.parameters].iter().filter(|&&id| {
            matches!(program.ty(program[id].declared.ty), Type::Object(it) if matches!(it.kind, ObjectKind::Stream(_)))
        });
        let next_stream = (streams.count() > 1).then_some(0);
        let (signature, leaves, patches) = Default::default();
        let mut builder = Builder { context, stage, signature, leaves, patches, next_stream };
        let points = program.attribute(function.declared.attributes, AttributeKind::OutputControlPoints);
        let points = points.and_then(|points| program.integer(points, 0)).filter(|_| stage == Stage::Hull);
        builder.signature.main = builder.function(function, input, output, points);
        if let Some(id) = function.patch_constant_function.filter(|_| stage == Stage::Hull) {
            builder.signature.patch_constants = builder.function(&program[id], Ports::PATCH_IN, Ports::PATCH_OUT, None);
        }
        let is_bounded = |mode: &ExecutionMode| matches!(mode, ExecutionMode::DepthLess | ExecutionMode::DepthGreater);
        if let Some(attribute) = program.attribute(function.declared.attributes, AttributeKind::DepthUnchanged)
            && builder.signature.modes.iter().any(is_bounded)
        {
            builder.error(attribute.span, "`vk::depth_unchanged` goes with `SV_Depth`, not with a bounded depth");
        }
        builder.check_factors(function);
        builder.share_distances();
        let mut signature = builder.signature;
        for is_output in [false, true] {
            context.assign_locations(&mut signature.variables, is_output, stage);
        }
        signature
    }
}

/// A semantic, whose index counts up over the parts of the struct that has it.
#[derive(Clone, Copy)]
pub(super) struct Semantic<'a> {
    pub text: &'a str,
    pub name: &'a str,
    pub index: u32,
    pub span: Span,
}

/// What a value takes from the parameter and the structs that it is a part of.
#[derive(Clone, Copy)]
pub(super) struct Site {
    pub port: Ports,
    pub vertices: Option<u32>,
    pub stream: Option<u32>,
    /// The nearest interpolation modifiers around it.
    pub interpolation: Modifiers,
    /// Whether it names control points that have their variables already.
    pub is_second_view: bool,
}

impl Site {
    pub fn new(port: Ports, vertices: Option<u32>) -> Self {
        Self { port, vertices, stream: None, interpolation: Modifiers::empty(), is_second_view: false }
    }
}

pub(super) struct Builder<'a, 'b, 'd> {
    pub context: &'b mut Context<'a, 'd>,
    pub stage: Stage,
    pub signature: Signature,
    pub leaves: Leaves,
    pub patches: Patches<'a>,
    /// `None` unless there are several.
    next_stream: Option<u32>,
}

impl<'a> Builder<'a, '_, '_> {
    pub fn error(&mut self, span: Span, message: impl Into<String>) {
        self.context.diagnostics.error(Code::InvalidSemantic, span, message);
    }

    /// Locations follow this order: inputs, the result, and then the other outputs.
    fn function(&mut self, function: &Function, input: Ports, output: Ports, points: Option<u32>) -> FunctionPorts {
        let program = self.context.program;
        let parameters = || program[function.parameters].iter().map(|&id| &program[id].declared);
        let inputs = parameters().map(|declared| self.input(declared, input)).collect();
        let declared = &function.declared;
        let result = (declared.ty != TypeId::VOID).then(|| self.port(declared, declared.ty, Site::new(output, points)));
        let outputs = parameters().map(|declared| self.output(declared, output, points)).collect();
        FunctionPorts { inputs, outputs, result }
    }

    fn input(&mut self, declared: &Declared, port: Ports) -> Option<Port> {
        let modifiers = declared.modifiers;
        if !modifiers.contains(Modifiers::IN) || modifiers.contains(Modifiers::PAYLOAD) {
            return None;
        }
        let (ty, port, vertices) = match self.context.program.ty(declared.ty) {
            Type::SpecializedArray(..) => {
                self.error(declared.span, SPECIALIZED_LENGTH);
                return None;
            }
            Type::Object(patch) => {
                let points = match (patch.kind, port) {
                    (ObjectKind::Node(_), _) if self.stage == Stage::Node => return None,
                    (ObjectKind::Stream(_), Ports::GEOMETRY_IN) => return None,
                    (ObjectKind::OutputPatch, Ports::PATCH_IN) => {
                        return self.control_points(declared, patch, Ports::HULL_POINT_OUT);
                    }
                    (ObjectKind::InputPatch, Ports::HULL_IN | Ports::PATCH_IN) => {
                        return self.control_points(declared, patch, Ports::HULL_POINT_IN);
                    }
                    (ObjectKind::InputPatch, Ports::GEOMETRY_IN) => Ports::GEOMETRY_VERTEX_IN,
                    (ObjectKind::OutputPatch, Ports::DOMAIN_IN) => Ports::DOMAIN_POINT_IN,
                    _ => {
                        self.error(declared.span, format!("a {} shader cannot take this type", self.stage.name()));
                        return None;
                    }
                };
                (patch.element, points, Some(patch.value))
            }
            Type::Array(vertex, count) if port == Ports::GEOMETRY_IN && modes::input_primitive(modifiers).is_some() => {
                (vertex, Ports::GEOMETRY_VERTEX_IN, Some(count))
            }
            _ => (declared.ty, port, None),
        };
        Some(self.port(declared, ty, Site::new(port, vertices)))
    }

    fn output(&mut self, declared: &Declared, port: Ports, points: Option<u32>) -> Option<Port> {
        let modifiers = declared.modifiers;
        match self.context.program.ty(declared.ty) {
            _ if !modifiers.contains(Modifiers::OUT) => None,
            Type::Object(stream) if matches!(stream.kind, ObjectKind::Stream(_)) && self.stage == Stage::Geometry => {
                let site = Site { stream: self.next_stream, ..Site::new(Ports::GEOMETRY_OUT, None) };
                self.next_stream = site.stream.map(|stream| stream + 1);
                Some(self.port(declared, stream.element, site))
            }
            Type::Array(element, count) if self.stage == Stage::Mesh && modifiers.contains(Modifiers::INDICES) => {
                Some(self.indices(declared, element, count))
            }
            Type::Array(element, count) if self.stage == Stage::Mesh && modifiers.contains(Modifiers::VERTICES) => {
                Some(self.port(declared, element, Site::new(Ports::MESH_VERTEX_OUT, Some(count))))
            }
            Type::Array(element, count) if self.stage == Stage::Mesh && modifiers.contains(Modifiers::PRIMITIVES) => {
                Some(self.port(declared, element, Site::new(Ports::MESH_PRIMITIVE_OUT, Some(count))))
            }
            _ => Some(self.port(declared, declared.ty, Site::new(port, points))),
        }
    }

    fn indices(&mut self, declared: &Declared, ty: TypeId, count: u32) -> Port {
        let corners = ty.numeric().map_or(1, |(_, shape)| shape.components());
        let mut variable = self.variable(declared, ty, String::new(), Site::new(Ports::NOWHERE_OUT, Some(count)));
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
        Port { node: self.add_node(declared, ty, kind), vertices: Some(count), stream: None }
    }

    pub fn port(&mut self, declared: &Declared, ty: TypeId, site: Site) -> Port {
        let port =
            Port { node: self.node(declared, ty, site, &mut None), vertices: site.vertices, stream: site.stream };
        self.patches.add_port(site, port, declared.span);
        port
    }

    /// The id that the node in hand will get, if it has no parts.
    pub fn next_node(&self) -> NodeId {
        NodeId(self.signature.nodes.len() as u32)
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
            _ if !program.has_fixed_lengths(ty) => {
                self.error(declared.span, SPECIALIZED_LENGTH);
                None
            }
            (Type::Struct(id), _) => {
                if let Some(attribute) = program.attribute(declared.attributes, AttributeKind::Location) {
                    let message = "`vk::location` has no effect on a struct; give one to each member";
                    self.context.diagnostics.warning(Code::IgnoredAttribute, attribute.span, message);
                }
                let own = declared.modifiers & INTERPOLATION_MODIFIERS;
                let site = if own.is_empty() { site } else { Site { interpolation: own, ..site } };
                let fields = program[id].fields.iter().map(|field| &field.declared);
                Some(NodeKind::Parts(fields.map(|field| self.node(field, field.ty, site, semantic)).collect()))
            }
            (Type::Array(element, count), _) if matches!(program.ty(program.array_element(ty)), Type::Struct(_)) => {
                let elements = (0..count).take(room + 1);
                Some(NodeKind::Parts(elements.map(|_| self.node(declared, element, site, semantic)).collect()))
            }
            (_, Some(semantic)) => {
                let own = *semantic;
                semantic.index = own.index.wrapping_add(1);
                if !site.is_second_view {
                    self.patches.add_part(site, own, self.next_node());
                    self.leaf(declared, ty, site, own)
                } else if let Some(known) = self.known_part(ty, site, own) {
                    return known;
                } else {
                    None
                }
            }
            (_, None) => {
                let sort = if Ports::OUTPUTS.contains(site.port) { "output" } else { "input" };
                self.error(declared.span, format!("the {sort} `{}` needs a semantic", interner.resolve(declared.name)));
                None
            }
        };
        self.add_node(declared, ty, kind.unwrap_or(NodeKind::Parts(Vec::new())))
    }

    pub fn variable(&self, declared: &Declared, ty: TypeId, semantic: String, site: Site) -> StageVariable {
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
            stream: site.stream,
            port: site.port,
            target: None,
        }
    }
}
