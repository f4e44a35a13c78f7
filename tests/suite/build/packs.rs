//! Packs, as the readers in Rust and in C see them.

use super::{contents, index, kernel, outputs, summary, summary_of, table};
use crate::harness::{Scratch, succeed};
use hlspv::pack::{Pack, PackError};
use std::fs;
use std::process::Command;

const SOURCE: &str = "#ifndef Q\n#define Q 0\n#endif\n#ifndef R\n#define R 0\n#endif";

fn project(top: &str) -> Scratch {
    let project = Scratch::new();
    let keys = "switches = ['A']\npermutations = { N = [10, 9, '(1 + 8)'] }\nexclude = [{ A = 1, N = 10 }]
        combinations = [{ Q = 2 }, {}, { Q = 1, R = 1 }, { Q = 2, R = 1 }]";
    let tables =
        [table("z", "args = ['-fspv-entrypoint-name=go']"), table("a", keys), table("a", "permutations.N = [5]")];
    project.write("hlspv.toml", &format!("out_dir = 'out'\nreflect = true\n{top}\n{}", tables.concat()));
    project.write("a.hlsl", &kernel(SOURCE, "N + Q * 100 + R * 1000"));
    project.write("z.hlsl", &kernel("", "1"));
    project
}

fn permutation(entry: &serde_json::Value) -> Vec<(&str, &str)> {
    entry["permutation"].as_object().unwrap().iter().rev().map(|(name, it)| (&**name, it.as_str().unwrap())).collect()
}

/// Each is near to a permutation that the project has.
const ABSENT: [(&str, &[(&str, &str)]); 7] = [
    ("a", &[("A", "1"), ("N", "10")]),
    ("a", &[("N", "9"), ("R", "1")]),
    ("a", &[("N", "9"), ("OTHER", "1")]),
    ("a", &[("N", "8")]),
    ("a", &[]),
    ("b", &[]),
    ("zz", &[]),
];

#[test]
fn a_pack_holds_each_module_once_and_finds_every_permutation() {
    let (loose, packed) = (project(""), project("pack = true"));
    assert_eq!(summary(&loose), summary_of(&packed, &["-j3"]));
    let (bytes, files) = (packed.read("out/shaders.pack"), contents(&loose.0.join("out")));
    let pack = Pack::new(&bytes).unwrap();
    assert_eq!((outputs(&packed), index(&loose).len(), pack.modules().count()), (vec!["shaders.pack".into()], 22, 10));
    for entry in index(&loose) {
        let found = pack.find(entry["name"].as_str().unwrap(), &permutation(&entry)).unwrap();
        assert!(pack.bytes(found.spirv).unwrap() == files[entry["spirv"].as_str().unwrap()] && !found.is_stale);
        let json = |bytes| serde_json::from_slice::<hlspv::reflect::Reflection>(bytes).unwrap();
        let reflection = json(pack.bytes(found.reflection.unwrap()).unwrap());
        assert_eq!(reflection, json(&files[entry["reflection"].as_str().unwrap()]));
        assert_eq!((found.entry_point, found.spirv.offset % 8), (&*reflection.entry_points[0].name, 0));
    }
    ABSENT.iter().for_each(|(name, permutation)| assert_eq!(pack.find(name, permutation), None));

    let directory = Pack::new(&bytes[..Pack::directory_size(&bytes[..Pack::HEADER_BYTES]).unwrap()]).unwrap();
    let found = directory.find("z", &[]).unwrap();
    assert_eq!((Some(found), directory.bytes(found.spirv)), (pack.find("z", &[]), None));
    let later = [&bytes[..8], &[2], &bytes[9..]].concat();
    let errors = [&bytes[..40], &bytes[1..], &later].map(|bytes| Pack::new(bytes).unwrap_err());
    assert_eq!(errors, [PackError::Truncated, PackError::NotAPack, PackError::Version(2)]);
}

#[test]
fn a_pack_is_rewritten_only_when_it_changes_or_is_damaged() {
    let project = project("pack = true");
    summary(&project);
    let path = project.0.join("out/shaders.pack");
    let (whole, time) = (fs::read(&path).unwrap(), path.metadata().unwrap().modified().unwrap());
    assert_eq!(summary(&project), "0 compiled, 22 up to date, 0 failed");
    assert_eq!(path.metadata().unwrap().modified().unwrap(), time);
    for at in [13, 40, whole.len() / 2, whole.len() - 9] {
        let mut changed = whole.clone();
        changed[at] ^= 1;
        for damaged in [&changed, &whole[..at]] {
            fs::write(&path, damaged).unwrap();
            assert!(project.run(&["build"]).0 == 0 && fs::read(&path).unwrap() == whole, "{at}");
        }
    }
}

#[test]
fn a_permutation_that_fails_stays_in_the_pack_as_stale() {
    let project = project("pack = true");
    summary(&project);
    let find = |value| {
        Pack::new(&project.read("out/shaders.pack"))
            .unwrap()
            .find("a", &[("N", value)])
            .map(|it| (it.spirv.digest, it.is_stale))
    };
    let (nine, ten) = (find("9").unwrap(), find("10").unwrap());
    project.write("a.hlsl", &kernel("#if N < 10\n#error no\n#endif", "N + 1"));
    // Its index changes too, and a new permutation has nothing to keep.
    project.write("hlspv.toml", &project.text("hlspv.toml").replace("[10, 9,", "[3, 10, 9,"));
    for _ in 0..2 {
        assert_eq!(project.run(&["build"]).0, 1);
        assert_eq!((find("9"), find("3")), (Some((nine.0, true)), None));
        assert!(find("10").is_some_and(|(digest, is_stale)| digest != ten.0 && !is_stale));
    }
}

/// Prints what it finds for each query, in the pack and then with each word of the directory made wrong in turn.
const PROGRAM: &str = r#"
#include "hlspv_pack.h"
#include <stdio.h>
#include <stdlib.h>
static void find(const HlspvPack *pack, const char *name, const HlspvPackMacro *macros, size_t count) {
    HlspvPackEntry found;
    if (hlspv_pack_find(pack, name, macros, count, &found))
        printf("%llu %llu %d %d\n", (unsigned long long)found.spirv.offset, (unsigned long long)found.spirv.digest[1],
               found.is_stale, hlspv_pack_bytes(pack, found.spirv) != NULL);
    else puts("none");
}
int main(void) {
    uint32_t size;
    while (fread(&size, 4, 1, stdin) == 1) {
        void *bytes = malloc(size);
        HlspvPack pack;
        if (fread(bytes, 1, size, stdin) == size && hlspv_pack_open(&pack, bytes, size)) { QUERIES }
        free(bytes);
    }
    return 0;
}"#;

#[test]
#[cfg(target_os = "linux")]
fn the_c_reader_agrees_and_neither_reader_minds_damage() {
    let (loose, project) = (project(""), project("pack = true"));
    assert_eq!(summary(&loose), summary(&project));
    let (entries, bytes) = (index(&loose), project.read("out/shaders.pack"));
    let mut queries = Vec::from_iter(entries.iter().map(|it| (it["name"].as_str().unwrap(), permutation(it))));
    queries.extend(ABSENT.map(|(name, permutation)| (name, permutation.to_vec())));
    let calls = queries.iter().map(|(name, permutation)| {
        let macros = String::from_iter(permutation.iter().map(|(name, value)| format!("{{{name:?}, {value:?}}}, ")));
        format!(
            "{{ HlspvPackMacro m[] = {{{macros}{{NULL, NULL}}}}; find(&pack, {name:?}, m, {}); }}\n",
            permutation.len()
        )
    });
    project.write("use.c", &PROGRAM.replace("QUERIES", &String::from_iter(calls)));
    for language in
        ["-xc++ -std=c++11 -fsyntax-only", "-std=c99 -fsanitize=address,undefined -fno-sanitize-recover=all"]
    {
        let flags = format!("{language} -Wall -Wextra -pedantic -Werror use.c -o use");
        let folder = concat!("-I", env!("CARGO_MANIFEST_DIR"), "/src/pack");
        succeed(Command::new("cc").args(flags.split(' ')).arg(folder).current_dir(&project.0));
    }
    let in_c = |packs: &[Vec<u8>]| {
        let framed = packs.iter().flat_map(|pack| [&(pack.len() as u32).to_ne_bytes(), &pack[..]].concat());
        fs::write(project.0.join("packs"), Vec::from_iter(framed)).unwrap();
        let mut command = Command::new(project.0.join("use"));
        succeed(command.env("ASAN_OPTIONS", "detect_leaks=0").stdin(fs::File::open(project.0.join("packs")).unwrap()))
    };
    let in_rust = |bytes: &[u8]| {
        let Ok(pack) = Pack::new(bytes) else { return String::new() };
        String::from_iter(queries.iter().map(|(name, permutation)| match pack.find(name, permutation) {
            Some(it) => format!(
                "{} {} 0 {}\n",
                it.spirv.offset,
                it.spirv.digest >> 64,
                u8::from(pack.bytes(it.spirv).is_some())
            ),
            None => "none\n".into(),
        }))
    };
    let directory = &bytes[..Pack::directory_size(&bytes).unwrap()];
    assert_eq!(in_c(&[bytes.clone(), directory.to_vec()]), in_rust(&bytes) + &in_rust(directory));
    let words =
        (0..directory.len()).step_by(4).flat_map(|at| [0, 1, directory.len() as u32 - 1, u32::MAX].map(|it| (at, it)));
    let damaged =
        Vec::from_iter(words.map(|(at, word)| [&directory[..at], &word.to_le_bytes(), &directory[at + 4..]].concat()));
    assert!(
        in_c(&damaged).contains("none") && damaged.iter().map(|it| in_rust(it)).collect::<String>().contains("none")
    );
}
