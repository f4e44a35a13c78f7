//! What a manifest can say, and what is said of its mistakes.

use super::{MANIFEST, index, kernel, outputs, project, summary, summary_of, table};
use crate::harness::{Scratch, hlspv, succeed};

fn listed(project: &Scratch, manifest: &str) -> Vec<String> {
    project.write("hlspv.toml", &format!("out_dir = 'out'\n{manifest}"));
    succeed(hlspv(&project.0).args(["build", "--list"])).lines().map(String::from).collect()
}

#[test]
fn patterns_and_lists_of_entry_points_name_many_shaders() {
    let project = Scratch::new();
    for file in
        ["s/aCS.hlsl", "s/bCS.hlsl", "s/bPS.hlsl", "s/post/aCS.hlsl", "s/.old/cCS.hlsl", "s/.#aCS.hlsl", "s/[x].hlsl"]
    {
        project.write(file, "");
    }
    #[cfg(unix)]
    std::os::unix::fs::symlink("..", project.0.join("s/post/up")).unwrap();
    let names = |keys: &str| listed(&project, &format!("[[shader]]\nprofile = 'cs_6_0'\n{keys}"));
    assert_eq!(names("files = ['s/*CS.hlsl']"), ["aCS", "bCS"]);
    assert_eq!(names("files = ['s/**/*CS.hlsl', '!s/b*']\nname = 'fx'"), ["fx/aCS", "fx/post/aCS"]);
    assert_eq!(names("files = ['*/b?S.hlsl']\nentry = 'go'"), ["s/bCS.go", "s/bPS.go"]);
    assert_eq!(names("file = 's/aCS.hlsl'\nname = 'a'\nentry = ['main', 'up']"), ["a", "a.up"]);
    assert_eq!(names("file = 's/[x].hlsl'"), ["%5Bx%5D"]);
}

#[test]
fn combinations_multiply_and_exclusions_take_away() {
    let project = Scratch::new();
    let names = |keys| listed(&project, &table("a", keys));
    assert_eq!(names("switches = ['B', 'A']"), ["a", "a.B=1", "a.A=1", "a.A=1.B=1"]);
    assert_eq!(
        names("combinations = [{ Z = 'x', A = true }, {}]\npermutations = { M = [1, 2] }"),
        ["a.A=1.M=1.Z=x", "a.A=1.M=2.Z=x", "a.M=1", "a.M=2"]
    );
    assert_eq!(
        names(
            "switches = ['S']\npermutations = { Q = [0, 1, 2] }\nexclude = [{ S = false, Q = [1, 2] }, { S = 1, Q = 0 }]"
        ),
        ["a.Q=0", "a.Q=1.S=1", "a.Q=2.S=1"]
    );
    let halves = table("a", "permutations = { N = [1] }") + &table("a", "permutations = { N = [2] }");
    assert_eq!(listed(&project, &halves), ["a.N=1", "a.N=2"]);
}

#[test]
fn targets_and_included_manifests_add_their_settings() {
    let project = Scratch::new();
    let root = "out_dir = 'out'\ninclude = ['*/hlspv.toml']\ninclude_dirs = ['h']\ndefines = { A = 1, B = 1, C = 1 }
        [target.debug]\nargs = ['-O0']\nreflect = true\ndefines = { B = 2 }\n[target.release]\n";
    project.write("hlspv.toml", &format!("{root}{}", table("top", "targets = ['release']")));
    let inner =
        "out_dir = 'alone'\ninclude_dirs = ['h']\ndefines = { A = 3, B = 3 }\n[target.debug]\ndefines = { C = 4 }\n";
    project.write("fx/hlspv.toml", &format!("{inner}[target.other]\n{}", table("blur", "")));
    let source = kernel("#include <near.h>\n#include <far.h>", "A * 1000 + B * 100 + C * 10 + NEAR + FAR");
    for (file, text) in [("top.hlsl", &*source), ("fx/blur.hlsl", &source), ("h/far.h", "#define FAR 0")] {
        project.write(file, text);
    }
    project.write("h/near.h", "#define NEAR 5");
    project.write("fx/h/near.h", "#define NEAR 6");
    assert_eq!(summary_of(&project, &["--target", "debug"]), "1 compiled, 0 up to date, 0 failed");
    assert_eq!(summary(&project), "2 compiled, 1 up to date, 0 failed");
    let [debug, release] = [["blur.json", "blur.spv", "index.json"], ["blur.spv", "index.json", "top.spv"]];
    assert_eq!(
        outputs(&project),
        [debug.map(|it| format!("debug/{it}")), release.map(|it| format!("release/{it}"))].concat()
    );
    for (output, flags) in [
        ("release/top", "top.hlsl -Ih -DA=1 -DB=1 -DC=1"),
        ("release/blur", "fx/blur.hlsl -Ifx/h -Ih -DA=3 -DB=3 -DC=1"),
        ("debug/blur", "fx/blur.hlsl -Ifx/h -Ih -DA=3 -DB=2 -DC=4 -O0"),
    ] {
        project.run(&Vec::from_iter(flags.split(' ').chain(["-Tcs_6_0", "-Fo", "alone.spv"])));
        assert_eq!(project.read(&format!("out/{output}.spv")), project.read("alone.spv"), "{output}");
    }
    assert!(summary_of(&project, &["--target=relaese"]).ends_with("no target `relaese`: did you mean `release`?"));
}

#[test]
fn a_manifest_may_be_saved_in_any_way() {
    let project = project();
    let text = format!("\u{FEFF}{}", MANIFEST.replace('\n', "\r\n"));
    for bytes in [text.clone().into_bytes(), text.encode_utf16().flat_map(u16::to_le_bytes).collect()] {
        std::fs::write(project.0.join("hlspv.toml"), bytes).unwrap();
        assert_eq!((project.run(&["build"]).0, index(&project).len()), (0, 4));
    }
}

#[test]
fn a_mistake_is_shown_at_its_line_before_any_work() {
    let switches = |count| format!("switches = {:?}", Vec::from_iter((0..count).map(|it| format!("S{it}"))));
    let (entry, values, file) = ("entry = \"pixel\"", "[\"1\", 2, \"(1 + 2)\"] }", "file = \"a.hlsl\"");
    let cases = [
        ("profile = \"ps_6_0\"", "profile = \"ps_9\"", "hlspv.toml:9:11: `-T`: `ps_9` is not a profile"),
        ("entry =", "entri =", "hlspv.toml:10:1: unknown field `entri`: did you mean `entry`?"),
        ("entry =", "zzz =", "hlspv.toml:10:1: unknown field `zzz`, expected one of `file`"),
        ("out_dir", "outdir", "hlspv.toml:1:1: unknown field `outdir`: did you mean `out_dir`?"),
        ("out_dir = \"out\"", "", "hlspv.toml:1:1: missing field `out_dir`"),
        ("out_dir", "version = 2\nout_dir", "hlspv.toml:1:11: this hlspv reads version 1"),
        (entry, "args = ['-O0', '-zz']", "hlspv.toml:10:16: unknown flag `-zz`"),
        (entry, "name = '../b'", "hlspv.toml:10:8: a name holds"),
        (entry, "name = 'Index'", "hlspv.toml:10:8: the output name `Index` is taken"),
        (entry, "entry = []", "hlspv.toml:10:9: `entry` needs a name"),
        (entry, "targets = ['debug']", "hlspv.toml:10:12: there is no target `debug`"),
        (entry, "[target.'../up']", "hlspv.toml:10:9: a target's name holds"),
        (entry, "combinations = [{ A = 1 }, { A = true }]", "hlspv.toml:10:28: this combination is listed twice"),
        (entry, "switches = ['A', 'A']", "hlspv.toml:10:18: this shader varies `A` twice"),
        (entry, "switches = ['A=1']", "hlspv.toml:10:13: `A=1` is not the name of a macro"),
        (entry, &switches(100), "hlspv.toml:7:1: the manifest has more permutations than the limit of 16777216"),
        (entry, &switches(24), "hlspv.toml:8:8: the manifest has more permutations than the limit"),
        (values, "[1, 1] }", "hlspv.toml:4:8: the output name `a.SCALE=1` is taken"),
        (values, "['a', 'A'] }", "hlspv.toml:4:8: the output name `a.SCALE=A` is taken"),
        (values, "[] }", "hlspv.toml:6:26: `SCALE` needs at least one value"),
        (
            values,
            "[1] }\nexclude = [{ SCAL = 1 }]",
            "hlspv.toml:7:14: this shader does not vary `SCAL`: did you mean `SCALE`?",
        ),
        (values, "[1] }\nexclude = [{ SCALE = 2 }]", "hlspv.toml:7:14: `SCALE` is never `2`"),
        (values, "[1] }\nexclude = [{ SCALE = 1 }]", "hlspv.toml:7:12: `exclude` leaves this shader no permutation"),
        (file, "files = ['*.hlsl', '*.hlls']", "hlspv.toml:4:20: `*.hlls` matches no file"),
        (file, "files = ['a**']", "hlspv.toml:4:10: `a**` is not a pattern"),
        (file, "", "hlspv.toml:3:1: a shader needs either `file` or `files`"),
        ("include_dirs = [\"include\"]", "include = ['lost.toml']", "hlspv.toml:2:12: `lost.toml` matches no file"),
        (
            "include_dirs = [\"include\"]",
            "include = ['sub/cycle.toml']",
            "sub/cycle.toml:1:12: `sub/../hlspv.toml` includes itself",
        ),
        (
            "include_dirs = [\"include\"]",
            "include = ['sub/flags.toml']",
            "sub/flags.toml:1:15: an included manifest names a folder",
        ),
        ("[[shader]]\nfile = \"b", "[[shader]\nfile = \"b", "hlspv.toml:7:"),
    ];
    let project = project();
    project.write("sub/cycle.toml", "include = ['../hlspv.toml']");
    project.write("sub/flags.toml", "args = ['-I', 'h']");
    for (right, wrong, wanted) in cases {
        project.write("hlspv.toml", &MANIFEST.replace(right, wrong));
        let (status, messages) = project.run(&["build"]);
        assert!(status == 1 && messages.contains(wanted) && !project.0.join("out").exists(), "{wrong}: {messages}");
    }
}
