//! Runs a case on a Vulkan driver.

mod driver;
mod pipeline;
mod rays;
mod resources;

use super::Failure;
use super::case::{Case, Target};
use ash::vk;
use driver::Driver;
use std::collections::HashMap;

/// A stage's options and its module.
pub type Shader = (hlspv::Options, Vec<u32>);

/// Dispatches or draws once, and returns what each resource and the color target then hold.
pub fn execute(case: &Case, shaders: &[Shader]) -> Result<HashMap<Target, Vec<u8>>, Failure> {
    let mut run = Run::new(Driver::chosen()?)?;
    let layout = run.bind(case)?;
    run.record(case, shaders, layout)?;
    run.finish()
}

type Cleanup = Box<dyn FnOnce(&ash::Device)>;

/// A device with one command buffer. Its methods pass Vulkan only handles that it made, which outlive their use.
struct Run {
    driver: &'static Driver,
    device: ash::Device,
    commands: vk::CommandBuffer,
    /// Destroys each object, in order of creation.
    cleanup: Vec<Cleanup>,
    results: Vec<(Target, resources::Storage)>,
}

/// Makes a Vulkan object that is destroyed with the run.
macro_rules! create {
    ($run:expr, $create:ident, $destroy:ident, $info:expr) => {{
        // SAFETY: see `Run`.
        let handle = unsafe { $run.device.$create(&$info, None) }?;
        $run.cleanup.push(Box::new(move |device| unsafe { device.$destroy(handle, None) }));
        handle
    }};
}
use create;

impl Run {
    fn new(driver: &'static Driver) -> Result<Self, Failure> {
        let device = driver.lend()?;
        let mut run =
            Run { driver, device, commands: vk::CommandBuffer::null(), cleanup: Vec::new(), results: Vec::new() };
        let pool = create!(run, create_command_pool, destroy_command_pool, vk::CommandPoolCreateInfo::default());
        // SAFETY: see `Run`.
        unsafe {
            let info = vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
            run.commands = run.device.allocate_command_buffers(&info)?[0];
            run.device.begin_command_buffer(run.commands, &vk::CommandBufferBeginInfo::default())?;
        }
        Ok(run)
    }

    /// Orders everything before against everything after.
    fn barrier(&self, images: &[vk::ImageMemoryBarrier]) {
        let access = vk::AccessFlags::MEMORY_READ | vk::AccessFlags::MEMORY_WRITE;
        let memory = [vk::MemoryBarrier::default().src_access_mask(access).dst_access_mask(access)];
        let stages = vk::PipelineStageFlags::ALL_COMMANDS | vk::PipelineStageFlags::HOST;
        // SAFETY: see `Run`.
        unsafe {
            self.device.cmd_pipeline_barrier(self.commands, stages, stages, Default::default(), &memory, &[], images)
        }
    }

    fn finish(self) -> Result<HashMap<Target, Vec<u8>>, Failure> {
        self.barrier(&[]);
        self.results.iter().for_each(|(_, storage)| self.download(storage));
        self.barrier(&[]);
        // SAFETY: see `Run`. The memory is read after the device is idle.
        unsafe {
            self.device.end_command_buffer(self.commands)?;
            let (queue, commands) = (self.device.get_device_queue(0, 0), [self.commands]);
            self.device.queue_submit(
                queue,
                &[vk::SubmitInfo::default().command_buffers(&commands)],
                vk::Fence::null(),
            )?;
            self.device.queue_wait_idle(queue)?;
            Ok(self.results.iter().map(|(target, storage)| (*target, (*storage.mapped).to_vec())).collect())
        }
    }
}

impl Drop for Run {
    fn drop(&mut self) {
        self.cleanup.drain(..).rev().for_each(|destroy| destroy(&self.device));
        // SAFETY: nothing of the device's is left. A device that is lost cannot wait.
        match unsafe { self.device.device_wait_idle() } {
            Ok(()) => self.driver.take_back(self.device.clone()),
            Err(_) => unsafe { self.device.destroy_device(None) },
        }
    }
}
