//! hlspv in DXC's place: the library, through hassle-rs and from C++, and the command under the name `dxc`.
#![cfg(unix)]

use crate::harness::{Scratch, succeed};
use hassle_rs::{Dxc, DxcBlob, DxcIncludeHandler};
use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const HLSPV: &str = env!("CARGO_BIN_EXE_hlspv");
const SHADER: &str =
    "#include \"tint.h\"\nfloat4 tinted(float4 color : COLOR) : SV_Target { return color * TINT * GAIN; }";
const HEADER: &str = "#define TINT 0.5";

/// Builds the library.
pub fn library() -> &'static Path {
    static PATH: OnceLock<PathBuf> = OnceLock::new();
    PATH.get_or_init(|| {
        let folder = Path::new(HLSPV).parent().unwrap();
        let profile = folder.file_name().filter(|&name| name != "debug").unwrap_or("dev".as_ref());
        // With an example, the dependencies have the features that they have for the tests, and are not built again.
        let args = "build --quiet --workspace --all-features --lib --example 01_first_shader --profile".split(' ');
        succeed(Command::new(env!("CARGO")).args(args).arg(profile).current_dir(ROOT));
        folder.join(format!("{DLL_PREFIX}dxcompiler{DLL_SUFFIX}"))
    })
}

#[test]
fn hassle_gets_the_module_of_the_command() {
    struct Header(Vec<String>);
    impl DxcIncludeHandler for Header {
        fn load_source(&mut self, path: String) -> Option<String> {
            self.0.push(path);
            Some(HEADER.into())
        }
    }
    let project = Scratch::new();
    project.write("a.hlsl", SHADER);
    project.write("tint.h", HEADER);
    assert_eq!(project.run(&["-Tps_6_0", "-Etinted", "-DGAIN=3", "a.hlsl", "-Fo", "a.spv", "-Fc", "a.txt"]).0, 0);

    let dxc = Dxc::new(Some(library().into())).unwrap();
    let (compiler, utils, mut header) = (dxc.create_compiler().unwrap(), dxc.create_library().unwrap(), Header(vec![]));
    let text = |blob: DxcBlob| utils.get_blob_as_string(&blob).unwrap().trim_end_matches('\0').to_owned();
    let (source, gain) = (utils.create_blob_with_encoding_from_str(SHADER).unwrap(), [("GAIN", Some("3"))]);
    let mut compile = |args, defines| {
        let result = compiler.compile(&source, "a.hlsl", "tinted", "ps_6_0", args, Some(&mut header), defines);
        result.map(|done| done.get_result().unwrap()).map_err(|(done, _)| text(done.get_error_buffer().unwrap().into()))
    };
    let module = compile(&["-spirv"], &gain).unwrap();
    assert_eq!(module.to_vec::<u8>(), project.read("a.spv"));
    assert_eq!(text(compiler.disassemble(&module).unwrap().into()), project.text("a.txt"));
    assert!(compile(&["-spirv"], &[]).err().unwrap().starts_with("a.hlsl:2:73: error: unknown name `GAIN`"));
    assert!(compile(&[], &gain).err().unwrap().contains("is for DXIL"));

    let preprocessed = compiler.preprocess(&source, "a.hlsl", &["-spirv"], Some(&mut header), &gain).ok().unwrap();
    assert!(text(preprocessed.get_result().unwrap()).contains("color * 0.5 * 3"));
    assert_eq!(header.0, ["./tint.h"; 3]);
    assert!(dxc.create_reflector().is_err());
}

#[test]
fn a_cpp_client_finds_every_interface_right_and_no_leak() {
    let scratch = Scratch::new();
    for (name, flags) in [("checks", &["-pthread", "-ldl"]), ("stand_in", &["-shared", "-fPIC"])] {
        let source = format!("{ROOT}/tests/dxcompiler/{name}.cpp");
        let common = ["-std=c++17", "-Wall", "-Wextra", "-Wpedantic", "-Werror", &source, "-o", name];
        succeed(Command::new("c++").args(common).args(flags).current_dir(&scratch.0));
    }
    let run = |command: &mut Command| succeed(command.arg(library()).arg("stand_in").current_dir(&scratch.0));
    assert_eq!(run(&mut Command::new(scratch.0.join("checks"))), "All checks hold.\n");
    let checks = ["--error-exitcode=9", "--leak-check=full", "--errors-for-leak-kinds=definite,indirect", "./checks"];
    // glibc's `wmemcmp` reads whole vectors, which older versions of valgrind take for a fault.
    scratch.write("known", "{\nwmemcmp\nMemcheck:Addr32\nfun:__wmemcmp_*\n}\n");
    assert_eq!(run(Command::new("valgrind").arg("--suppressions=known").args(checks)), "All checks hold.\n");
}

#[test]
fn under_the_name_dxc_only_spirv_is_made_here() {
    let project = Scratch::new();
    project.write("a.hlsl", SHADER);
    project.write("tint.h", &format!("{HEADER}\n#ifndef __spirv__\nstatic int for_dxil;\n#endif"));
    project.write("flags", "-spirv -Tps_6_0 -Etinted");
    project.write("real", "#!/bin/sh\nprintf '%s|' \"$@\" >&2\nexit 7");
    fs::set_permissions(project.0.join("real"), fs::Permissions::from_mode(0o755)).unwrap();
    symlink(HLSPV, project.0.join("dxc")).unwrap();
    let dxc = |real: &str, args: &[&str]| {
        let mut command = Command::new(project.0.join("dxc"));
        let done = command.args(args).env("HLSPV_DXC", real).current_dir(&project.0).output().unwrap();
        (done.status.code().unwrap(), String::from_utf8(done.stderr).unwrap())
    };
    let for_dxil = ["-Tps_6_0", "-Etinted", "-DGAIN=1 + 2", "a.hlsl", "-Fo", "a.bin"];
    for (real, message) in [("", "add `-spirv`, or set HLSPV_DXC"), ("./dxc", "is hlspv"), ("./none", "cannot be run")]
    {
        let (status, said) = dxc(real, &for_dxil);
        assert!(status == 1 && said.contains(message), "{said}");
    }
    assert_eq!(dxc("./real", &for_dxil), (7, for_dxil.join("|") + "|"));
    assert!(!project.0.join("a.bin").exists());

    assert_eq!(dxc("./real", &["@flags", "-DGAIN", "a.hlsl", "-Fo", "a.bin"]), (0, String::new()));
    assert!(project.read("a.bin").starts_with(&[3, 2, 0x23, 7]));
    assert!(
        dxc("", &["@flags", "a.hlsl"]).1.starts_with("a.hlsl:2:73: error: unknown name `GAIN` [E0301]\nfloat4 tinted(")
    );
    assert_eq!(dxc("", &["-P", "a.hlsl"]).0, 0);
    assert!(project.text("a.i").contains("for_dxil"));
}
