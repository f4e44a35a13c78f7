//! A ray tracing pipeline, and a scene of one box.

use super::{Run, create};
use crate::harness::Failure;
use crate::harness::case::Case;
use ash::khr::{acceleration_structure, ray_tracing_pipeline};
use ash::vk::{self, ShaderStageFlags as Stages};
use std::ffi::CStr;

/// The first three are groups of their own, and the rest are one hit group.
const ENTRY_POINTS: [(Stages, &CStr); 6] = [
    (Stages::RAYGEN_KHR, c"generate"),
    (Stages::MISS_KHR, c"miss"),
    (Stages::CALLABLE_KHR, c"callable"),
    (Stages::INTERSECTION_KHR, c"intersect"),
    (Stages::ANY_HIT_KHR, c"any_hit"),
    (Stages::CLOSEST_HIT_KHR, c"closest_hit"),
];

impl Run {
    pub fn trace(&mut self, case: &Case, library: &[u32], layout: vk::PipelineLayout) -> Result<(), Failure> {
        let rays = ray_tracing_pipeline::Device::new(&self.driver.instance, &self.device);
        let module = create!(
            self,
            create_shader_module,
            destroy_shader_module,
            vk::ShaderModuleCreateInfo::default().code(library)
        );
        let stages = ENTRY_POINTS
            .map(|(stage, name)| vk::PipelineShaderStageCreateInfo::default().stage(stage).module(module).name(name));
        let group = |kind, [general, intersection, any, closest]: [u32; 4]| {
            let group = vk::RayTracingShaderGroupCreateInfoKHR::default().ty(kind).general_shader(general);
            group.intersection_shader(intersection).any_hit_shader(any).closest_hit_shader(closest)
        };
        let none = vk::SHADER_UNUSED_KHR;
        let mut groups =
            [0, 1, 2].map(|index| group(vk::RayTracingShaderGroupTypeKHR::GENERAL, [index, none, none, none])).to_vec();
        groups.push(group(vk::RayTracingShaderGroupTypeKHR::PROCEDURAL_HIT_GROUP, [none, 3, 4, 5]));
        let info = vk::RayTracingPipelineCreateInfoKHR::default().stages(&stages).groups(&groups).layout(layout);
        let infos = [info.max_pipeline_ray_recursion_depth(2)];
        let mut limits = vk::PhysicalDeviceRayTracingPipelinePropertiesKHR::default();
        // SAFETY: see `Run`.
        unsafe {
            let pipelines = rays.create_ray_tracing_pipelines(Default::default(), Default::default(), &infos, None);
            let pipeline = pipelines.map_err(|(_, error)| error)?[0];
            self.use_pipeline(vk::PipelineBindPoint::RAY_TRACING_KHR, pipeline);
            let mut properties = vk::PhysicalDeviceProperties2::default().push_next(&mut limits);
            self.driver.instance.get_physical_device_properties2(self.driver.processor, &mut properties);
            let mut tables = Vec::new();
            for index in 0..4 {
                let mut record = rays.get_ray_tracing_shader_group_handles(
                    pipeline,
                    index,
                    1,
                    limits.shader_group_handle_size as usize,
                )?;
                record.extend(case.push_constants.bytes(u64::from));
                record.resize(256, 0);
                tables.push(vk::StridedDeviceAddressRegionKHR {
                    device_address: self.upload(&record)?,
                    stride: 256,
                    size: 256,
                });
            }
            let [x, y, z] = case.groups;
            rays.cmd_trace_rays(self.commands, &tables[0], &tables[1], &tables[3], &tables[2], x, y, z);
        }
        Ok(())
    }

    /// The address of a new buffer that holds `bytes`.
    fn upload(&mut self, bytes: &[u8]) -> Result<u64, Failure> {
        let info = vk::BufferDeviceAddressInfo::default().buffer(self.buffer(bytes)?.buffer);
        // SAFETY: see `Run`.
        Ok(unsafe { self.device.get_buffer_device_address(&info) })
    }

    /// One instance of the box whose least and greatest corner are the six floats in `corners`.
    pub fn scene(&mut self, corners: &[u8]) -> Result<vk::AccelerationStructureKHR, Failure> {
        let data = vk::DeviceOrHostAddressConstKHR { device_address: self.upload(corners)? };
        let aabbs = vk::AccelerationStructureGeometryAabbsDataKHR::default().data(data).stride(24);
        let (_, address) =
            self.build(vk::GeometryTypeKHR::AABBS, vk::AccelerationStructureGeometryDataKHR { aabbs })?;
        let identity = [1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0].map(f32::to_bits);
        let instance = identity.into_iter().chain([0xFF << 24, 0, address as u32, (address >> 32) as u32]);
        let bytes: Vec<u8> = instance.flat_map(u32::to_le_bytes).collect();
        let data = vk::DeviceOrHostAddressConstKHR { device_address: self.upload(&bytes)? };
        let instances = vk::AccelerationStructureGeometryInstancesDataKHR::default().data(data);
        Ok(self.build(vk::GeometryTypeKHR::INSTANCES, vk::AccelerationStructureGeometryDataKHR { instances })?.0)
    }

    /// A structure of one box or one instance, and its address.
    fn build(
        &mut self,
        kind: vk::GeometryTypeKHR,
        data: vk::AccelerationStructureGeometryDataKHR,
    ) -> Result<(vk::AccelerationStructureKHR, u64), Failure> {
        use vk::AccelerationStructureTypeKHR as Level;
        let scenes = acceleration_structure::Device::new(&self.driver.instance, &self.device);
        let level = if kind == vk::GeometryTypeKHR::INSTANCES { Level::TOP_LEVEL } else { Level::BOTTOM_LEVEL };
        let geometries = [vk::AccelerationStructureGeometryKHR::default().geometry_type(kind).geometry(data)];
        let info = vk::AccelerationStructureBuildGeometryInfoKHR::default().ty(level).geometries(&geometries);
        let mut sizes = vk::AccelerationStructureBuildSizesInfoKHR::default();
        // SAFETY: see `Run`.
        unsafe {
            scenes.get_acceleration_structure_build_sizes(
                vk::AccelerationStructureBuildTypeKHR::DEVICE,
                &info,
                &[1],
                &mut sizes,
            );
            let (size, scratch) =
                (sizes.acceleration_structure_size, self.upload(&vec![0; sizes.build_scratch_size as usize + 1])?);
            let create = vk::AccelerationStructureCreateInfoKHR::default().ty(level).size(size);
            let built = scenes
                .create_acceleration_structure(&create.buffer(self.buffer(&vec![0; size as usize])?.buffer), None)?;
            let info = info
                .dst_acceleration_structure(built)
                .scratch_data(vk::DeviceOrHostAddressKHR { device_address: scratch });
            let range = vk::AccelerationStructureBuildRangeInfoKHR::default().primitive_count(1);
            scenes.cmd_build_acceleration_structures(self.commands, &[info], &[&[range]]);
            self.barrier(&[]);
            let address = vk::AccelerationStructureDeviceAddressInfoKHR::default().acceleration_structure(built);
            let address = scenes.get_acceleration_structure_device_address(&address);
            self.cleanup.push(Box::new(move |_| scenes.destroy_acceleration_structure(built, None)));
            Ok((built, address))
        }
    }
}
