//! A case's buffers, images and samplers, and the descriptor sets that hold them.

use super::{Run, create};
use crate::harness::Failure;
use crate::harness::case::{Case, Kind, Resource, Slot, Target, numbers};
use ash::vk::{self, DescriptorType as Descriptor, Format, MemoryPropertyFlags as Memory};

/// Each format with its name and the bytes of a texel.
const FORMATS: [(&str, Format, usize); 14] = [
    ("r32f", Format::R32_SFLOAT, 4),
    ("r32u", Format::R32_UINT, 4),
    ("r32i", Format::R32_SINT, 4),
    ("rg32f", Format::R32G32_SFLOAT, 8),
    ("rg32u", Format::R32G32_UINT, 8),
    ("rg32i", Format::R32G32_SINT, 8),
    ("rgba32f", Format::R32G32B32A32_SFLOAT, 16),
    ("rgba32u", Format::R32G32B32A32_UINT, 16),
    ("rgba32i", Format::R32G32B32A32_SINT, 16),
    ("rgba16f", Format::R16G16B16A16_SFLOAT, 8),
    ("rgba8", Format::R8G8B8A8_UNORM, 4),
    ("r64u", Format::R64_UINT, 8),
    ("r64i", Format::R64_SINT, 8),
    ("depth", Format::D32_SFLOAT, 4),
];

/// A buffer that the host sees and, for an image, the regions that are copied between the two.
pub struct Storage {
    pub buffer: vk::Buffer,
    pub mapped: *mut [u8],
    image: Option<(vk::Image, Vec<vk::BufferImageCopy>)>,
}

fn format(resource: &Resource) -> Result<(Format, usize), Failure> {
    let row = FORMATS.iter().find(|row| resource.has(row.0)).ok_or("a texture or texel buffer needs a format")?;
    Ok((row.1, row.2))
}

fn descriptor_type(kind: Kind) -> Descriptor {
    match kind {
        Kind::Buffer => Descriptor::STORAGE_BUFFER,
        Kind::Uniform => Descriptor::UNIFORM_BUFFER,
        Kind::Texels => Descriptor::UNIFORM_TEXEL_BUFFER,
        Kind::RwTexels => Descriptor::STORAGE_TEXEL_BUFFER,
        Kind::Texture => Descriptor::SAMPLED_IMAGE,
        Kind::RwTexture => Descriptor::STORAGE_IMAGE,
        Kind::Combined => Descriptor::COMBINED_IMAGE_SAMPLER,
        Kind::Sampler => Descriptor::SAMPLER,
        Kind::Scene => Descriptor::ACCELERATION_STRUCTURE_KHR,
    }
}

impl Run {
    /// Makes and binds every resource and the push constants.
    pub fn bind(&mut self, case: &Case) -> Result<vk::PipelineLayout, Failure> {
        let mut layouts = Vec::new();
        for set in 0..=case.resources.iter().map(|resource| resource.slot.set).max().unwrap_or(0) {
            let firsts = case.resources.iter().filter(|first| first.slot.set == set && first.slot.element == 0);
            let bindings = firsts.map(|first| {
                let array = case.resources.iter().filter(|other| Slot { element: 0, ..other.slot } == first.slot);
                (vk::DescriptorSetLayoutBinding::default().binding(first.slot.binding))
                    .descriptor_type(descriptor_type(first.kind))
                    .descriptor_count(array.count() as u32)
                    .stage_flags(vk::ShaderStageFlags::ALL)
            });
            let bindings: Vec<_> = bindings.collect();
            let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
            layouts.push(create!(self, create_descriptor_set_layout, destroy_descriptor_set_layout, info));
        }
        let sizes = case.resources.iter().map(|resource| descriptor_type(resource.kind));
        let sizes: Vec<_> = sizes.map(|ty| vk::DescriptorPoolSize { ty, descriptor_count: 1 }).collect();
        let info = vk::DescriptorPoolCreateInfo::default().max_sets(layouts.len() as u32).pool_sizes(&sizes);
        let pool = create!(self, create_descriptor_pool, destroy_descriptor_pool, info);
        let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(&layouts);
        // SAFETY: see `Run`.
        let sets = unsafe { self.device.allocate_descriptor_sets(&info) }?;
        for resource in &case.resources {
            self.describe(resource, sets[resource.slot.set as usize])?;
        }

        let ranges = [vk::PushConstantRange { stage_flags: vk::ShaderStageFlags::ALL, offset: 0, size: 128 }];
        let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&layouts).push_constant_ranges(&ranges);
        let layout = create!(self, create_pipeline_layout, destroy_pipeline_layout, info);
        let mut constants = case.push_constants.bytes(|binding| self.address(binding));
        constants.resize(128, 0);
        // SAFETY: see `Run`.
        unsafe {
            self.device.cmd_push_constants(self.commands, layout, vk::ShaderStageFlags::ALL, 0, &constants);
            for point in [
                vk::PipelineBindPoint::COMPUTE,
                vk::PipelineBindPoint::GRAPHICS,
                vk::PipelineBindPoint::RAY_TRACING_KHR,
            ] {
                self.device.cmd_bind_descriptor_sets(self.commands, point, layout, 0, &sets, &[]);
            }
        }
        Ok(layout)
    }

    fn address(&self, binding: u32) -> u64 {
        let target = Target::Descriptor(Slot { binding, ..Slot::default() });
        let (_, storage) = self.results.iter().find(|result| result.0 == target).expect("`&N` names an earlier buffer");
        // SAFETY: see `Run`.
        unsafe { self.device.get_buffer_device_address(&vk::BufferDeviceAddressInfo::default().buffer(storage.buffer)) }
    }

    fn describe(&mut self, resource: &Resource, set: vk::DescriptorSet) -> Result<(), Failure> {
        let (target, bytes) =
            (Target::Descriptor(resource.slot), resource.values.bytes(|binding| self.address(binding)));
        let mut buffers = [vk::DescriptorBufferInfo::default().range(vk::WHOLE_SIZE)];
        let mut images = [vk::DescriptorImageInfo::default().image_layout(vk::ImageLayout::GENERAL)];
        let mut views = [vk::BufferView::null()];
        let scenes = [if resource.kind == Kind::Scene { self.scene(&bytes)? } else { Default::default() }];
        if matches!(resource.kind, Kind::Buffer | Kind::Uniform | Kind::Texels | Kind::RwTexels) {
            let storage = self.buffer(&bytes)?;
            buffers[0].buffer = storage.buffer;
            self.results.push((target, storage));
        }
        if matches!(resource.kind, Kind::Texels | Kind::RwTexels) {
            let info = vk::BufferViewCreateInfo::default().buffer(buffers[0].buffer).range(vk::WHOLE_SIZE);
            views[0] = create!(self, create_buffer_view, destroy_buffer_view, info.format(format(resource)?.0));
        }
        if matches!(resource.kind, Kind::Texture | Kind::RwTexture | Kind::Combined) {
            let usage = if resource.kind == Kind::RwTexture {
                vk::ImageUsageFlags::STORAGE
            } else {
                vk::ImageUsageFlags::SAMPLED
            };
            images[0].image_view = self.image(target, resource, usage, bytes)?;
        }
        if matches!(resource.kind, Kind::Sampler | Kind::Combined) {
            images[0].sampler = self.sampler(resource)?;
        }
        let mut scenes = vk::WriteDescriptorSetAccelerationStructureKHR::default().acceleration_structures(&scenes);
        let write = (vk::WriteDescriptorSet::default().dst_set(set).dst_binding(resource.slot.binding))
            .dst_array_element(resource.slot.element)
            .descriptor_type(descriptor_type(resource.kind))
            .buffer_info(&buffers)
            .image_info(&images)
            .texel_buffer_view(&views);
        let write = if resource.kind == Kind::Scene { write.push_next(&mut scenes) } else { write };
        // SAFETY: see `Run`.
        unsafe { self.device.update_descriptor_sets(&[write], &[]) };
        Ok(())
    }

    fn allocate(&mut self, needs: vk::MemoryRequirements, properties: Memory) -> Result<vk::DeviceMemory, Failure> {
        let kind = self.driver.memory_type(needs, properties).ok_or("the device has no such memory")?;
        let mut flags = vk::MemoryAllocateFlagsInfo::default().flags(vk::MemoryAllocateFlags::DEVICE_ADDRESS);
        let info = vk::MemoryAllocateInfo::default().allocation_size(needs.size).memory_type_index(kind);
        Ok(create!(self, allocate_memory, free_memory, info.push_next(&mut flags)))
    }

    /// A buffer for any use that holds `bytes`.
    pub fn buffer(&mut self, bytes: &[u8]) -> Result<Storage, Failure> {
        if bytes.is_empty() {
            return Err("a buffer needs values, such as `0*16`".into());
        }
        let usage = vk::BufferUsageFlags::from_raw(0xFF)
            | vk::BufferUsageFlags::SHADER_DEVICE_ADDRESS
            | vk::BufferUsageFlags::SHADER_BINDING_TABLE_KHR
            | vk::BufferUsageFlags::ACCELERATION_STRUCTURE_STORAGE_KHR
            | vk::BufferUsageFlags::ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_KHR;
        let info = vk::BufferCreateInfo::default().size(bytes.len() as u64).usage(usage);
        let buffer = create!(self, create_buffer, destroy_buffer, info);
        // SAFETY: see `Run`. The memory is at least as long as `bytes`.
        unsafe {
            let memory = self.allocate(
                self.device.get_buffer_memory_requirements(buffer),
                Memory::HOST_VISIBLE | Memory::HOST_COHERENT,
            )?;
            self.device.bind_buffer_memory(buffer, memory, 0)?;
            let start = self.device.map_memory(memory, 0, vk::WHOLE_SIZE, vk::MemoryMapFlags::empty())?;
            let mapped = std::ptr::slice_from_raw_parts_mut(start.cast(), bytes.len());
            (*mapped).copy_from_slice(bytes);
            Ok(Storage { buffer, mapped, image: None })
        }
    }

    /// An image whose texels are `bytes` and then zeros: level by level, and within a level layer by layer.
    pub fn image(
        &mut self,
        target: Target,
        resource: &Resource,
        usage: vk::ImageUsageFlags,
        mut bytes: Vec<u8>,
    ) -> Result<vk::ImageView, Failure> {
        let (format, texel_bytes) = format(resource)?;
        let size =
            resource.words.iter().find(|word| word.starts_with(char::is_numeric)).ok_or("a texture needs a size")?;
        let ([width, height, depth], dimensions) = (numbers(size, [1; 3])?, size.matches('x').count());
        let (is_cube, layers, levels) =
            (resource.has("cube"), resource.number("layers"), resource.number("mips").unwrap_or(1));
        let view_type = match (dimensions, layers.is_some()) {
            (_, false) if is_cube => vk::ImageViewType::CUBE,
            (_, true) if is_cube => vk::ImageViewType::CUBE_ARRAY,
            (0, false) => vk::ImageViewType::TYPE_1D,
            (0, true) => vk::ImageViewType::TYPE_1D_ARRAY,
            (1, false) => vk::ImageViewType::TYPE_2D,
            (1, true) => vk::ImageViewType::TYPE_2D_ARRAY,
            _ => vk::ImageViewType::TYPE_3D,
        };
        let layer_count = layers.unwrap_or(1) * if is_cube { 6 } else { 1 };
        let aspect_mask = if resource.has("depth") { vk::ImageAspectFlags::DEPTH } else { vk::ImageAspectFlags::COLOR };
        let (mut regions, mut end) = (Vec::new(), 0);
        for mip_level in 0..levels {
            let [width, height, depth] = [width, height, depth].map(|length| (length >> mip_level).max(1));
            let level = vk::ImageSubresourceLayers { aspect_mask, mip_level, base_array_layer: 0, layer_count };
            let region = vk::BufferImageCopy::default().buffer_offset(end as u64).image_subresource(level);
            regions.push(region.image_extent(vk::Extent3D { width, height, depth }));
            end += (width * height * depth * layer_count) as usize * texel_bytes;
        }
        bytes.resize(end, 0);
        let storage = self.buffer(&bytes)?;
        // Samples cannot be copied, so only shaders fill and read such an image.
        let samples = resource.number("samples").unwrap_or(1);

        let info = (vk::ImageCreateInfo::default().image_type(vk::ImageType::from_raw(dimensions as i32)))
            .flags(if is_cube { vk::ImageCreateFlags::CUBE_COMPATIBLE } else { vk::ImageCreateFlags::empty() })
            .format(format)
            .extent(regions[0].image_extent)
            .mip_levels(levels)
            .array_layers(layer_count)
            .samples(vk::SampleCountFlags::from_raw(samples))
            .usage(usage | vk::ImageUsageFlags::TRANSFER_SRC | vk::ImageUsageFlags::TRANSFER_DST);
        let image = create!(self, create_image, destroy_image, info);
        let range = vk::ImageSubresourceRange { aspect_mask, level_count: levels, layer_count, ..Default::default() };
        let general = vk::ImageLayout::GENERAL;
        // SAFETY: see `Run`.
        unsafe {
            let memory = self.allocate(self.device.get_image_memory_requirements(image), Memory::DEVICE_LOCAL)?;
            self.device.bind_image_memory(image, memory, 0)?;
            self.barrier(&[vk::ImageMemoryBarrier::default()
                .image(image)
                .subresource_range(range)
                .new_layout(general)]);
            if samples == 1 {
                self.device.cmd_copy_buffer_to_image(self.commands, storage.buffer, image, general, &regions);
            }
            self.barrier(&[]);
        }
        self.results.push((target, Storage { image: (samples == 1).then_some((image, regions)), ..storage }));
        let info = vk::ImageViewCreateInfo::default().image(image).view_type(view_type).format(format);
        Ok(create!(self, create_image_view, destroy_image_view, info.subresource_range(range)))
    }

    /// A color target that is only ever resolved.
    pub fn multisampled(
        &mut self,
        format: Format,
        size: vk::Extent2D,
        samples: vk::SampleCountFlags,
    ) -> Result<vk::ImageView, Failure> {
        let info =
            (vk::ImageCreateInfo::default().image_type(vk::ImageType::TYPE_2D).format(format).extent(size.into()))
                .mip_levels(1)
                .array_layers(1)
                .samples(samples)
                .usage(vk::ImageUsageFlags::COLOR_ATTACHMENT);
        let image = create!(self, create_image, destroy_image, info);
        let range =
            vk::ImageSubresourceRange::default().aspect_mask(vk::ImageAspectFlags::COLOR).level_count(1).layer_count(1);
        // SAFETY: see `Run`.
        unsafe {
            let memory = self.allocate(self.device.get_image_memory_requirements(image), Memory::DEVICE_LOCAL)?;
            self.device.bind_image_memory(image, memory, 0)?;
        }
        self.barrier(&[vk::ImageMemoryBarrier::default()
            .image(image)
            .subresource_range(range)
            .new_layout(vk::ImageLayout::GENERAL)]);
        let info = vk::ImageViewCreateInfo::default().image(image).view_type(vk::ImageViewType::TYPE_2D).format(format);
        Ok(create!(self, create_image_view, destroy_image_view, info.subresource_range(range)))
    }

    pub fn download(&self, storage: &Storage) {
        if let Some((image, regions)) = &storage.image {
            let general = vk::ImageLayout::GENERAL;
            // SAFETY: see `Run`.
            unsafe { self.device.cmd_copy_image_to_buffer(self.commands, *image, general, storage.buffer, regions) }
        }
    }

    fn sampler(&mut self, resource: &Resource) -> Result<vk::Sampler, Failure> {
        let filter = if resource.has("linear") { vk::Filter::LINEAR } else { vk::Filter::NEAREST };
        let mode =
            if resource.has("repeat") { vk::SamplerAddressMode::REPEAT } else { vk::SamplerAddressMode::CLAMP_TO_EDGE };
        let info = (vk::SamplerCreateInfo::default().mag_filter(filter).min_filter(filter))
            .mipmap_mode(vk::SamplerMipmapMode::from_raw(filter.as_raw()))
            .address_mode_u(mode)
            .address_mode_v(mode)
            .address_mode_w(mode)
            .max_lod(vk::LOD_CLAMP_NONE)
            .compare_enable(resource.has("less"))
            .compare_op(vk::CompareOp::LESS);
        Ok(create!(self, create_sampler, destroy_sampler, info))
    }
}
