//! Merges the stages of a pipeline into what `vkCreatePipelineLayout` needs, and finds where they disagree.

use super::{DataShape, DataType, Descriptor, DescriptorKind, EntryPoint, Reflection, SpecializedSize, StageVariable};
use crate::options::Stage;
use crate::sorting::CompactSort;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fmt;

/// Each stage with its `VkShaderStageFlagBits`. A graphics pipeline runs the first seven in this order.
const STAGES: [(Stage, u32); 15] = [
    (Stage::Vertex, 0x1),
    (Stage::Hull, 0x2),
    (Stage::Domain, 0x4),
    (Stage::Geometry, 0x8),
    (Stage::Amplification, 0x40),
    (Stage::Mesh, 0x80),
    (Stage::Pixel, 0x10),
    (Stage::Compute, 0x20),
    (Stage::Node, 0x20),
    (Stage::RayGeneration, 0x100),
    (Stage::AnyHit, 0x200),
    (Stage::ClosestHit, 0x400),
    (Stage::Miss, 0x800),
    (Stage::Intersection, 0x1000),
    (Stage::Callable, 0x2000),
];
const GRAPHICS_STAGES: usize = 7;

/// The descriptor sets and push constants of several stages together.
///
/// ```
/// use hlspv::reflect::PipelineLayout;
/// use hlspv::{Options, Source};
///
/// let text = "cbuffer Scene : register(b2) { float4 tint; }
///     float4 vertex(float4 at : POSITION) : SV_Position { return at * tint.w; }
///     float4 pixel() : SV_Target { return tint; }";
/// let mut modules = Vec::new();
/// for (profile, entry) in [("vs_6_0", "vertex"), ("ps_6_0", "pixel")] {
///     let mut options = Options::from_args(["-T", profile, "-E", entry])?;
///     options.reflection = true;
///     modules.push(hlspv::compile(&Source::new("a.hlsl", text), &options).into_result()?);
/// }
/// let layout = PipelineLayout::merge(modules.iter().filter_map(|module| module.reflection()));
/// assert!(layout.disagreements.is_empty());
/// assert_eq!((layout.sets[0].bindings[0].binding, layout.sets[0].bindings[0].stage_flags), (2, 0x11));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PipelineLayout {
    /// Ordered by number. Vulkan wants an empty layout for each number that is left out.
    pub sets: Vec<SetLayout>,
    /// No stage is in two of them.
    pub push_constant_ranges: Vec<PushConstantRange>,
    /// If there are any, the pipeline is probably wrong. The rest then follows the first stage that has each binding.
    pub disagreements: Vec<Disagreement>,
}

/// What `vkCreateDescriptorSetLayout` needs.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SetLayout {
    /// The number of the set.
    pub set: u32,
    /// Ordered by number.
    pub bindings: Vec<LayoutBinding>,
}

/// A `VkDescriptorSetLayoutBinding`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LayoutBinding {
    /// The number of the binding.
    pub binding: u32,
    /// The name of the first resource there.
    pub name: String,
    /// A texture and a sampler that share a binding make a combined image sampler.
    pub kind: DescriptorKind,
    /// The further kinds of an unbounded array that is seen in several ways, as a descriptor heap is. If there are any,
    /// the binding needs `VK_DESCRIPTOR_TYPE_MUTABLE_EXT`.
    pub other_kinds: Vec<DescriptorKind>,
    /// The most that any stage declares; `None` if that is unbounded.
    pub count: Option<u32>,
    /// If that depends on specialization constants, how. `count` is then the default.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub specialized_count: Option<SpecializedSize>,
    /// The `VkShaderStageFlags` of the stages that have it.
    pub stage_flags: u32,
}

/// A `VkPushConstantRange`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PushConstantRange {
    /// The `VkShaderStageFlags` of the stages that have it.
    pub stage_flags: u32,
    /// In bytes, and a multiple of 4.
    pub offset: u32,
    /// The same.
    pub size: u32,
}

/// Something that two stages see differently. It displays as a sentence.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Disagreement {
    /// What it is about.
    pub kind: DisagreementKind,
    /// Names both stages and the place.
    pub message: String,
}

impl fmt::Display for Disagreement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Disagreement {}

/// What a [`Disagreement`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum DisagreementKind {
    /// One binding has two types of descriptor, or images of two shapes.
    DescriptorType,
    /// One binding has arrays of two lengths.
    DescriptorCount,
    /// One binding has resources of two names. Bindings that the compiler chooses for each stage often collide so.
    DescriptorName,
    /// A buffer or the push constants have a member at two offsets, or with two types.
    Contents,
    /// A stage reads a location that the stage before it does not write.
    UnwrittenInput,
    /// A stage reads a location as another type than was written, or reads more components.
    InputType,
    /// A stage reads a semantic at another location than the stage before it writes that.
    InputLocation,
}

/// A descriptor, and the stages of its module that have it.
#[derive(Clone, Copy)]
struct Claim<'a> {
    descriptor: &'a Descriptor,
    stage: Stage,
    stage_flags: u32,
}

fn flag(stage: Stage) -> u32 {
    STAGES.iter().find(|row| row.0 == stage).map_or(0, |row| row.1)
}

impl PipelineLayout {
    /// Merges every entry point of the `modules`, which may come in any order.
    ///
    /// Inputs are held against outputs where a graphics stage and the one before it each occur once.
    pub fn merge<'a>(modules: impl IntoIterator<Item = &'a Reflection>) -> Self {
        let mut modules = Vec::from_iter(modules);
        modules.compact_sort_by_key(|it| {
            it.entry_points.iter().map(|entry| STAGES.iter().position(|row| row.0 == entry.stage)).min()
        });
        let mut layout = PipelineLayout::default();
        for ((set, _), claims) in claims(&modules) {
            let binding = layout.binding(&claims);
            match layout.sets.last_mut().filter(|last| last.set == set) {
                Some(last) => last.bindings.push(binding),
                None => layout.sets.push(SetLayout { set, bindings: vec![binding] }),
            }
        }
        layout.add_push_constants(&modules);
        let of_stage = |stage| modules.iter().flat_map(|it| &it.entry_points).filter(move |it| it.stage == stage);
        let stages = STAGES[..GRAPHICS_STAGES].iter().map(|&(stage, _)| Vec::from_iter(of_stage(stage)));
        for pair in Vec::from_iter(stages.filter(|entries| !entries.is_empty())).windows(2) {
            if let ([writer], [reader]) = (&pair[0][..], &pair[1][..]) {
                reader.inputs.iter().for_each(|input| layout.check_input(writer, reader.stage, input));
            }
        }
        layout
    }

    fn disagree(&mut self, kind: DisagreementKind, place: &str, sides: [(Stage, String); 2]) {
        let [first, second] = sides.map(|(stage, view)| format!("the {} stage {view}", stage.name()));
        self.disagreements.push(Disagreement { kind, message: format!("{place}: {first}, but {second}") });
    }

    fn binding(&mut self, claims: &[Claim]) -> LayoutBinding {
        use DescriptorKind::{CombinedImageSampler, SampledImage, Sampler};
        let has = |kind| claims.iter().any(|claim| claim.descriptor.kind == kind);
        let is_combined = has(CombinedImageSampler) || has(Sampler) && has(SampledImage);
        let kind_of = |claim: &Claim| match claim.descriptor.kind {
            Sampler | SampledImage if is_combined => CombinedImageSampler,
            kind => kind,
        };
        let first = claims.iter().find(|it| it.descriptor.kind != Sampler || !is_combined).unwrap_or(&claims[0]);
        let Descriptor { binding, ref name, count, .. } = *first.descriptor;
        let (name, kind) = (name.clone(), kind_of(first));
        let specialized_count = claims.iter().find_map(|claim| claim.descriptor.specialized_count.clone());
        let mut merged =
            LayoutBinding { binding, name, kind, other_kinds: Vec::new(), count, specialized_count, stage_flags: 0 };
        for claim in claims {
            merged.stage_flags |= claim.stage_flags;
            merged.count = merged.count.zip(claim.descriptor.count).map(|(a, b)| a.max(b));
            if count.is_none() && claim.descriptor.count.is_none() {
                let is_new = kind_of(claim) != kind && !merged.other_kinds.contains(&kind_of(claim));
                merged.other_kinds.extend(is_new.then(|| kind_of(claim)));
            } else if !(is_combined && claim.descriptor.kind == Sampler && kind == CombinedImageSampler) {
                self.compare(first, claim, kind_of(claim) == kind);
            }
        }
        merged
    }

    fn compare(&mut self, first: &Claim, second: &Claim, has_same_kind: bool) {
        let (a, b) = (first.descriptor, second.descriptor);
        let place = format!("set {}, binding {}", a.set, a.binding);
        let shape = |it: &Descriptor| it.image.map(|image| (image.dimension, image.arrayed, image.multisampled));
        let kind = if !has_same_kind || shape(a).zip(shape(b)).is_some_and(|(a, b)| a != b) {
            DisagreementKind::DescriptorType
        } else if first.stage_flags & second.stage_flags != 0 && a.name != b.name {
            // A stage that has both means them to be one.
            return;
        } else if a.name != b.name {
            DisagreementKind::DescriptorName
        } else if a.count != b.count || a.specialized_count != b.specialized_count {
            DisagreementKind::DescriptorCount
        } else {
            let contents = a.contents.as_ref().zip(b.contents.as_ref());
            return contents
                .into_iter()
                .for_each(|(a, b)| self.compare_contents(&place, (first.stage, a), (second.stage, b)));
        };
        let view = |claim: &Claim| {
            let Descriptor { hlsl_type, name, count, specialized_count, .. } = claim.descriptor;
            let length = match (specialized_count, count) {
                (Some(size), _) => format!("[{}]", size.expression),
                (_, Some(1)) => String::new(),
                (_, Some(count)) => format!("[{count}]"),
                (_, None) => "[]".into(),
            };
            (claim.stage, format!("has `{hlsl_type} {name}{length}`"))
        };
        self.disagree(kind, &place, [view(first), view(second)]);
    }

    fn compare_contents(&mut self, place: &str, first: (Stage, &DataType), second: (Stage, &DataType)) {
        if let Some([a, b]) = difference("", [(0, first.1), (0, second.1)]) {
            self.disagree(DisagreementKind::Contents, place, [(first.0, a), (second.0, b)]);
        }
    }

    fn add_push_constants(&mut self, modules: &[&Reflection]) {
        let (mut blocks, mut by_flag) = (Vec::<(Stage, &DataType)>::new(), BTreeMap::new());
        for (module, block) in modules.iter().filter_map(|it| Some((it, &it.push_constants.as_ref()?.contents))) {
            let DataShape::Struct { members } = &block.shape else { continue };
            let start = members.iter().map(|member| member.offset).min().unwrap_or(0) / 4 * 4;
            let (end, stages) =
                (block.size.saturating_add(3) / 4 * 4, users(module, |entry| entry.uses_push_constants));
            for &stage in stages.iter().filter(|_| start < end) {
                let range = by_flag.entry(flag(stage)).or_insert((start, end));
                *range = (range.0.min(start), range.1.max(end));
            }
            if let Some(&stage) = stages.first() {
                blocks.iter().for_each(|&earlier| self.compare_contents("the push constants", earlier, (stage, block)));
                blocks.push((stage, block));
            }
        }
        for (stage_flags, (offset, end)) in by_flag {
            let size = end - offset;
            match self.push_constant_ranges.iter_mut().find(|it| (it.offset, it.size) == (offset, size)) {
                Some(range) => range.stage_flags |= stage_flags,
                None => self.push_constant_ranges.push(PushConstantRange { stage_flags, offset, size }),
            }
        }
    }

    fn check_input(&mut self, writer: &EntryPoint, stage: Stage, input: &StageVariable) {
        let Some(location) = input.location else { return };
        let is_there =
            |output: &&StageVariable| (output.location, output.component) == (input.location, input.component);
        let is_meant = |output: &&StageVariable| output.location.is_some() && semantic(output) == semantic(input);
        let view = |verb: &str, it: &StageVariable| {
            let component = if it.component > 0 { format!(", component {}", it.component) } else { String::new() };
            format!("{verb} `{} {}` at location {}{component}", it.hlsl_type, it.name, it.location.unwrap_or(location))
        };
        let (there, meant) = (writer.outputs.iter().find(is_there), writer.outputs.iter().find(is_meant));
        let (kind, written) = match (there, meant) {
            (_, Some(meant)) if !there.as_ref().is_some_and(is_meant) => {
                (DisagreementKind::InputLocation, view("writes", meant))
            }
            (None, _) => (DisagreementKind::UnwrittenInput, "writes nothing there".into()),
            (Some(output), _) if fits(output, input) => return,
            (Some(output), _) => (DisagreementKind::InputType, view("writes", output)),
        };
        self.disagree(kind, &input.semantic, [(stage, view("reads", input)), (writer.stage, written)]);
    }
}

/// The stages of a module that use something. If none does, `-fspv-preserve-bindings` has kept it for them all.
fn users(module: &Reflection, uses: impl Fn(&EntryPoint) -> bool) -> Vec<Stage> {
    let is_used = module.entry_points.iter().any(&uses);
    module.entry_points.iter().filter(|entry| !is_used || uses(entry)).map(|entry| entry.stage).collect()
}

fn claims<'a>(modules: &[&'a Reflection]) -> BTreeMap<(u32, u32), Vec<Claim<'a>>> {
    let mut claims = BTreeMap::<_, Vec<_>>::new();
    for module in modules {
        for (index, descriptor) in module.descriptors.iter().enumerate() {
            let stages = users(module, |entry| entry.descriptors.contains(&index));
            let Some(&stage) = stages.first() else { continue };
            let stage_flags = stages.into_iter().fold(0, |flags, stage| flags | flag(stage));
            claims.entry((descriptor.set, descriptor.binding)).or_default().push(Claim {
                descriptor,
                stage,
                stage_flags,
            });
        }
    }
    claims
}

/// As HLSL compares them: without regard to case, and with 0 for a missing index.
fn semantic(variable: &StageVariable) -> (String, u32) {
    let name = variable.semantic.trim_end_matches(|it: char| it.is_ascii_digit());
    (name.to_ascii_uppercase(), variable.semantic[name.len()..].parse().unwrap_or(0))
}

/// An output may have more components than its input, as Vulkan's `maintenance4` allows.
fn fits(output: &StageVariable, input: &StageVariable) -> bool {
    match output.form.zip(input.form) {
        Some((out, read)) => {
            (out.scalar, out.locations) == (read.scalar, read.locations) && out.components >= read.components
        }
        None => output.hlsl_type == input.hlsl_type,
    }
}

/// How each side has the first member that both name but that differs. One may have members that the other lacks.
fn difference(name: &str, sides: [(u32, &DataType); 2]) -> Option<[String; 2]> {
    let [(a_offset, a), (b_offset, b)] = sides;
    match (&a.shape, &b.shape) {
        (DataShape::Struct { members }, DataShape::Struct { members: others }) => members.iter().find_map(|member| {
            let other = others.iter().find(|other| other.name == member.name)?;
            let offsets = [a_offset.saturating_add(member.offset), b_offset.saturating_add(other.offset)];
            difference(&member.name, [(offsets[0], &member.data), (offsets[1], &other.data)])
        }),
        (DataShape::Array { element, stride, .. }, DataShape::Array { element: other, stride: other_stride, .. }) => {
            let apart = |stride| {
                format!(
                    "has the elements of `{}` {stride} bytes apart",
                    if name.is_empty() { &a.hlsl_type } else { name }
                )
            };
            let strides = (stride != other_stride).then(|| [apart(stride), apart(other_stride)]);
            difference(name, [(a_offset, element), (b_offset, other)]).or(strides)
        }
        _ if a_offset == b_offset && a.shape == b.shape => None,
        _ => Some(sides.map(|(offset, data)| {
            let order = if matches!(data.shape, DataShape::Matrix { row_major: true, .. }) { "row_major " } else { "" };
            format!("has `{}` at offset {offset}", format!("{order}{} {name}", data.hlsl_type).trim_end())
        })),
    }
}
