//! Builds an eighth of a million permutations of the Bazel example's shader, and then a whole million.

use super::{Cost, run};
use hlspv::pack::Pack;
use std::fs;
use std::io::{self, Read};
use std::path::Path;
use std::process::{Command, Stdio};

const SHADER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/bazel/shaders/lit.hlsl");
const ARGS: &str = "args = ['-fspv-target-env=vulkan1.3']";
const VALUES: &str = "{ FOG = [0, 1, 2, 3], LIGHTS = [1, 2, 4, 8], SHADOW_FILTER = [0, 1, 2, 3] }";
/// The smaller build does without the last three, which every permutation reads.
const SWITCHES: &str = "ALPHA_TEST BOX_PROJECTION CASCADE_BLEND DETAIL_MAP DITHER INSTANCING NORMAL_MAP PARALLAX PROBE \
    SHADOWS SKINNING CLEARCOAT EMISSIVE VERTEX_COLOR";
const SHARDS: usize = 100;

pub fn measure(compiler: &Path, folder: &Path) -> io::Result<()> {
    println!("| Permutations | Build | Wall, s | CPU, s | Peak, MB |\n|--:|---|--:|--:|--:|");
    let switches = Vec::from_iter(SWITCHES.split_whitespace());
    for switches in [&switches[..switches.len() - 3], &switches] {
        let shader = format!("file = {SHADER:?}\nprofile = 'ps_6_0'\nswitches = {switches:?}\npermutations = {VALUES}");
        fs::write(folder.join("hlspv.toml"), format!("out_dir = 'out'\npack = true\n{ARGS}\n[[shader]]\n{shader}\n"))?;
        let show = |what: &str, args: &[&str]| {
            let mut command = Command::new(compiler);
            let Cost { wall_ms, cpu_ms, peak_mb } =
                run(command.args(["build", "-j2"]).args(args).current_dir(folder).stderr(Stdio::null()), 0)?;
            println!(
                "| {} | {what} | {:.2} | {:.2} | {peak_mb:.0} |",
                64 << switches.len(),
                wall_ms / 1e3,
                cpu_ms / 1e3
            );
            io::Result::Ok(())
        };
        show("From nothing", &[])?;
        show("With nothing to do", &[])?;
        show("Into a new folder, reusing the first", &["--out-dir=copy", "--reuse=out"])?;
        for number in [1, SHARDS / 2, SHARDS] {
            show(&format!("Shard {number} of {SHARDS}"), &["--out-dir=shards", &format!("--shard={number}/{SHARDS}")])?;
        }
        let (modules, bytes) = count_modules(&folder.join("out/shaders.pack"))?;
        println!("| | The pack has {modules} distinct modules in {} MB | | | |", bytes / 1_000_000);
        ["out", "copy", "shards"].iter().try_for_each(|name| fs::remove_dir_all(folder.join(name)))?;
    }
    Ok(())
}

/// Also returns the pack's size. It reads only the directory, since a child's peak starts from this process's.
fn count_modules(path: &Path) -> io::Result<(usize, u64)> {
    let (mut file, mut directory) = (fs::File::open(path)?, vec![0; Pack::HEADER_BYTES]);
    file.read_exact(&mut directory)?;
    directory.resize(Pack::directory_size(&directory).map_err(io::Error::other)?, 0);
    file.read_exact(&mut directory[Pack::HEADER_BYTES..])?;
    Ok((Pack::new(&directory).map_err(io::Error::other)?.modules().count(), file.metadata()?.len()))
}
