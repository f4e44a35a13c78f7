//! Joins what lowering recorded with what is left of the module after the optimizer.

use super::data::{Describer, scalar_type};
use super::usage::Usage;
use super::*;
use crate::diagnostic::Code;
use crate::interface::{self, Context, EntryOrigin, Origin, Origins, Rules, Uses};
use crate::ir::{self, ConstantKind, GlobalId, Module, StorageClass, TypeKind, Value, spv};
use crate::limits;
use crate::sema::{ObjectKind, Type, TypeId};
use crate::sorting::CompactSort;
use crate::source::Span;

const LOCATION_BITS: u32 = 128;
const DIMENSIONS: [(spv::Dim, ImageDimension); 6] = [
    (spv::Dim::Dim1D, ImageDimension::D1),
    (spv::Dim::Dim2D, ImageDimension::D2),
    (spv::Dim::Dim3D, ImageDimension::D3),
    (spv::Dim::DimCube, ImageDimension::Cube),
    (spv::Dim::DimBuffer, ImageDimension::Buffer),
    (spv::Dim::DimSubpassData, ImageDimension::Subpass),
];

/// All but what [`Reflection::finish`] takes from the finished module.
pub(crate) fn describe(context: Context, module: &Module, origins: &Origins) -> Reflection {
    let mut describer = Describer::new(context.program, context.interner, context.options);
    let roots =
        (0..).map(ir::FunctionId).zip(&module.functions).filter(|(_, it)| it.entry.is_some() || it.linkage.is_some());
    let uses: Vec<(ir::FunctionId, Uses)> = roots.map(|(id, _)| (id, Uses::of(module, id))).collect();
    let usages: Vec<Usage> = uses.iter().map(|&(id, _)| Usage::of(module, id)).collect();
    let is_used = |value: Value| uses.iter().any(|(_, uses)| uses.contains(value));

    let (mut descriptors, mut push_constants, mut shader_records) = (Vec::new(), None, Vec::new());
    let mut first_past_limit = None;
    for (id, origin) in origins.variables.iter().filter(|(id, _)| module.globals[*id].keep || is_used((*id).into())) {
        let global = &module.globals[*id];
        let name = global.name.map_or("", |name| &module.strings[name]).to_owned();
        let (hlsl_type, contents) = contents(&context, &mut describer, origin, global.storage, &name);
        first_past_limit = first_past_limit.or(describer.is_past_limit().then_some(global.span));
        match (global.storage, contents) {
            (StorageClass::PushConstant, _) if push_constants.is_some() => {
                let message = "reflection describes one push constant block, so compile each entry point on its own";
                context.diagnostics.error(Code::Unsupported, global.span, message);
            }
            (StorageClass::PushConstant, Some(contents)) => push_constants = Some((*id, Block { name, contents })),
            (StorageClass::ShaderRecordBufferKHR, Some(contents)) => {
                shader_records.push((*id, Block { name, contents }))
            }
            (_, contents) => {
                let is_compared = usages.iter().any(|usage| usage.compared.contains(id));
                let Some(mut described) = descriptor(module, origins, *id, name, hlsl_type, contents, is_compared)
                else {
                    continue;
                };
                if let TypeKind::Array { length, .. } = module.kind(global.ty)
                    && let Some(&size) = origins.sizes.get(length)
                {
                    let size = describer.size(size);
                    (described.count, described.specialized_count) = (Some(size.default), Some(size));
                }
                descriptors.push((*id, described));
            }
        }
    }
    descriptors.compact_sort_by_key(|(_, descriptor)| (descriptor.set, descriptor.binding));
    let pointees = describer.pointees();
    if let Some(span) = first_past_limit.or(describer.is_past_limit().then_some(Span::NONE)) {
        let message = format!("the buffers are past the limit of {} members for reflection", limits::REFLECTED_MEMBERS);
        context.diagnostics.error(Code::LimitExceeded, span, message);
    }

    let entry_points = origins.entry_points.iter().filter_map(|EntryOrigin { wrapper: function, stage, variables }| {
        let (entry, root) =
            (module.functions[*function].entry.as_ref()?, uses.iter().position(|(id, _)| id == function)?);
        let ((_, uses), usage) = (&uses[root], &usages[root]);
        let buffers = descriptors
            .iter()
            .zip(0..)
            .filter_map(|((id, it), index)| Some((id, &it.name, it.contents.as_ref()?, Some(index))));
        let blocks = push_constants.iter().chain(&shader_records).map(|(id, it)| (id, &it.name, &it.contents, None));
        let used_members = buffers.chain(blocks).filter_map(|(&id, block, contents, descriptor)| {
            let members = Some(usage.members(id, contents)).filter(|members| !members.is_empty())?;
            Some(UsedMembers { block: block.clone(), descriptor, members })
        });
        let is_used = |id: &GlobalId| uses.contains((*id).into());
        let [inputs, outputs] = [false, true].map(|is_output| {
            let kept = variables.iter().filter(|(id, variable)| variable.is_output == is_output && is_used(id));
            kept.map(|(id, variable)| stage_variable(&context, module, *id, variable)).collect()
        });
        Some(EntryPoint {
            name: module.strings[entry.name].to_string(),
            stage: *stage,
            workgroup_size: entry.workgroup_size.map(|size| size.map(|count| module.as_u32(count))),
            specialized_workgroup_size: entry
                .workgroup_size
                .map(|size| size.map(|count| origins.sizes.get(&count).map(|&id| describer.size(id))))
                .filter(|sizes| sizes.iter().any(Option::is_some)),
            uses_push_constants: origins
                .variables
                .iter()
                .any(|(id, _)| module.globals[*id].storage == StorageClass::PushConstant && is_used(id)),
            used_members: used_members.collect(),
            inputs,
            outputs,
            descriptors: (0..descriptors.len()).filter(|&index| is_used(&descriptors[index].0)).collect(),
        })
    });
    let entry_points = entry_points.collect();

    let mut specialization_constants = Vec::new();
    for constant in &module.constants {
        if let ConstantKind::Spec { id, default, name, .. } = constant.kind
            && let Some((kind, bits)) = module.scalar_kind(constant.ty)
        {
            let name = name.map_or("", |name| &module.strings[name]).into();
            specialization_constants.push(SpecializationConstant {
                name,
                id,
                scalar: scalar_type(kind, bits),
                default_bits: default,
            });
        }
    }
    specialization_constants.compact_sort_by_key(|constant| constant.id);
    Reflection {
        version: 1,
        entry_points,
        descriptors: descriptors.into_iter().map(|(_, descriptor)| descriptor).collect(),
        push_constants: push_constants.map(|(_, block)| block),
        shader_records: shader_records.into_iter().map(|(_, block)| block).collect(),
        specialization_constants,
        pointees,
        capabilities: Vec::new(),
        extensions: Vec::new(),
        requirements: Vec::new(),
    }
}

/// The HLSL type of a variable, and the data that it holds.
fn contents(
    context: &Context,
    describer: &mut Describer,
    origin: &Origin,
    storage: StorageClass,
    name: &str,
) -> (String, Option<DataType>) {
    let program = context.program;
    let spell = |ty| interface::type_name(program, context.interner, ty);
    match *origin {
        Origin::Counter => ("counter".into(), Some(describer.data(TypeId::INT, interface::Layout::PLAIN))),
        Origin::Data(ty, layout) => (spell(ty), layout.rule.has_offsets().then(|| describer.data(ty, layout))),
        Origin::Block { ref fields, layout, is_globals } => {
            let laid_out = describer.layouts.of_fields(fields, layout.rule, is_globals);
            let shape = describer.members(fields, &laid_out, layout.rule);
            let keyword = if storage == StorageClass::StorageBuffer { "tbuffer" } else { "cbuffer" };
            (
                keyword.into(),
                Some(DataType { hlsl_type: name.into(), size: laid_out.extent.size, pointee: None, shape }),
            )
        }
        Origin::Resource(ty) => {
            let Type::Object(object) = program.ty(ty) else { return (spell(ty), None) };
            let layout = Rules::new(context.options.layout).element_layout(object, context.options);
            let contents = match object.kind {
                ObjectKind::ConstantBuffer | ObjectKind::TextureBuffer => Some(describer.data(object.element, layout)),
                ObjectKind::ByteAddressBuffer(_) => Some(describer.elements(TypeId::UINT, layout)),
                ObjectKind::StructuredBuffer(_) | ObjectKind::AppendBuffer | ObjectKind::ConsumeBuffer => {
                    Some(describer.elements(object.element, layout))
                }
                _ => None,
            };
            let argument =
                if object.element == TypeId::VOID { String::new() } else { format!("<{}>", spell(object.element)) };
            (spell(ty) + &argument, contents)
        }
    }
}

fn descriptor(
    module: &Module,
    origins: &Origins,
    id: GlobalId,
    name: String,
    hlsl_type: String,
    contents: Option<DataType>,
    is_compared: bool,
) -> Option<Descriptor> {
    let global = &module.globals[id];
    let ty = module.without_arrays(global.ty);
    let image = module.as_image(ty);
    let kind = match (module.kind(ty), image.map(|image| (image.dim, image.sampled))) {
        (TypeKind::Sampler, _) => DescriptorKind::Sampler,
        (TypeKind::AccelerationStructure, _) => DescriptorKind::AccelerationStructure,
        (_, Some((spv::Dim::DimSubpassData, _))) => DescriptorKind::InputAttachment,
        (_, Some((spv::Dim::DimBuffer, 2))) => DescriptorKind::StorageTexelBuffer,
        (_, Some((spv::Dim::DimBuffer, _))) => DescriptorKind::UniformTexelBuffer,
        (TypeKind::SampledImage { .. }, _) => DescriptorKind::CombinedImageSampler,
        (_, Some((_, 2))) => DescriptorKind::StorageImage,
        (_, Some(_)) => DescriptorKind::SampledImage,
        _ if global.storage == StorageClass::Uniform => DescriptorKind::UniformBuffer,
        _ if global.storage == StorageClass::StorageBuffer => DescriptorKind::StorageBuffer,
        _ => DescriptorKind::Other,
    };
    let is_writable =
        |member: &ir::Member| ir::Decoration::find(&member.decorations, spv::Decoration::NonWritable).is_none();
    let register = origins.registers.get(&global.view_of.unwrap_or(id));
    Some(Descriptor {
        name,
        set: global.decoration(spv::Decoration::DescriptorSet)?,
        binding: global.decoration(spv::Decoration::Binding)?,
        kind,
        count: if module.is_array(global.ty) { module.part_count(global.ty) } else { Some(1) },
        specialized_count: None,
        hlsl_type,
        writable: match kind {
            DescriptorKind::StorageBuffer => {
                module.as_struct(ty).is_none_or(|block| block.members.iter().any(is_writable))
            }
            _ => matches!(kind, DescriptorKind::StorageImage | DescriptorKind::StorageTexelBuffer),
        },
        format: image
            .filter(|image| image.format != spv::ImageFormat::Unknown)
            .map(|image| format!("{:?}", image.format)),
        input_attachment_index: global.decoration(spv::Decoration::InputAttachmentIndex),
        contents,
        image: image.map(|image| Image {
            dimension: DIMENSIONS.iter().find(|row| row.0 == image.dim).map_or(ImageDimension::Other, |row| row.1),
            arrayed: image.arrayed,
            multisampled: image.multisampled,
            depth: image.depth == 1 || is_compared,
            scalar: module.scalar_kind(image.sampled_type).map(|(kind, bits)| scalar_type(kind, bits)),
        }),
        register: register.and_then(|(slot, _)| slot.map(|slot| format!("{}{}", slot.class, slot.number))),
        space: register.map(|&(_, space)| space),
    })
}

/// For a variable of type `ty`, which has an element for each vertex if it `is_arrayed`.
fn location_form(module: &Module, ty: ir::Type, is_arrayed: bool) -> Option<LocationForm> {
    let (mut ty, mut vectors) = (if is_arrayed { module.part_type(ty, 0) } else { ty }, 1);
    while module.is_array(ty) || matches!(module.kind(ty), TypeKind::Matrix { .. }) {
        (ty, vectors) = (module.part_type(ty, 0), module.part_count(ty)?.checked_mul(vectors)?);
    }
    let ((kind, bits), components) = (module.scalar_kind(ty)?, module.lanes(ty));
    let locations = (components * bits).div_ceil(LOCATION_BITS).checked_mul(vectors)?;
    Some(LocationForm { scalar: scalar_type(kind, bits), components, locations })
}

fn stage_variable(
    context: &Context,
    module: &Module,
    id: GlobalId,
    variable: &interface::StageVariable,
) -> StageVariable {
    let global = &module.globals[id];
    let length = variable.length.map_or(String::new(), |length| format!("[{length}]"));
    let builtin = global.decoration(spv::Decoration::BuiltIn);
    StageVariable {
        name: context.interner.resolve(variable.declared.name).into(),
        semantic: variable.semantic.clone(),
        hlsl_type: interface::type_name(context.program, context.interner, variable.ty) + &length,
        location: global.decoration(spv::Decoration::Location),
        component: global.decoration(spv::Decoration::Component).unwrap_or(0),
        index: global.decoration(spv::Decoration::Index).unwrap_or(0),
        form: location_form(module, global.ty, variable.vertices.is_some()).filter(|_| builtin.is_none()),
        builtin: builtin
            .map(|number| spv::BuiltIn::from_u32(number).map_or(number.to_string(), |known| format!("{known:?}"))),
    }
}
