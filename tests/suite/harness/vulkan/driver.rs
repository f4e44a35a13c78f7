//! The Vulkan driver that tests run on, and its devices.

use crate::harness::{Failure, tool};
use ash::vk;
use std::ffi::CStr;
use std::sync::{LazyLock, Mutex};

/// An extension is enabled if its name has one of these.
const EXTENSION_WORDS: [&str; 8] = [
    "shader",
    "_ray_",
    "acceleration",
    "deferred",
    "transform_feedback",
    "cooperative_matrix",
    "maintenance5",
    "pipeline_library",
];

pub struct Driver {
    _entry: ash::Entry,
    pub instance: ash::Instance,
    pub processor: vk::PhysicalDevice,
    /// Making a device takes a GPU's driver longer than most tests do.
    idle: Mutex<Vec<ash::Device>>,
}

impl Driver {
    /// Lavapipe, or with `HLSPV_GPU` set, the first GPU.
    pub fn chosen() -> Result<&'static Self, Failure> {
        static DRIVER: LazyLock<Result<Driver, String>> = LazyLock::new(|| match std::env::var_os("HLSPV_GPU") {
            Some(_) => Driver::load(false).map_err(|why| format!("there is no GPU for Vulkan ({why})")),
            None => Driver::load(true).map_err(|why| format!("lavapipe is missing ({why}); `tests/run` installs it")),
        });
        Ok(DRIVER.as_ref().map_err(String::clone)?)
    }

    fn load(on_cpu: bool) -> Result<Self, Failure> {
        let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
        // SAFETY: the library is Vulkan's loader, and the instance lives as long as the process.
        unsafe {
            let entry = ash::Entry::load_from(tool("lib", "libvulkan.so.1")).or_else(|_| ash::Entry::load())?;
            let instance =
                entry.create_instance(&vk::InstanceCreateInfo::default().application_info(&application), None)?;
            let devices = instance.enumerate_physical_devices()?.into_iter();
            let (processor, _) = (devices.map(|device| (device, instance.get_physical_device_properties(device))))
                .filter(|(_, properties)| (properties.device_type == vk::PhysicalDeviceType::CPU) == on_cpu)
                .max_by_key(|(_, properties)| properties.api_version)
                .ok_or("the loader lists no such device")?;
            Ok(Driver { _entry: entry, instance, processor, idle: Mutex::default() })
        }
    }

    /// A device that no other thread has, with every feature that tests use and the driver offers.
    pub fn lend(&self) -> Result<ash::Device, Failure> {
        let idle = self.idle.lock().unwrap().pop();
        idle.map_or_else(|| self.new_device(), Ok)
    }

    pub fn take_back(&self, device: ash::Device) {
        self.idle.lock().unwrap().push(device);
    }

    fn new_device(&self) -> Result<ash::Device, Failure> {
        // SAFETY: the processor is the instance's.
        let offered = unsafe { self.instance.enumerate_device_extension_properties(self.processor) }?;
        let names = offered.iter().filter_map(|extension| extension.extension_name_as_c_str().ok());
        let is_wanted = |name: &&CStr| EXTENSION_WORDS.iter().any(|word| name.to_string_lossy().contains(word));
        let names: Vec<_> = names.filter(is_wanted).collect();

        let mut all = vk::PhysicalDeviceFeatures2::default();
        macro_rules! chain {
            ($($features:ident $(if $extension:expr)?,)*) => {$(
                let mut features = vk::$features::default();
                if true $(&& names.contains(&$extension))? {
                    all = all.push_next(&mut features);
                }
            )*};
        }
        chain! {
            PhysicalDeviceVulkan11Features,
            PhysicalDeviceVulkan12Features,
            PhysicalDeviceVulkan13Features,
            PhysicalDeviceShaderAtomicFloatFeaturesEXT if c"VK_EXT_shader_atomic_float",
            PhysicalDeviceShaderAtomicFloat2FeaturesEXT if c"VK_EXT_shader_atomic_float2",
            PhysicalDeviceShaderImageAtomicInt64FeaturesEXT if c"VK_EXT_shader_image_atomic_int64",
            PhysicalDeviceComputeShaderDerivativesFeaturesNV if c"VK_KHR_compute_shader_derivatives",
            PhysicalDeviceMeshShaderFeaturesEXT if c"VK_EXT_mesh_shader",
            PhysicalDeviceAccelerationStructureFeaturesKHR if c"VK_KHR_acceleration_structure",
            PhysicalDeviceRayTracingPipelineFeaturesKHR if c"VK_KHR_ray_tracing_pipeline",
            PhysicalDeviceRayQueryFeaturesKHR if c"VK_KHR_ray_query",
            PhysicalDeviceTransformFeedbackFeaturesEXT if c"VK_EXT_transform_feedback",
            PhysicalDeviceShaderClockFeaturesKHR if c"VK_KHR_shader_clock",
            PhysicalDeviceShaderSubgroupRotateFeaturesKHR if c"VK_KHR_shader_subgroup_rotate",
            PhysicalDeviceShaderQuadControlFeaturesKHR if c"VK_KHR_shader_quad_control",
            PhysicalDeviceShaderMaximalReconvergenceFeaturesKHR if c"VK_KHR_shader_maximal_reconvergence",
            PhysicalDeviceFragmentShaderBarycentricFeaturesKHR if c"VK_KHR_fragment_shader_barycentric",
            PhysicalDeviceMaintenance5FeaturesKHR if c"VK_KHR_maintenance5",
            PhysicalDeviceCooperativeMatrixFeaturesKHR if c"VK_KHR_cooperative_matrix",
        }
        let queues = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])];
        let names: Vec<_> = names.iter().map(|name| name.as_ptr()).collect();
        // SAFETY: the structures and names outlive the calls.
        unsafe {
            self.instance.get_physical_device_features2(self.processor, &mut all);
            let info = vk::DeviceCreateInfo::default().queue_create_infos(&queues).enabled_extension_names(&names);
            Ok(self.instance.create_device(self.processor, &info.push_next(&mut all), None)?)
        }
    }

    /// The first type of memory that `needs` allows and that has `properties`.
    pub fn memory_type(&self, needs: vk::MemoryRequirements, properties: vk::MemoryPropertyFlags) -> Option<u32> {
        // SAFETY: the processor is the instance's.
        let memory = unsafe { self.instance.get_physical_device_memory_properties(self.processor) };
        let mut types = (0..).zip(memory.memory_types_as_slice());
        let found = types
            .find(|(index, it)| needs.memory_type_bits >> index & 1 == 1 && it.property_flags.contains(properties));
        found.map(|(index, _)| index)
    }
}
