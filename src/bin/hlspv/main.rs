//! The `hlspv` command, which takes DXC's arguments.

#![cfg_attr(all(target_os = "linux", target_env = "gnu", not(test)), no_main)]

#[cfg(target_os = "linux")]
mod address_space;
mod arguments;
mod as_dxc;
mod build;
mod compile;
mod explain;
mod files;
mod formats;
#[cfg(feature = "gen12")]
mod gen12;
#[cfg(target_os = "linux")]
mod heap;
#[cfg(packaged)]
mod image;
mod inputs;
#[cfg(feature = "lsp")]
mod lsp;
mod render;
#[path = "../../sorting.rs"]
mod sorting;
#[cfg(all(target_os = "linux", target_env = "gnu", not(test)))]
mod start;

use std::process::ExitCode;

/// A failure that has no place in a shader, such as a bad flag or a file that cannot be written.
type Failure = Box<dyn std::error::Error>;

fn main() -> ExitCode {
    run().unwrap_or_else(|failure| {
        report(&failure);
        ExitCode::FAILURE
    })
}

fn report(failure: &Failure) {
    files::print_error(&render::failure(failure));
}

fn run() -> Result<ExitCode, Failure> {
    #[cfg(packaged)]
    image::cache_in_huge_pages();
    let mut inputs = inputs::Inputs::default();
    if as_dxc::is_the_name() {
        return as_dxc::run(inputs);
    }
    let args = arguments::read(&mut inputs)?;
    // Subcommands go here; anything else is a compile.
    #[cfg(feature = "lsp")]
    if args.first().is_some_and(|first| first == "lsp") {
        return lsp::run();
    }
    if args.first().is_some_and(|first| first == "build") {
        return build::run(&args[1..], inputs);
    }
    if args.first().is_some_and(|first| first == "explain") {
        return explain::run(&args[1..]);
    }
    #[cfg(feature = "gen12")]
    if args.first().is_some_and(|first| first == "gen") {
        return gen12::run(&args[1..], inputs);
    }
    compile::run(hlspv::CommandLine::parse(args)?, inputs)
}
