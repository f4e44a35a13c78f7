//! The command under the name `dxc`, where a call without `-spirv` is for DXIL and so for the real DXC.

use crate::inputs::{Identity, Inputs};
use crate::{Failure, arguments, compile};
use hlspv::{CommandLine, DiagnosticsFormat};
use std::env;
use std::ffi::OsStr;
use std::path::Path;
use std::process::{Command, ExitCode};

const VARIABLE: &str = "HLSPV_DXC";

pub fn is_the_name() -> bool {
    let name = env::args_os().next().unwrap_or_default();
    Path::new(&name).file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case("dxc"))
}

pub fn run(mut inputs: Inputs) -> Result<ExitCode, Failure> {
    let args = arguments::read(&mut inputs);
    let wants_spirv = args.as_ref().is_ok_and(CommandLine::asks_for_spirv);
    if let Some(real) = env::var_os(VARIABLE).filter(|real| !real.is_empty() && !wants_spirv) {
        return forward(&real);
    }
    let line = CommandLine::parse(args?);
    let makes_no_code = |line: &CommandLine| line.preprocess || line.list_dependencies || line.help || line.version;
    if !wants_spirv && !line.as_ref().is_ok_and(makes_no_code) {
        let advice = format!("add `-spirv`, or set {VARIABLE} to the path of DXC's own command");
        return Err(format!("this command is for DXIL, and hlspv writes only SPIR-V: {advice}").into());
    }
    let mut line = line?;
    line.options.hide_spirv_macros = !wants_spirv;
    if line.diagnostics_format == DiagnosticsFormat::Human {
        line.diagnostics_format = DiagnosticsFormat::Dxc;
    }
    compile::run(line, inputs)
}

fn forward(real: &OsStr) -> Result<ExitCode, Failure> {
    let refusal = |why: String| format!("{VARIABLE} names `{}`, which {why}", real.display()).into();
    if Identity::of(real).is_some_and(|real| env::current_exe().ok().and_then(Identity::of) == Some(real)) {
        return Err(refusal("is hlspv, and not DXC's own command".into()));
    }
    // Without the variable, another copy of hlspv cannot call itself for ever.
    let mut command = Command::new(real);
    command.args(env::args_os().skip(1)).env_remove(VARIABLE);
    #[cfg(unix)]
    let error = std::os::unix::process::CommandExt::exec(&mut command);
    // DXC exits with an `HRESULT`, which is too large for an `ExitCode`.
    #[cfg(not(unix))]
    let Err(error) =
        command.status().map(|status| -> std::convert::Infallible { std::process::exit(status.code().unwrap_or(1)) });
    Err(refusal(format!("cannot be run: {error}")))
}
