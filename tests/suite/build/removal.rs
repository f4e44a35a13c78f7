//! A build removes what it wrote and no longer wants, and nothing else.

use super::{cache, contents, index, kernel, outputs, summary, summary_of, table};
use crate::harness::{self, Scratch};
use std::fs;
use std::process::Stdio;

/// Builds `a.hlsl` under each of the names.
fn build(project: &Scratch, top: &str, names: &[&str]) -> String {
    project.write("a.hlsl", &kernel("", "1"));
    let tables = String::from_iter(names.iter().map(|name| table("a", &format!("name = '{name}'"))));
    project.write("hlspv.toml", &format!("out_dir = 'out'\n{top}\n{tables}"));
    summary(project)
}

#[test]
fn only_our_own_unchanged_outputs_go() {
    let project = Scratch::new();
    build(&project, "reflect = true", &["kept", "gone", "sub/gone", "edited"]);
    fs::copy(project.0.join("out/gone.spv"), project.0.join("out/copy.spv")).unwrap();
    project.write("out/edited.spv", "mine now");
    project.write("out/sub/notes.txt", "mine");
    assert_eq!(build(&project, "", &["kept"]), "1 compiled, 0 up to date, 0 failed, 6 removed");
    assert_eq!(outputs(&project), ["copy.spv", "edited.spv", "index.json", "kept.spv", "sub/notes.txt"]);

    // What has been removed is forgotten.
    fs::copy(project.0.join("out/copy.spv"), project.0.join("out/gone.spv")).unwrap();
    assert_eq!(build(&project, "", &["kept"]), "0 compiled, 1 up to date, 0 failed");
}

#[test]
fn a_file_that_no_build_wrote_is_not_replaced() {
    for (top, name) in
        [("", "a.spv"), ("reflect = true", "a.json"), ("", "index.json"), ("pack = true", "shaders.pack")]
    {
        let (project, path) = (Scratch::new(), &format!("out/{name}"));
        project.write("a.hlsl", &kernel("", "1"));
        project.write("hlspv.toml", &format!("out_dir = 'out'\n{top}\n{}", table("a", "")));
        project.write(path, "{ mine }");
        for _ in 0..2 {
            let (status, messages) = project.run(&["build"]);
            assert!(status == 1 && messages.contains(name) && messages.contains("no build wrote"), "{messages}");
            assert_eq!(project.text(path), "{ mine }");
        }
        fs::remove_file(project.0.join(path)).unwrap();
        assert!(summary(&project).ends_with("0 failed"), "{name}");

        // An output is known by its name in the journal, or else by how it starts.
        let whole = project.read(path);
        project.write(path, "damaged");
        assert!(summary(&project).ends_with("0 failed") && project.read(path) == whole, "{name}");
        fs::remove_file(cache(&project)).unwrap();
        project.write("a.hlsl", &kernel("", "2"));
        assert_eq!(summary(&project), "1 compiled, 0 up to date, 0 failed", "{name}");
    }
}

#[test]
fn a_broken_manifest_removes_nothing_and_a_stale_module_goes_with_its_shader() {
    let project = Scratch::new();
    build(&project, "", &["one", "two"]);
    build(&project, "mistake = 1", &["one"]);
    assert_eq!(build(&project, "defines = { b = '(' }", &["one", "two"]), "0 compiled, 0 up to date, 2 failed");
    assert_eq!(outputs(&project), ["index.json", "one.spv", "two.spv"]);
    assert!(build(&project, "", &["one"]).ends_with("1 removed"));
}

#[test]
fn packs_and_targets_replace_what_came_before() {
    let project = Scratch::new();
    for (top, wanted) in [
        ("", &["a.spv", "index.json"][..]),
        ("pack = true", &["shaders.pack"]),
        ("[target.x]\n[target.y]\npack = true", &["x/a.spv", "x/index.json", "y/shaders.pack"]),
        ("[target.y]", &["y/a.spv", "y/index.json"]),
        ("", &["a.spv", "index.json"]),
    ] {
        build(&project, top, &["a"]);
        assert_eq!(outputs(&project), wanted, "{top}");
    }
}

#[test]
fn manifests_that_share_a_folder_leave_each_other_alone() {
    let project = Scratch::new();
    let build = |folder: &str, names: &[&str]| {
        project.write(&format!("{folder}/a.hlsl"), &kernel("", "1"));
        let tables = String::from_iter(names.iter().map(|name| table("a", &format!("name = '{name}'"))));
        project.write(&format!("{folder}/hlspv.toml"), &format!("out_dir = '../out'\n{tables}"));
        summary_of(&project, &[&format!("{folder}/hlspv.toml")])
    };
    build("first", &["both", "one"]);
    build("second", &["both", "two", "three"]);
    build("second", &["two"]);
    assert_eq!(outputs(&project), ["both.spv", "index.json", "one.spv", "two.spv"]);
}

#[test]
#[cfg(unix)]
fn nothing_goes_that_a_link_leads_to() {
    let project = Scratch::new();
    let move_and_link = |from: &str, to: &str| {
        fs::rename(project.0.join(from), project.0.join(to)).unwrap();
        std::os::unix::fs::symlink(project.0.join(to), project.0.join(from)).unwrap();
    };
    build(&project, "", &["file", "folder/a", "old/a"]);
    move_and_link("out/file.spv", "outside.spv");
    move_and_link("out/folder", "outside");
    std::os::unix::fs::symlink("old", project.0.join("out/new")).unwrap();
    assert_eq!(build(&project, "", &["new/a"]), "0 compiled, 1 up to date, 0 failed");
    for path in ["outside.spv", "outside/a.spv", "out/file.spv", "out/new/a.spv"] {
        assert!(project.0.join(path).is_file(), "{path}");
    }
}

#[test]
fn an_output_that_a_shader_reads_stays() {
    let project = Scratch::new();
    build(&project, "", &["a", "read"]);
    project.write("a.hlsl", &kernel("#if __has_include(\"out/read.spv\")\n#endif", "1"));
    project.write("hlspv.toml", &format!("out_dir = 'out'\n{}", table("a", "")));
    assert_eq!((summary(&project), outputs(&project).len()), ("1 compiled, 0 up to date, 0 failed".into(), 3));
}

#[test]
fn a_journal_that_names_files_outside_is_not_obeyed() {
    let project = Scratch::new();
    build(&project, "", &["a", "xx/victim"]);
    fs::copy(project.0.join("out/a.spv"), project.0.join("victim.spv")).unwrap();
    // The frame has its length and its checksum, then a kind, the name's length, the name and a digest.
    let mut journal = fs::read(cache(&project)).unwrap();
    let name = journal.windows(9).position(|bytes| bytes == b"xx/victim").unwrap();
    journal[name..name + 2].copy_from_slice(b"..");
    let payload = &journal[name - 2..][..usize::from(journal[name - 10])];
    let sum = (xxhash_rust::xxh3::xxh3_128(payload) as u32).to_le_bytes();
    journal[name - 6..name - 2].copy_from_slice(&sum);
    fs::write(cache(&project), journal).unwrap();
    assert_eq!(build(&project, "", &["a"]), "0 compiled, 1 up to date, 0 failed");
    assert!(project.0.join("victim.spv").is_file());
}

/// The build is killed where it waits to read a pipe, so what it has done by then is known exactly.
#[test]
#[cfg(unix)]
fn an_interrupted_build_resumes_and_knows_what_it_wrote() {
    for top in ["pack = true", "pack = false"] {
        let (project, whole) = (Scratch::new(), Scratch::new());
        let manifest = |values: &str| format!("out_dir = 'out'\n{top}\n{}{}", table("a", values), table("last", ""));
        for project in [&project, &whole] {
            project.write("a.hlsl", &kernel("", "N"));
            project.write("hlspv.toml", &manifest("permutations.N = [1, 2, 3, 4]"));
        }
        let pipe = project.0.join("last.hlsl");
        harness::succeed(std::process::Command::new("mkfifo").arg(&pipe));
        let mut build = harness::hlspv(&project.0).args(["build", "-j1"]).stderr(Stdio::null()).spawn().unwrap();
        let writer = fs::File::options().write(true).open(&pipe).unwrap();
        build.kill().and_then(|()| build.wait()).unwrap();
        drop(writer);
        fs::remove_file(pipe).unwrap();
        // The last frame is torn.
        let journal = [fs::read(cache(&project)).unwrap(), vec![200, 0, 0, 0, 1, 2, 3, 4, 5]].concat();
        fs::write(cache(&project), journal).unwrap();

        for project in [&project, &whole] {
            project.write("last.hlsl", &kernel("", "9"));
            project.write("hlspv.toml", &manifest("permutations.N = [1, 2, 3]"));
        }
        assert!(summary(&project).starts_with("1 compiled, 3 up to date, 0 failed"), "{top}");
        summary(&whole);
        assert!(contents(&project.0.join("out")) == contents(&whole.0.join("out")), "{top}");
        assert_eq!(fs::read(cache(&project)).unwrap(), fs::read(cache(&whole)).unwrap());
    }
}

#[test]
fn a_journal_that_is_cut_or_changed_anywhere_costs_only_compiles() {
    let project = Scratch::new();
    build(&project, "", &["a", "b"]);
    let (wanted, path) = (contents(&project.0.join("out")), cache(&project));
    let journal = fs::read(&path).unwrap();
    for at in (0..journal.len()).step_by(17) {
        let mut changed = journal.clone();
        changed[at] ^= 0x55;
        fs::write(&path, if at % 2 == 0 { &journal[..at] } else { &changed }).unwrap();
        assert!(project.run(&["build"]).0 == 0 && contents(&project.0.join("out")) == wanted, "{at}");
        assert_eq!(fs::read(&path).unwrap(), journal);
    }
}

#[test]
fn nothing_goes_while_a_job_fails_and_a_stale_module_is_listed_as_it_is() {
    let project = Scratch::new();
    build(&project, "", &["a"]);
    let write =
        |top: &str, keys: &str| project.write("hlspv.toml", &format!("out_dir = 'out'\n{top}\n{}", table("a", keys)));
    write("", "name = 'a'\nentry = 'typo'");
    for _ in 0..2 {
        summary(&project);
        assert_eq!((&index(&project)[0]["entry"], &index(&project)[0]["stale"]), (&"main".into(), &true.into()));
    }
    for top in ["", "pack = true", "[target.t]"] {
        write(top, "entry = 'typo'");
        assert!(summary(&project).ends_with("1 failed") && project.0.join("out/a.spv").exists(), "{top}");
    }
    write("pack = true", "");
    summary(&project);
    assert_eq!(outputs(&project), ["shaders.pack"]);
    write("pack = true", "name = 'a'\nentry = 'typo'");
    summary(&project);
    assert_eq!(
        hlspv::pack::Pack::new(&project.read("out/shaders.pack")).unwrap().find("a", &[]).unwrap().entry_point,
        "main"
    );
}

#[test]
#[cfg(unix)]
fn a_source_or_a_manifest_that_is_missing_for_a_while_loses_nothing() {
    let project = Scratch::new();
    let inner = "[[shader]]\nfiles = ['*.hlsl']\nprofile = 'cs_6_0'";
    for (name, text) in
        [("hlspv.toml", "out_dir = 'out'\ninclude = ['inner.toml']"), ("inner.toml", inner), ("real", &kernel("", "1"))]
    {
        project.write(name, text);
    }
    std::os::unix::fs::symlink("real", project.0.join("a.hlsl")).unwrap();
    summary(&project);
    fs::remove_file(project.0.join("real")).unwrap();
    assert_eq!(summary(&project), "0 compiled, 0 up to date, 1 failed");
    project.write("inner.toml", "");
    assert!(
        project.run(&["build"]).1.contains("this manifest is empty") && outputs(&project) == ["a.spv", "index.json"]
    );
}
