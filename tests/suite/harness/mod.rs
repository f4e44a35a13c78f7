//! What tests share: the command, Khronos's tools, scratch folders and a Vulkan device.

pub mod case;
pub mod simulator;
pub mod values;
pub mod vulkan;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicU32, Ordering};
use std::{env, fs};

pub type Failure = Box<dyn std::error::Error + Send + Sync>;

/// A folder that is removed when the value is dropped.
pub struct Scratch(pub PathBuf);

impl Scratch {
    pub fn new() -> Self {
        static COUNT: AtomicU32 = AtomicU32::new(0);
        let name = format!("{}-{}", std::process::id(), COUNT.fetch_add(1, Ordering::Relaxed));
        let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
        fs::create_dir_all(&path).unwrap();
        Scratch(path)
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        _ = fs::remove_dir_all(&self.0);
    }
}

/// The `hlspv` command, to be run in `folder`.
pub fn hlspv(folder: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_hlspv"));
    command.current_dir(folder);
    command
}

pub struct Compiled {
    /// What went to the `-Fo` file, if the compile succeeded.
    pub product: Option<Vec<u8>>,
    pub messages: String,
    pub printed: String,
}

/// Compiles a file from its own folder. Only a crash is a failure.
pub fn compile(path: &Path, flags: &[String], scratch: &Scratch) -> Result<Compiled, Failure> {
    let (folder, name, output) = (path.parent().unwrap(), path.file_name().unwrap(), scratch.0.join("out"));
    let done = hlspv(folder).args(flags).arg(name).arg("-Fo").arg(&output).output()?;
    let (messages, printed) = (String::from_utf8(done.stderr)?, String::from_utf8(done.stdout)?);
    match done.status.code() {
        Some(0) => Ok(Compiled { product: Some(fs::read(output)?), messages, printed }),
        Some(1) => Ok(Compiled { product: None, messages, printed }),
        _ => Err(format!("the compiler crashed ({}):\n{messages}", done.status).into()),
    }
}

pub fn words(module: &[u8]) -> Vec<u32> {
    module.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect()
}

/// A file that `tests/run` installed, or else its bare name, for the system to find.
pub fn tool(folder: &str, name: &str) -> PathBuf {
    let default = || env::home_dir().unwrap_or_default().join(".cache/hlspv-tools");
    let path = env::var_os("HLSPV_TOOLS").map_or_else(default, PathBuf::from).join(folder).join(name);
    if path.exists() { path } else { name.into() }
}

/// Passes `module` through one of Khronos's tools and returns what it printed.
fn filter(name: &str, args: &[&str], module: &[u8]) -> Result<String, Failure> {
    let mut command = Command::new(tool("bin", name));
    command.args(args).arg("-").stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().map_err(|error| format!("cannot run {name} ({error}); `tests/run` installs it"))?;
    child.stdin.take().unwrap().write_all(module)?;
    let done = child.wait_with_output()?;
    if !done.status.success() {
        return Err(format!("{name}: {}", String::from_utf8_lossy(&done.stderr)).into());
    }
    Ok(String::from_utf8_lossy(&done.stdout).into_owned())
}

/// Runs spirv-val for the environment and the layout rules that `flags` choose.
pub fn validate(module: &[u8], flags: &[impl AsRef<str>]) -> Result<(), Failure> {
    use hlspv::{LayoutRules, TargetEnv};
    let options = hlspv::Options::from_args(flags)?;
    let environment = match options.target_env {
        TargetEnv::Vulkan1_0 => "vulkan1.0",
        TargetEnv::Vulkan1_1 => "vulkan1.1",
        TargetEnv::Vulkan1_1Spirv1_4 => "vulkan1.1spv1.4",
        TargetEnv::Vulkan1_2 => "vulkan1.2",
        TargetEnv::Universal1_5 => "spv1.5",
        _ => "vulkan1.3",
    };
    let layout = match options.layout {
        LayoutRules::DirectX | LayoutRules::Scalar => "--scalar-block-layout",
        _ => "--relax-block-layout",
    };
    filter("spirv-val", &["--target-env", environment, layout], module).map(drop)
}

/// The text that spirv-dis makes of `module`, with its friendly names.
pub fn disassemble(module: &[u8]) -> Result<String, Failure> {
    filter("spirv-dis", &["--no-header", "--no-indent"], module)
}
