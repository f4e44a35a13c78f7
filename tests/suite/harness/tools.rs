//! Khronos's tools. The fuzzers use this file too.

use super::Failure;
use std::env;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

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
