//! Runs what is under `examples`.

use crate::harness::{Scratch, succeed, tool};
use std::path::Path;
use std::process::Command;
use std::{env, fs};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
/// What a tutorial prints follows this, as comments.
const OUTPUT: &str = "// It prints:\n";

fn cargo(args: &str) -> Command {
    let mut command = Command::new(env!("CARGO"));
    command.args(args.split(' ')).current_dir(ROOT);
    command
}

#[test]
fn tutorials_print_what_they_say() {
    let profile = if cfg!(debug_assertions) { "dev" } else { "release" };
    succeed(&mut cargo(&format!("build --quiet --all-features --examples --profile {profile}")));
    crate::dxcompiler::library();
    let mut count = 0;
    for entry in fs::read_dir(Path::new(ROOT).join("examples")).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_stem().unwrap().to_str().unwrap();
        if !name.starts_with(char::is_numeric) {
            continue;
        }
        let (scratch, program) = (Scratch::new(), Path::new(env!("CARGO_BIN_EXE_hlspv")).with_file_name("examples"));
        let libraries = tool("lib", "libvulkan.so.1").with_file_name("");
        let printed =
            succeed(Command::new(program.join(name)).current_dir(&scratch.0).env("LD_LIBRARY_PATH", libraries));
        let comments: String = printed.lines().map(|line| format!("// {line}").trim_end().to_owned() + "\n").collect();

        let file = if path.is_dir() { path.join("main.rs") } else { path.clone() };
        let text = fs::read_to_string(&file).unwrap();
        let (code, said) = text.split_once(OUTPUT).unwrap();
        if env::var_os("HLSPV_BLESS").is_some() {
            fs::write(file, [code, OUTPUT, &comments].concat()).unwrap();
        } else {
            assert!(said == comments, "{name} prints this (HLSPV_BLESS=1 stores it):\n{printed}");
        }
        if printed.contains("Saved ball.png") {
            assert_shows_a_ball(&scratch.read("ball.png"));
        }
        count += 1;
    }
    assert_eq!(count, 14);
}

fn assert_shows_a_ball(file: &[u8]) {
    let mut reader = png::Decoder::new(std::io::Cursor::new(file)).read_info().unwrap();
    let mut pixels = vec![0; 4 * 256 * 256];
    reader.next_frame(&mut pixels).unwrap();
    // The middle faces the viewer, so its light is 0.2 + 1 / sqrt(3).
    for (index, wanted) in [(0, [26, 26, 51, 255]), (128 * 256 + 128, [197, 98, 39, 255])] {
        let found = &pixels[4 * index..][..4];
        assert!(found.iter().zip(wanted).all(|(&found, wanted)| found.abs_diff(wanted) <= 2), "{found:?}");
    }
}

#[test]
fn the_c_header_is_current() {
    let config = cbindgen::Config::from_file(format!("{ROOT}/src/capi/cbindgen.toml")).unwrap();
    let bindings = cbindgen::Builder::new().with_config(config).with_src(format!("{ROOT}/src/capi/mod.rs")).generate();
    let changed = bindings.unwrap().write_to_file(format!("{ROOT}/src/capi/hlspv.h"));
    assert!(!changed, "src/capi/hlspv.h was out of date, and has been rewritten");
}

#[test]
fn the_c_example_runs_clean() {
    let scratch = Scratch::new();
    let ninja = tool("bin", "ninja");
    succeed(
        Command::new(tool("bin", "cmake"))
            .args(["-G", "Ninja", "-DHLSPV_PROFILE=dev", &format!("-DCMAKE_MAKE_PROGRAM={}", ninja.display())])
            .arg(format!("{ROOT}/examples/c"))
            .current_dir(&scratch.0),
    );
    succeed(Command::new(ninja).current_dir(&scratch.0));
    let checks = ["--error-exitcode=9", "--leak-check=full", "--errors-for-leak-kinds=definite,indirect"];
    let printed = succeed(Command::new("valgrind").args(checks).arg(scratch.0.join("example")));
    for part in [
        "shaders/tinted.hlsl includes ../common/tint.hlsli in quotes",
        "words from shaders/tinted.hlsl common/tint.hlsli\n{",
        "\"stage\":\"pixel\"",
        "tint.hlsli:1:28: error",
        "Error E0301 on line 1\nWrite saturate in columns 28 to 35 of common/tint.hlsli",
        "on line 1\n0 words from shaders/tinted.hlsl common/tint.hlsli\n",
        "#line 1 \"common/tint.hlsli\"",
        "\"name\":\"shaders/tinted.hlsl:main\"",
        "\"cycles\":",
    ] {
        assert!(printed.contains(part), "{printed}");
    }
}

#[test]
fn a_build_script_needs_no_default_features() {
    let mut command = cargo("run --quiet --manifest-path examples/build-script/Cargo.toml --target-dir target");
    let printed = succeed(&mut command);
    assert!(printed.ends_with("and a particle 32.\n"), "{printed}");
}
