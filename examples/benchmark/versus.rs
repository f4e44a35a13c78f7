//! Times hlspv beside DXC on the same jobs: `--versus DXC [JOBS]`.
//!
//! Each line of the file `JOBS` holds DXC's arguments for one shader, without outputs or quotes, and with paths from
//! that file's folder. Without the file, the jobs are permutations of a generated shader.

use super::{PERMUTATIONS, run, write_permutations};
use std::ffi::OsString;
use std::path::{Path, absolute};
use std::process::{Command, Stdio};
use std::{fs, io};

const ROUNDS: usize = 3;

pub fn measure(compiler: &Path, folder: &Path, args: &[OsString]) -> io::Result<()> {
    let (dxc, list) = match args {
        [dxc] => {
            write_permutations(folder)?;
            let lines = (0..PERMUTATIONS).map(|variant| format!("-T cs_6_0 -D VARIANT={variant} shader.hlsl\n"));
            fs::write(folder.join("jobs.txt"), String::from_iter(lines))?;
            (Path::new(dxc), folder.join("jobs.txt"))
        }
        [dxc, list] => (Path::new(dxc), absolute(list)?),
        _ => return Err(io::Error::other("`--versus` takes DXC's command, and then a file of jobs or nothing")),
    };
    // The jobs run in another folder, but a bare name is still looked for on the path.
    let dxc = if dxc.components().count() > 1 { absolute(dxc)? } else { dxc.into() };
    let text = fs::read_to_string(&list).map_err(|error| io::Error::other(format!("{}: {error}", list.display())))?;
    let root = list.with_file_name("");
    let jobs: Vec<Vec<_>> = text.lines().map(|line| line.split_whitespace().collect()).collect();
    let jobs: Vec<_> = jobs.into_iter().filter(|job| !job.is_empty()).collect();
    let tables = jobs.iter().enumerate().map(|(index, job)| shader_table(index, job, &root));
    fs::write(folder.join("hlspv.toml"), format!("out_dir = 'out'\n{}", tables.collect::<io::Result<String>>()?))?;

    let alone = |program: &Path, job: &[&str]| {
        let mut command = Command::new(program);
        command.args(job).args(["-spirv", "-Vd", "-w", "-Fo"]).arg(folder.join("one.spv")).current_dir(&root);
        run(&mut command, 0).map(|cost| cost.cpu_ms)
    };
    println!("{} jobs, in seconds of CPU time.\n", jobs.len());
    println!("| DXC | hlspv, a process for each job | Speed | One `hlspv build` | Speed |\n|--:|--:|--:|--:|--:|");
    for _ in 0..ROUNDS {
        let (mut theirs, mut ours) = (0.0, 0.0);
        for job in &jobs {
            theirs += alone(&dxc, job)? / 1e3;
            ours += alone(compiler, job)? / 1e3;
        }
        _ = fs::remove_dir_all(folder.join("out"));
        let mut build = Command::new(compiler);
        build.args(["build", "-j1"]).current_dir(folder).stderr(Stdio::null());
        let built = run(&mut build, 0)?.cpu_ms / 1e3;
        println!("| {theirs:.2} | {ours:.2} | {:.1}x | {built:.2} | {:.1}x |", theirs / ours, theirs / built);
    }
    Ok(())
}

/// The same job in a manifest, which has keys for the file, the profile, the entry point and the include folders.
fn shader_table(index: usize, job: &[&str], root: &Path) -> io::Result<String> {
    let wrong = |why: &dyn std::fmt::Display| io::Error::other(format!("`{}`: {why}", job.join(" ")));
    let line = hlspv::CommandLine::parse(job).map_err(|error| wrong(&error))?;
    let file = line.input.ok_or_else(|| wrong(&"a job needs a file"))?;
    let (mut args, mut profile, mut words) = (vec!["-Vd", "-w"], "", job.iter().copied());
    while let Some(word) = words.next() {
        if let Some((flag @ ("-T" | "-E" | "-I"), joined)) = word.split_at_checked(2) {
            let value = if joined.is_empty() { words.next().unwrap_or_default() } else { joined };
            profile = if flag == "-T" { value } else { profile };
        } else if word != file {
            args.push(word);
        }
    }
    let folders: Vec<_> = line.options.include_paths.iter().map(|path| root.join(path)).collect();
    let (file, entry) = (root.join(file), line.options.entry());
    Ok(format!(
        "[[shader]]\nname = '{index}'\nfile = {file:?}\nprofile = '{profile}'\nentry = {entry:?}\n\
         include_dirs = {folders:?}\nargs = {args:?}\n"
    ))
}
