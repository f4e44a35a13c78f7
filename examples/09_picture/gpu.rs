//! Draws one triangle with Vulkan. Nothing here is particular to hlspv, and the end of the process cleans up.
//!
//! Each unsafe call passes Vulkan only handles that it made, and structures that outlive the call.

use super::Result;
use ash::vk;

const FORMAT: vk::Format = vk::Format::R8G8B8A8_UNORM;

/// A uniform buffer's place in set 0, and its contents.
pub type Buffer = (vk::DescriptorSetLayoutBinding<'static>, Vec<u8>);

pub struct Gpu {
    device: ash::Device,
    family: u32,
    memory: vk::PhysicalDeviceMemoryProperties,
}

impl Gpu {
    pub fn new() -> Result<Self> {
        let lacking =
            |why: &dyn std::fmt::Display| format!("no Vulkan 1.3 driver ({why}): install mesa-vulkan-drivers");
        unsafe {
            let entry = Box::leak(Box::new(ash::Entry::load().map_err(|why| lacking(&why))?));
            let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
            let info = vk::InstanceCreateInfo::default().application_info(&application);
            let instance = entry.create_instance(&info, None).map_err(|why| lacking(&why))?;
            let suitable = instance.enumerate_physical_devices()?.into_iter().find_map(|device| {
                let families = instance.get_physical_device_queue_family_properties(device);
                let family = families.iter().position(|it| it.queue_flags.contains(vk::QueueFlags::GRAPHICS))?;
                let is_recent = instance.get_physical_device_properties(device).api_version >= vk::API_VERSION_1_3;
                is_recent.then_some((device, family as u32))
            });
            let (physical, family) = suitable.ok_or_else(|| lacking(&"no device"))?;
            let queues = [vk::DeviceQueueCreateInfo::default().queue_family_index(family).queue_priorities(&[1.0])];
            let mut features = vk::PhysicalDeviceVulkan13Features::default().dynamic_rendering(true);
            let info = vk::DeviceCreateInfo::default().queue_create_infos(&queues).push_next(&mut features);
            let device = instance.create_device(physical, &info, None)?;
            Ok(Gpu { device, family, memory: instance.get_physical_device_memory_properties(physical) })
        }
    }

    /// Runs a vertex and a pixel shader on a square, and returns its pixels.
    pub fn draw(&self, shaders: [&[u32]; 2], buffers: &[Buffer], size: u32) -> Result<Vec<u8>> {
        let (device, extent) = (&self.device, vk::Extent2D { width: size, height: size });
        let (layout, set) = self.descriptors(buffers)?;
        let (pipeline, (image, view)) = (self.pipeline(shaders, layout, extent)?, self.target(extent)?);
        let (readback, pixels) = self.buffer(&vec![0; (4 * size * size) as usize])?;
        let (general, all) = (vk::ImageLayout::GENERAL, vk::PipelineStageFlags::ALL_COMMANDS);
        unsafe {
            let info = vk::CommandPoolCreateInfo::default().queue_family_index(self.family);
            let info = vk::CommandBufferAllocateInfo::default().command_pool(device.create_command_pool(&info, None)?);
            let commands = device.allocate_command_buffers(&info.command_buffer_count(1))?[0];
            let barrier = |images: &[vk::ImageMemoryBarrier]| {
                let access = vk::AccessFlags::MEMORY_READ | vk::AccessFlags::MEMORY_WRITE;
                let memory = [vk::MemoryBarrier::default().src_access_mask(access).dst_access_mask(access)];
                let later = all | vk::PipelineStageFlags::HOST;
                device.cmd_pipeline_barrier(commands, all, later, Default::default(), &memory, &[], images);
            };
            device.begin_command_buffer(commands, &Default::default())?;
            barrier(&[vk::ImageMemoryBarrier::default().image(image).subresource_range(WHOLE).new_layout(general)]);

            let colors = [vk::RenderingAttachmentInfo::default().image_view(view).image_layout(general)];
            let info = vk::RenderingInfo::default().render_area(extent.into()).layer_count(1);
            device.cmd_begin_rendering(commands, &info.color_attachments(&colors));
            device.cmd_bind_pipeline(commands, vk::PipelineBindPoint::GRAPHICS, pipeline);
            device.cmd_bind_descriptor_sets(commands, vk::PipelineBindPoint::GRAPHICS, layout, 0, &[set], &[]);
            device.cmd_draw(commands, 3, 1, 0, 0);
            device.cmd_end_rendering(commands);
            barrier(&[]);

            let layers = vk::ImageSubresourceLayers::default().aspect_mask(WHOLE.aspect_mask).layer_count(1);
            let region = vk::BufferImageCopy::default().image_subresource(layers).image_extent(extent.into());
            device.cmd_copy_image_to_buffer(commands, image, general, readback, &[region]);
            barrier(&[]);
            device.end_command_buffer(commands)?;

            let queue = device.get_device_queue(self.family, 0);
            device.queue_submit(queue, &[vk::SubmitInfo::default().command_buffers(&[commands])], vk::Fence::null())?;
            device.queue_wait_idle(queue)?;
            Ok((*pixels).to_vec())
        }
    }

    fn allocate(&self, needs: vk::MemoryRequirements, flags: vk::MemoryPropertyFlags) -> Result<vk::DeviceMemory> {
        let fits = |&index: &u32| {
            needs.memory_type_bits >> index & 1 != 0
                && self.memory.memory_types[index as usize].property_flags.contains(flags)
        };
        let index = (0..self.memory.memory_type_count).find(fits).ok_or("no memory of the right type")?;
        let info = vk::MemoryAllocateInfo::default().allocation_size(needs.size).memory_type_index(index);
        Ok(unsafe { self.device.allocate_memory(&info, None) }?)
    }

    /// A buffer that holds `bytes`, and where the host sees it.
    fn buffer(&self, bytes: &[u8]) -> Result<(vk::Buffer, *const [u8])> {
        let usage = vk::BufferUsageFlags::UNIFORM_BUFFER | vk::BufferUsageFlags::TRANSFER_DST;
        let shared = vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT;
        unsafe {
            let info = vk::BufferCreateInfo::default().size(bytes.len() as u64).usage(usage);
            let buffer = self.device.create_buffer(&info, None)?;
            let memory = self.allocate(self.device.get_buffer_memory_requirements(buffer), shared)?;
            self.device.bind_buffer_memory(buffer, memory, 0)?;
            let start = self.device.map_memory(memory, 0, vk::WHOLE_SIZE, Default::default())?.cast::<u8>();
            start.copy_from(bytes.as_ptr(), bytes.len());
            Ok((buffer, std::ptr::slice_from_raw_parts(start, bytes.len())))
        }
    }

    fn target(&self, extent: vk::Extent2D) -> Result<(vk::Image, vk::ImageView)> {
        let info = (vk::ImageCreateInfo::default().image_type(vk::ImageType::TYPE_2D).format(FORMAT))
            .extent(extent.into())
            .mip_levels(1)
            .array_layers(1)
            .samples(vk::SampleCountFlags::TYPE_1)
            .usage(vk::ImageUsageFlags::COLOR_ATTACHMENT | vk::ImageUsageFlags::TRANSFER_SRC);
        unsafe {
            let image = self.device.create_image(&info, None)?;
            let memory = self.allocate(self.device.get_image_memory_requirements(image), Default::default())?;
            self.device.bind_image_memory(image, memory, 0)?;
            let info = vk::ImageViewCreateInfo::default().image(image).view_type(vk::ImageViewType::TYPE_2D);
            Ok((image, self.device.create_image_view(&info.format(FORMAT).subresource_range(WHOLE), None)?))
        }
    }

    fn descriptors(&self, buffers: &[Buffer]) -> Result<(vk::PipelineLayout, vk::DescriptorSet)> {
        let bindings: Vec<_> = buffers.iter().map(|&(binding, _)| binding).collect();
        let sizes = bindings.iter().map(|it| vk::DescriptorPoolSize { ty: it.descriptor_type, descriptor_count: 1 });
        let sizes: Vec<_> = sizes.collect();
        unsafe {
            let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
            let layouts = [self.device.create_descriptor_set_layout(&info, None)?];
            let info = vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes);
            let info = vk::DescriptorSetAllocateInfo::default()
                .descriptor_pool(self.device.create_descriptor_pool(&info, None)?);
            let set = self.device.allocate_descriptor_sets(&info.set_layouts(&layouts))?[0];
            for (binding, bytes) in buffers {
                let whole = [vk::DescriptorBufferInfo::default().buffer(self.buffer(bytes)?.0).range(vk::WHOLE_SIZE)];
                let write = vk::WriteDescriptorSet::default().dst_set(set).dst_binding(binding.binding);
                let write = write.descriptor_type(binding.descriptor_type).buffer_info(&whole);
                self.device.update_descriptor_sets(&[write], &[]);
            }
            let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&layouts);
            Ok((self.device.create_pipeline_layout(&info, None)?, set))
        }
    }

    fn pipeline(&self, shaders: [&[u32]; 2], layout: vk::PipelineLayout, extent: vk::Extent2D) -> Result<vk::Pipeline> {
        let mut stages = Vec::new();
        for (words, stage) in shaders.into_iter().zip([vk::ShaderStageFlags::VERTEX, vk::ShaderStageFlags::FRAGMENT]) {
            let info = vk::ShaderModuleCreateInfo::default().code(words);
            let module = unsafe { self.device.create_shader_module(&info, None) }?;
            stages.push(vk::PipelineShaderStageCreateInfo::default().stage(stage).module(module).name(c"main"));
        }
        let input = vk::PipelineVertexInputStateCreateInfo::default();
        let assembly =
            vk::PipelineInputAssemblyStateCreateInfo::default().topology(vk::PrimitiveTopology::TRIANGLE_LIST);
        let viewports = [vk::Viewport::default().width(extent.width as f32).height(extent.height as f32)];
        let scissors = [extent.into()];
        let viewport = vk::PipelineViewportStateCreateInfo::default().viewports(&viewports).scissors(&scissors);
        let rasterization = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0);
        let samples =
            vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(vk::SampleCountFlags::TYPE_1);
        let writes = [vk::PipelineColorBlendAttachmentState::default().color_write_mask(vk::ColorComponentFlags::RGBA)];
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&writes);
        let mut formats = vk::PipelineRenderingCreateInfo::default().color_attachment_formats(&[FORMAT]);
        let info = (vk::GraphicsPipelineCreateInfo::default().stages(&stages).layout(layout))
            .vertex_input_state(&input)
            .input_assembly_state(&assembly)
            .viewport_state(&viewport)
            .rasterization_state(&rasterization)
            .multisample_state(&samples)
            .color_blend_state(&blend)
            .push_next(&mut formats);
        let made = unsafe { self.device.create_graphics_pipelines(vk::PipelineCache::null(), &[info], None) };
        Ok(made.map_err(|(_, error)| error)?[0])
    }
}

const WHOLE: vk::ImageSubresourceRange = vk::ImageSubresourceRange {
    aspect_mask: vk::ImageAspectFlags::COLOR,
    base_mip_level: 0,
    level_count: 1,
    base_array_layer: 0,
    layer_count: 1,
};
