//! The dispatch or the draw.

use super::{Run, Shader, create};
use crate::harness::Failure;
use crate::harness::case::{Case, Kind, Resource, Slot, Target};
use ash::vk::{self, ShaderStageFlags as Stages};
use hlspv::Stage;
use std::ffi::CString;

const COLOR: vk::Format = vk::Format::R32G32B32A32_SFLOAT;

fn stage_flag(stage: Stage) -> Result<Stages, Failure> {
    Ok(match stage {
        Stage::Compute => Stages::COMPUTE,
        Stage::Vertex => Stages::VERTEX,
        Stage::Hull => Stages::TESSELLATION_CONTROL,
        Stage::Domain => Stages::TESSELLATION_EVALUATION,
        Stage::Geometry => Stages::GEOMETRY,
        Stage::Pixel => Stages::FRAGMENT,
        Stage::Mesh => Stages::MESH_EXT,
        Stage::Amplification => Stages::TASK_EXT,
        _ => return Err(format!("the harness cannot run a {} shader", stage.name()).into()),
    })
}

impl Run {
    pub fn record(&mut self, case: &Case, shaders: &[Shader], layout: vk::PipelineLayout) -> Result<(), Failure> {
        if shaders[0].0.stage() == Stage::Library {
            return self.trace(case, &shaders[0].1, layout);
        }
        let (mut entries, mut data) = (Vec::new(), Vec::new());
        for (id, values) in &case.specialization {
            let bytes = values.bytes(u64::from);
            entries.push(vk::SpecializationMapEntry { constant_id: *id, offset: data.len() as u32, size: bytes.len() });
            data.extend(bytes);
        }
        let specialization = vk::SpecializationInfo::default().map_entries(&entries).data(&data);
        let names = shaders.iter().map(|(options, _)| options.entry_point_name.as_deref().unwrap_or(options.entry()));
        let names = names.map(CString::new).collect::<Result<Vec<_>, _>>()?;
        let mut stages = Vec::new();
        for ((options, words), name) in shaders.iter().zip(&names) {
            let info = vk::ShaderModuleCreateInfo::default().code(words);
            let module = create!(self, create_shader_module, destroy_shader_module, info);
            let stage = vk::PipelineShaderStageCreateInfo::default().stage(stage_flag(options.stage())?);
            stages.push(stage.module(module).name(name).specialization_info(&specialization));
        }
        if stages[0].stage != Stages::COMPUTE {
            return self.draw(case, &stages, layout);
        }
        let info = vk::ComputePipelineCreateInfo::default().stage(stages[0]).layout(layout);
        // SAFETY: see `Run`.
        unsafe {
            let pipelines = self.device.create_compute_pipelines(vk::PipelineCache::null(), &[info], None);
            self.use_pipeline(vk::PipelineBindPoint::COMPUTE, pipelines.map_err(|(_, error)| error)?[0]);
            self.device.cmd_dispatch(self.commands, case.groups[0], case.groups[1], case.groups[2]);
        }
        Ok(())
    }

    pub fn use_pipeline(&mut self, point: vk::PipelineBindPoint, pipeline: vk::Pipeline) {
        // SAFETY: see `Run`.
        self.cleanup.push(Box::new(move |device| unsafe { device.destroy_pipeline(pipeline, None) }));
        unsafe { self.device.cmd_bind_pipeline(self.commands, point, pipeline) }
    }

    /// Draws triangles, or patches of three points, into a target of zeros.
    fn draw(
        &mut self,
        case: &Case,
        stages: &[vk::PipelineShaderStageCreateInfo],
        layout: vk::PipelineLayout,
    ) -> Result<(), Failure> {
        let has = |flag| stages.iter().any(|stage| stage.stage == flag);
        let [width, height, _] = case.target_size;
        let samples = vk::SampleCountFlags::from_raw(case.samples);
        let mut attachment = |target, format: &str, usage| {
            let words = vec![format.into(), format!("{width}x{height}")];
            let image = Resource { kind: Kind::RwTexture, slot: Slot::default(), words, values: Default::default() };
            let view = self.image(target, &image, usage, Vec::new())?;
            Ok(vk::RenderingAttachmentInfo::default().image_view(view).image_layout(vk::ImageLayout::GENERAL))
        };
        let colors = (0..case.targets)
            .map(|index| attachment(Target::Color(index), "rgba32f", vk::ImageUsageFlags::COLOR_ATTACHMENT));
        let mut colors = colors.collect::<Result<Vec<_>, Failure>>()?;
        let depth = attachment(Target::Depth, "depth", vk::ImageUsageFlags::DEPTH_STENCIL_ATTACHMENT)?;
        let (depth, depth_format) =
            if case.samples == 1 { (depth, vk::Format::D32_SFLOAT) } else { Default::default() };
        for color in colors.iter_mut().filter(|_| case.samples > 1) {
            *color = (color.resolve_image_view(color.image_view).resolve_image_layout(vk::ImageLayout::GENERAL))
                .resolve_mode(vk::ResolveModeFlags::AVERAGE)
                .load_op(vk::AttachmentLoadOp::CLEAR)
                .image_view(self.multisampled(COLOR, vk::Extent2D { width, height }, samples)?);
        }

        let (mut bindings, mut attributes) = (Vec::new(), Vec::new());
        for &(location, ref values) in &case.attributes {
            let buffer = self.buffer(&values.bytes(u64::from))?.buffer;
            bindings.push(vk::VertexInputBindingDescription::default().binding(location).stride(16));
            attributes.push(vk::VertexInputAttributeDescription {
                location,
                binding: location,
                format: COLOR,
                offset: 0,
            });
            // SAFETY: see `Run`.
            unsafe { self.device.cmd_bind_vertex_buffers(self.commands, location, &[buffer], &[0]) };
        }
        let input = (vk::PipelineVertexInputStateCreateInfo::default().vertex_binding_descriptions(&bindings))
            .vertex_attribute_descriptions(&attributes);
        let topology = match has(Stages::TESSELLATION_CONTROL) {
            true => vk::PrimitiveTopology::PATCH_LIST,
            false => vk::PrimitiveTopology::TRIANGLE_LIST,
        };
        let assembly = vk::PipelineInputAssemblyStateCreateInfo::default().topology(topology);
        let tessellation = vk::PipelineTessellationStateCreateInfo::default().patch_control_points(3);
        let area = [vk::Rect2D::from(vk::Extent2D { width, height })];
        let viewports = [vk::Viewport::default().width(width as f32).height(height as f32).max_depth(1.0)];
        let viewport = vk::PipelineViewportStateCreateInfo::default().viewports(&viewports).scissors(&area);
        let rasterization = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0);
        let multisample = vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(samples);
        let writes = vec![
            vk::PipelineColorBlendAttachmentState::default()
                .color_write_mask(vk::ColorComponentFlags::RGBA);
            colors.len()
        ];
        let depth_state = vk::PipelineDepthStencilStateCreateInfo::default()
            .depth_test_enable(true)
            .depth_write_enable(true)
            .depth_compare_op(vk::CompareOp::ALWAYS);
        let color_formats = vec![COLOR; colors.len()];
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&writes);
        let mut formats = vk::PipelineRenderingCreateInfo::default()
            .color_attachment_formats(&color_formats)
            .depth_attachment_format(depth_format);
        let info = (vk::GraphicsPipelineCreateInfo::default().stages(stages).layout(layout))
            .vertex_input_state(&input)
            .input_assembly_state(&assembly)
            .tessellation_state(&tessellation)
            .viewport_state(&viewport)
            .rasterization_state(&rasterization)
            .multisample_state(&multisample)
            .depth_stencil_state(&depth_state)
            .color_blend_state(&blend)
            .push_next(&mut formats);

        let rendering = vk::RenderingInfo::default()
            .render_area(area[0])
            .layer_count(1)
            .color_attachments(&colors)
            .depth_attachment(&depth);
        // SAFETY: see `Run`.
        unsafe {
            let pipelines = self.device.create_graphics_pipelines(vk::PipelineCache::null(), &[info], None);
            self.use_pipeline(vk::PipelineBindPoint::GRAPHICS, pipelines.map_err(|(_, error)| error)?[0]);
            self.device.cmd_begin_rendering(self.commands, &rendering);
            if has(Stages::MESH_EXT) {
                let mesh = ash::ext::mesh_shader::Device::new(&self.driver.instance, &self.device);
                mesh.cmd_draw_mesh_tasks(self.commands, case.groups[0], case.groups[1], case.groups[2]);
            } else {
                self.device.cmd_draw(self.commands, case.draw[0], case.draw[1], case.draw[2], case.draw[3]);
            }
            self.device.cmd_end_rendering(self.commands);
        }
        Ok(())
    }
}
