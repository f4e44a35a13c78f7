//! What a resolver is asked, and which paths are one file, as `#pragma once` needs to know.
#![cfg(unix)]

use crate::harness::{Memory, Scratch};
use hlspv::{Compiler, Include, IncludeResolver, Options, Outcome, Source};
use std::fs;
use std::os::unix::fs::symlink;
use std::sync::Mutex;

const ONCE: &str = "#pragma once\nentered\n";

/// The words that are left of `#include`s of these paths.
fn included(project: &Scratch, paths: &[&str]) -> Vec<String> {
    project.write("main.hlsl", &paths.iter().map(|path| format!("#include \"{path}\"\n")).collect::<String>());
    assert_eq!(project.run(&["-P", "-Fi", "main.i", "main.hlsl"]), (0, String::new()));
    project.text("main.i").lines().filter(|line| !line.is_empty() && !line.starts_with('#')).map(String::from).collect()
}

#[test]
fn one_file_is_entered_once_by_any_path() {
    let project = Scratch::new();
    project.write("a/once.h", ONCE);
    symlink("a", project.0.join("folder")).unwrap();
    symlink("a/once.h", project.0.join("soft.h")).unwrap();
    fs::hard_link(project.0.join("a/once.h"), project.0.join("hard.h")).unwrap();
    let absolute = project.0.join("a/once.h").display().to_string();
    let paths = ["a/once.h", "./a//once.h", "a/../a/once.h", "folder/once.h", "soft.h", "hard.h", &absolute];
    assert_eq!(included(&project, &paths), ["entered"]);
}

#[test]
fn two_files_with_one_name_and_one_text_are_two() {
    let project = Scratch::new();
    project.write("a/once.h", ONCE);
    project.write("b/once.h", ONCE);
    assert_eq!(included(&project, &["a/once.h", "b/once.h", "a/once.h"]), ["entered", "entered"]);
}

#[test]
fn the_parent_of_a_link_is_that_of_its_target() {
    let project = Scratch::new();
    project.write("word.h", "near");
    project.write("a/word.h", "far");
    project.write("a/b/unused", "");
    symlink("a/b", project.0.join("link")).unwrap();
    assert_eq!(included(&project, &["word.h", "link/../word.h"]), ["near", "far"]);
    assert_eq!(included(&project, &["link/../word.h", "word.h"]), ["far", "near"]);

    project.write("a/both.h", "#include \"word.h\"");
    symlink("a/both.h", project.0.join("both.h")).unwrap();
    assert_eq!(included(&project, &["link/../both.h"]), ["far"]);
}

#[test]
fn a_resolver_without_links_knows_a_file_by_its_path() {
    let files = Memory(&[("a/once.h", ONCE.as_bytes()), ("b/once.h", ONCE.as_bytes())]);
    let text = "#include \"a/once.h\"\n#include \"b/../a/once.h\"\n#include \"b/once.h\"";
    let outcome =
        Compiler::new().preprocess(&Source::new("main.hlsl", text).with_includes(&files), &Options::default());
    assert_eq!(outcome.into_result().unwrap().matches("entered").count(), 2);
}

#[test]
fn a_build_notices_a_link_that_becomes_a_copy() {
    let project = Scratch::new();
    project.write("hlspv.toml", "out_dir = 'out'\n[[shader]]\nfile = 'a.hlsl'\nprofile = 'ps_6_0'");
    project.write("a.hlsl", "float main() : SV_Target { return 1\n#include \"one.h\"\n#include \"two.h\"\n; }");
    project.write("one.h", "#pragma once\n+ 1");
    symlink("one.h", project.0.join("two.h")).unwrap();
    let build = || (project.run(&["build"]).1, project.read("out/a.spv"));
    let linked = build().1;
    assert_eq!(build().0, "0 compiled, 1 up to date, 0 failed\n");
    fs::remove_file(project.0.join("two.h")).unwrap();
    project.write("two.h", "#pragma once\n+ 1");
    assert_ne!(build().1, linked);
}

#[test]
fn a_carriage_return_alone_ends_a_line_among_other_endings() {
    let project = Scratch::new();
    project.write("mixed.h", "one\r\n// comment\rtwo\n#define THREE \\\r\nthree\rTHREE\r");
    assert_eq!(included(&project, &["mixed.h"]), ["one", "two", "three"]);
}

/// Preprocesses `shaders/main.hlsl` with a closure, and returns the paths that this is asked for.
fn asked_of_a_closure(text: &str, files: Memory, args: &[&str]) -> (Vec<String>, Outcome<String>) {
    let asked = Mutex::new(Vec::new());
    let read = |path: &str| {
        asked.lock().unwrap().push(path.to_owned());
        files.read(path)
    };
    let source = Source::new("shaders/main.hlsl", text).with_includes(&read);
    let outcome = Compiler::new().preprocess(&source, &Options::from_args(args).unwrap());
    (asked.into_inner().unwrap(), outcome)
}

#[test]
fn a_closure_gets_the_steps_of_a_name_taken_and_its_own_folders_as_it_spelled_them() {
    let files = Memory(&[("common/a.h", b"#include \"./b/../b.h\""), ("common/b.h", b""), ("./x/../y/c.h", b"")]);
    let (asked, outcome) = asked_of_a_closure("#include \"../common/a.h\"\n#include <c.h>", files, &["-I./x/../y"]);
    assert_eq!(asked, ["common/a.h", "common/b.h", "./x/../y/c.h"]);
    assert_eq!(outcome.files[1..], asked);
    assert!(outcome.value.is_some());
}

#[test]
fn the_folder_of_the_built_in_headers_is_never_asked_for() {
    let text = "#include <vk/khr/cooperative_matrix.h>\n#include \"../x.h\"";
    let (asked, outcome) = asked_of_a_closure(text, Memory(&[("../x.h", b"")]), &[]);
    assert!(asked.iter().all(|path| !path.contains("built-in")), "{asked:?}");
    assert_eq!((outcome.value, &outcome.files[1..]), (None, &["x.h".to_owned()][..]));
}

#[test]
fn a_missing_header_is_among_the_files_and_a_passed_folder_is_not() {
    let (text, files) = ("#include \"found.h\"\n#include \"lost.h\"", [("inc/found.h", &b""[..])]);
    let failed = asked_of_a_closure(text, Memory(&files), &["-Iinc"]).1;
    assert_eq!(failed.files, ["shaders/main.hlsl", "inc/found.h", "shaders/lost.h", "inc/lost.h"]);
    assert_eq!(failed.absent, ["shaders/found.h", "shaders/lost.h", "inc/lost.h"]);

    let text = "#include \"found.h\"\n#if __has_include(\"lost.h\")\n#endif";
    let passed = asked_of_a_closure(text, Memory(&files), &["-Iinc"]).1;
    assert_eq!((&passed.files[..], passed.absent), (&failed.files[..2], failed.absent));
}

#[test]
fn a_resolver_may_choose_a_file_by_its_includer_and_its_form() {
    struct Packages(Memory<'static>);
    impl IncludeResolver for Packages {
        fn locate(&self, include: &Include) -> Option<String> {
            let package = include.includer.split_once(':').map_or("game", |(package, _)| package);
            include.is_angled.then(|| format!("{package}:{}", include.name))
        }
        fn read(&self, path: &str) -> std::io::Result<Vec<u8>> {
            self.0.read(path)
        }
    }
    let files =
        Packages(Memory(&[("game:a.h", b"one"), ("fx:b.h", b"#include <a.h>"), ("fx:a.h", b"two"), ("a.h", b"three")]));
    let text = "#include <a.h>\n#include \"fx:b.h\"\n#include \"a.h\"";
    let outcome =
        Compiler::new().preprocess(&Source::new("main.hlsl", text).with_includes(&files), &Options::default());
    assert_eq!(outcome.files, ["main.hlsl", "game:a.h", "fx:b.h", "fx:a.h", "a.h"]);
}

#[test]
fn a_resolver_runs_on_the_callers_stack_and_its_panic_is_an_error() {
    let here = 0_u8;
    let read = |_: &str| {
        let there = 0_u8;
        panic!("near: {}", (&raw const here).addr().abs_diff((&raw const there).addr()) < 64 << 10)
    };
    let source = Source::new("main.hlsl", "#include \"a.h\"").with_includes(&read);
    let error = Compiler::new().preprocess(&source, &Options::default()).into_result().unwrap_err();
    assert_eq!(error.to_string(), "error[E0003]: internal error: near: true");
}
