//! Times the `hlspv` command, on Unix: `cargo build --release && cargo run --example benchmark`.
//!
//! A shared machine's speed drifts, so the two sides of a ratio run back to back for about equally long, and each figure
//! is the median of many such rounds. The exit status is 1 if ten times the input costs over twelve times as much.
//!
//! With `--train`, it only runs the usual kinds of work, for a command that gathers a profile. With `--million`, it
//! only times one build of a million permutations, which takes some minutes. With `--versus DXC [JOBS]` as its
//! last arguments, it only compares the command with a DXC of yours.

mod shaders;
mod studio;
mod versus;

use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, ExitStatus, Stdio};
use std::time::Instant;
use std::{env, fs, io};

const ROUNDS: usize = 15;
const PERMUTATIONS: usize = 100;
const SCALING_LIMIT: f64 = 12.0;

#[derive(Default)]
struct Cost {
    cpu_ms: f64,
    wall_ms: f64,
    peak_mb: f64,
}

fn main() -> io::Result<ExitCode> {
    let mut args: Vec<_> = env::args_os().skip(1).collect();
    let versus = args.iter().position(|arg| arg == "--versus").map(|at| args.split_off(at));
    let (flags, paths): (Vec<_>, Vec<_>) = args.into_iter().partition(|arg| arg == "--train" || arg == "--million");
    let compiler = std::path::absolute(paths.first().map_or("target/release/hlspv".into(), PathBuf::from))?;
    let folder = env::temp_dir().join(format!("hlspv-benchmark-{}", std::process::id()));
    fs::create_dir_all(&folder)?;
    let scales = if let Some(args) = versus {
        versus::measure(&compiler, &folder, &args[1..]).map(|()| true)?
    } else if flags.is_empty() {
        scaling(&compiler, &folder).and_then(|scales| reuse(&compiler, &folder).map(|()| scales))?
    } else if flags[0] == "--million" {
        studio::measure(&compiler, &folder).map(|()| true)?
    } else {
        train(&compiler, &folder).map(|()| true)?
    };
    fs::remove_dir_all(folder)?;
    Ok(if scales { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn scaling(compiler: &Path, folder: &Path) -> io::Result<bool> {
    println!("| Shader | Size | CPU, ms | Peak, MB | CPU at 10x | Peak at 10x |\n|---|--:|--:|--:|--:|--:|");
    let mut scales = true;
    for (name, size, generate) in shaders::WORKLOADS {
        fs::write(folder.join("one.hlsl"), generate(size))?;
        fs::write(folder.join("ten.hlsl"), generate(10 * size))?;
        let command: &[&str] = if name == shaders::SPILLS { &["gen", "compile", "--code"] } else { &["-Fo"] };
        let status = i32::from(name == shaders::MISSPELLED);
        let compile = |file, runs| {
            mean_cost(compiler, folder, &[command, &["out/shader", "-T", "cs_6_0", file]].concat(), status, runs)
        };
        let [cpu_ms, peak_mb, time, memory] = medians(|| {
            let (one, ten) = (compile("one.hlsl", 10)?, compile("ten.hlsl", 1)?);
            Ok([one.cpu_ms, one.peak_mb, ten.cpu_ms / one.cpu_ms, ten.peak_mb / one.peak_mb])
        })?;
        println!("| {name} | {size} | {cpu_ms:.1} | {peak_mb:.0} | {time:.1}x | {memory:.1}x |");
        scales &= time.max(memory) <= SCALING_LIMIT;
    }
    Ok(scales)
}

fn train(compiler: &Path, folder: &Path) -> io::Result<()> {
    let is_usual = |&(name, ..): &(&str, _, _)| ![shaders::SPILLS, shaders::MISSPELLED].contains(&name);
    for (_, size, generate) in shaders::WORKLOADS.into_iter().filter(is_usual) {
        fs::write(folder.join("one.hlsl"), generate(size))?;
        mean_cost(compiler, folder, &["-T", "cs_6_0", "one.hlsl", "-Fo", "out/shader"], 0, 1)?;
    }
    write_permutations(folder)?;
    mean_cost(compiler, folder, &["build", "-j1"], 0, 1).map(drop)
}

fn write_permutations(folder: &Path) -> io::Result<()> {
    let values: Vec<_> = (0..PERMUTATIONS).collect();
    let shader = format!("file = 'shader.hlsl'\nprofile = 'cs_6_0'\npermutations = {{ VARIANT = {values:?} }}");
    fs::write(folder.join("hlspv.toml"), format!("out_dir = 'out'\n[[shader]]\n{shader}\n"))?;
    fs::write(folder.join("header.hlsli"), shaders::header(500))?;
    fs::write(folder.join("shader.hlsl"), shaders::permuted())
}

/// Compares a process for each permutation with one compiler for all, and one thread with two.
fn reuse(compiler: &Path, folder: &Path) -> io::Result<()> {
    write_permutations(folder)?;
    let cost = |args: &[&str], runs| mean_cost(compiler, folder, args, 0, runs);
    let [share, speedup] = medians(|| {
        let alone = cost(&["-T", "cs_6_0", "-DVARIANT=2", "shader.hlsl", "-Fo", "out/shader.spv"], 20)?;
        let (one, two) = (cost(&["build", "-j1"], 1)?, cost(&["build", "-j2"], 2)?);
        Ok([one.cpu_ms / (alone.cpu_ms * PERMUTATIONS as f64), one.wall_ms / two.wall_ms])
    })?;
    println!(
        "\n{PERMUTATIONS} permutations through one compiler take {share:.2} of the CPU time of a process for each."
    );
    println!("Two threads are {speedup:.2} times as fast as one.");
    Ok(())
}

fn medians<const N: usize>(round: impl Fn() -> io::Result<[f64; N]>) -> io::Result<[f64; N]> {
    let mut rounds = (0..ROUNDS).map(|_| round()).collect::<io::Result<Vec<_>>>()?;
    Ok(std::array::from_fn(|figure| {
        rounds.sort_by(|a, b| a[figure].total_cmp(&b[figure]));
        rounds[ROUNDS / 2][figure]
    }))
}

fn mean_cost(compiler: &Path, folder: &Path, args: &[&str], status: i32, runs: u32) -> io::Result<Cost> {
    let mut mean = Cost::default();
    for _ in 0..runs {
        _ = fs::remove_dir_all(folder.join("out"));
        fs::create_dir(folder.join("out"))?;
        let cost = run(Command::new(compiler).args(args).current_dir(folder).stderr(Stdio::null()), status)?;
        mean.cpu_ms += cost.cpu_ms / f64::from(runs);
        mean.wall_ms += cost.wall_ms / f64::from(runs);
        mean.peak_mb += cost.peak_mb / f64::from(runs);
    }
    Ok(mean)
}

fn run(command: &mut Command, expected_status: i32) -> io::Result<Cost> {
    let (start, mut status) = (Instant::now(), 0);
    let child = command.spawn()?.id() as libc::pid_t;
    // SAFETY: zeros are a valid `rusage`, and both pointers outlive the call.
    let mut usage: libc::rusage = unsafe { std::mem::zeroed() };
    if unsafe { libc::wait4(child, &mut status, 0, &mut usage) } != child
        || ExitStatus::from_raw(status).code() != Some(expected_status)
    {
        return Err(io::Error::other(format!("{command:?} failed")));
    }
    let ms = |time: libc::timeval| time.tv_sec as f64 * 1e3 + time.tv_usec as f64 / 1e3;
    let unit = if cfg!(target_os = "macos") { 1.0 } else { 1024.0 };
    let (wall_ms, peak_mb) = (start.elapsed().as_secs_f64() * 1e3, usage.ru_maxrss as f64 * unit / 1e6);
    Ok(Cost { cpu_ms: ms(usage.ru_utime) + ms(usage.ru_stime), wall_ms, peak_mb })
}
