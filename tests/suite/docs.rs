//! Runs the commands of the manual, and follows its links.
//!
//! A block with `title=NAME` is a file. In a `console` block, each `$ hlspv ...` must print the lines below it, where
//! `...` stands for any lines and `*` for any text. `HLSPV_BLESS=1` stores what a command printed, if that differs.

use crate::harness::{Scratch, hlspv};
use std::path::{Path, PathBuf};
use std::{env, fs};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn pages() -> impl Iterator<Item = (PathBuf, String)> {
    let within = |folder| fs::read_dir(Path::new(ROOT).join(folder)).unwrap().map(|entry| entry.unwrap().path());
    let paths = within("docs").chain(within("spec-notes")).chain([Path::new(ROOT).join("README.md")]);
    let paths = paths.filter(|path| path.extension().is_some_and(|it| it == "md"));
    paths.map(|path| (path.clone(), fs::read_to_string(path).unwrap()))
}

fn matches(said: &[&str], printed: &[&str]) -> bool {
    let fits = |said: &str, line: &str| match said.split_once('*') {
        Some((start, end)) => line.starts_with(start) && line.ends_with(end),
        None => said == line,
    };
    match (said, printed) {
        (["...", rest @ ..], _) => (0..=printed.len()).any(|skipped| matches(rest, &printed[skipped..])),
        ([first, rest @ ..], [line, lines @ ..]) => fits(first, line.trim_end()) && matches(rest, lines),
        _ => said.is_empty() && printed.is_empty(),
    }
}

/// The `console` block as it should be.
fn replay(block: &str, scratch: &Scratch) -> String {
    let replay_one = |exchange: &str| {
        let (command, said) = exchange.split_once('\n').unwrap();
        let done = hlspv(&scratch.0).args(command.split(' ')).output().unwrap();
        let printed = String::from_utf8([done.stdout, done.stderr].concat()).unwrap();
        let lines: Vec<_> = printed.trim_end().lines().collect();
        match matches(&said.lines().collect::<Vec<_>>(), &lines) {
            true => format!("$ hlspv {exchange}"),
            false => [format!("$ hlspv {command}").as_str()]
                .iter()
                .chain(&lines)
                .map(|line| line.trim_end().to_owned() + "\n")
                .collect(),
        }
    };
    block.split("$ hlspv ").skip(1).map(replay_one).collect()
}

#[test]
fn commands_print_what_the_manual_says() {
    let mut count = 0;
    for (path, text) in pages() {
        let scratch = Scratch::new();
        for (info, block) in text.split("```").skip(1).step_by(2).filter_map(|fenced| fenced.split_once('\n')) {
            if let Some((_, name)) = info.split_once(" title=") {
                scratch.write(name, block);
                let in_tree = fs::read_to_string(Path::new(ROOT).join(name));
                assert!(in_tree.is_err() || in_tree.unwrap() == block, "{}: {name} has changed", path.display());
            } else if info == "console" {
                let replayed = replay(block, &scratch);
                if env::var_os("HLSPV_BLESS").is_some() {
                    fs::write(&path, fs::read_to_string(&path).unwrap().replace(block, &replayed)).unwrap();
                } else {
                    assert!(replayed == block, "{} should say:\n{replayed}", path.display());
                }
                count += 1;
            }
        }
    }
    assert!(count >= 8, "{count}");
}

#[test]
fn links_lead_somewhere() {
    for (path, text) in pages() {
        let prose: String = text.split('`').step_by(2).collect();
        for link in prose.split("](").skip(1).filter_map(|rest| Some(rest.split_once(')')?.0)) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            let is_anchor = |line: &str| {
                line.trim_start_matches(['#', ' ']).to_lowercase().replace(' ', "-").replace('\'', "") == anchor
            };
            let is_found = fs::read(target)
                .is_ok_and(|bytes| anchor.is_empty() || String::from_utf8_lossy(&bytes).lines().any(is_anchor));
            assert!(is_found || link.starts_with("https:"), "{}: {link}", path.display());
        }
    }
}
