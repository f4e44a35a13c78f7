//! `hlspv gen`: the backend for Intel Gen12LP.

mod baseline;
mod html;
mod job;
mod report;
mod stored;
mod table;

use crate::inputs::Inputs;
use crate::{Failure, files};
use hlspv::gen12::FORMAT_VERSION;
use hlspv::gen12::{self, sim};
use job::Job;
use std::collections::BTreeSet;
use std::process::ExitCode;

const USAGE: &str = "\
Compiles for Intel Gen12LP graphics. The code has not been run on hardware.

Usage: hlspv gen compile FILE [--code CODE.bin] [--stats STATS.json] [-o KERNEL.zebin] [--asm]
       hlspv gen run FILE --groups X,Y,Z [--buffer SET:BINDING[:ELEMENT]=FILE]... [--push FILE] [--limit INSTRUCTIONS]
       hlspv gen report FILE... [--format table|json|html] [-o FILE] [--sort COLUMN] [--trips N]
                        [--beside REPORT.json] [--baseline REPORT.json [--threshold PERCENT]]

A FILE is a SPIR-V module, or HLSL with the usual flags; `report` also takes an hlspv.toml. `run` rewrites the buffers'
files. `--trips` is what a loop of unknown length is taken to make (default: 10). All three commands take:

  --simd 8|16       the lanes of a thread; by default 16, unless that needs spills
  --spec ID=FILE    the little-endian bytes of a specialization constant
  --fixed-outputs   lays out the outputs of a vertex or domain shader for a hull or geometry shader
  --verify          checks the register allocation and the hardware's rules
  --force-spills    keeps every value in scratch memory
  -E NAME           the entry point, if a module has several
";

/// The words after the subcommand. Each flag is taken out by whoever knows it, and DXC's are left.
struct Arguments(Vec<String>);

impl Arguments {
    fn switch(&mut self, flag: &str) -> bool {
        self.0.extract_if(.., |word| word == flag).count() > 0
    }

    fn values(&mut self, flag: &str) -> Result<Vec<String>, Failure> {
        let mut values = Vec::new();
        while let Some(at) = self.0.iter().position(|word| word == flag) {
            let value = self.0.drain(at..self.0.len().min(at + 2)).nth(1);
            values.push(value.ok_or_else(|| format!("`{flag}` needs a value"))?);
        }
        Ok(values)
    }

    fn value(&mut self, flag: &str) -> Result<Option<String>, Failure> {
        Ok(self.values(flag)?.pop())
    }

    fn number<T: std::str::FromStr>(&mut self, flag: &str) -> Result<Option<T>, Failure> {
        self.value(flag)?
            .map(|text| text.parse().map_err(|_| format!("`{text}` is no number for `{flag}`").into()))
            .transpose()
    }
}

/// The numbers in `text`, of which there are `least` to `N`. Missing ones are `default`.
fn numbers<const N: usize>(text: &str, separator: char, least: usize, default: u32) -> Option<[u32; N]> {
    let found: Vec<u32> = text.split(separator).map(|number| number.parse().ok()).collect::<Option<_>>()?;
    (least..=N)
        .contains(&found.len())
        .then(|| std::array::from_fn(|index| found.get(index).copied().unwrap_or(default)))
}

pub fn run(args: &[String], read: Inputs) -> Result<ExitCode, Failure> {
    let mut rest = Arguments(args.iter().skip(1).cloned().collect());
    match args.first().map(String::as_str) {
        first if rest.switch("--help") || matches!(first, Some("--help" | "-h")) => {
            files::write("-", USAGE.as_bytes()).map(|()| ExitCode::SUCCESS)
        }
        Some("compile") => write_kernel(rest, read),
        Some("run") => simulate(rest, read),
        Some("report") => report::run(rest, read),
        _ => Err("`hlspv gen` needs `compile`, `run` or `report`: see `hlspv gen --help`".into()),
    }
}

fn write_kernel(mut args: Arguments, read: Inputs) -> Result<ExitCode, Failure> {
    #[cfg(target_os = "linux")]
    crate::heap::switch_on(1);
    let (code, stats, zebin) = (args.value("--code")?, args.value("--stats")?, args.value("-o")?);
    let prints = args.switch("--asm") || code.is_none() && stats.is_none() && zebin.is_none();
    let outputs: Vec<_> = [&code, &stats, &zebin].into_iter().flatten().cloned().collect();
    Job::parse(args, read)?.with_kernel(&outputs, |kernel| {
        if let Some(path) = zebin {
            files::write(path, &kernel.zebin().ok_or("`-o` writes a zebin, which holds compute kernels only")?)?;
        }
        if let Some(path) = stats {
            let description = serde_json::json!({
                "version": FORMAT_VERSION,
                "statistics": kernel.statistics(),
                "bindings": kernel.bindings(),
                "pushed": kernel.pushed(),
                "constants": kernel.constants().map(|(surface, bytes)| serde_json::json!({ "surface": surface, "bytes": bytes })),
            });
            files::write(path, format!("{description:#}\n").as_bytes())?;
        }
        code.map_or(Ok(()), |path| files::write(path, kernel.code()))?;
        if prints { files::write("-", kernel.assembly().as_bytes()) } else { Ok(()) }
    })
}

fn simulate(mut args: Arguments, read: Inputs) -> Result<ExitCode, Failure> {
    let groups = numbers(&args.value("--groups")?.unwrap_or("1".into()), ',', 1, 1).ok_or("`--groups` takes X,Y,Z")?;
    let (mut device, mut buffers) = (sim::Device::default(), Vec::new());
    device.instruction_limit = args.number("--limit")?.unwrap_or(device.instruction_limit);
    device.push_constants = args.value("--push")?.map(|path| files::read(&path)).transpose()?.unwrap_or_default();
    for buffer in args.values("--buffer")? {
        let parts = buffer.split_once('=').and_then(|(slot, path)| Some((numbers::<3>(slot, ':', 2, 0)?, path)));
        let ([set, binding, element], path) =
            parts.ok_or_else(|| format!("`--buffer {buffer}` is not SET:BINDING=FILE"))?;
        let bytes = files::read(path)?;
        device.bind(set, binding, element, sim::Descriptor::buffer(bytes.clone()));
        buffers.push(([set, binding, element], path.to_owned(), bytes));
    }
    // One file may fill several buffers.
    let outputs: BTreeSet<_> = buffers.iter().map(|(_, path, _)| path.clone()).collect();
    Job::parse(args, read)?.with_kernel(&Vec::from_iter(outputs), |kernel| {
        let is_buffer = |kind| matches!(kind, gen12::ResourceKind::UniformBuffer | gen12::ResourceKind::StorageBuffer);
        if let Some(other) = kernel.bindings().iter().find(|binding| !is_buffer(binding.kind)) {
            return Err(format!(
                "`{}` is no plain buffer; only the library's simulator binds images and samplers",
                other.name
            )
            .into());
        }
        device.dispatch(kernel, groups)?;
        buffers.iter().try_for_each(|&([set, binding, element], ref path, ref before)| {
            device
                .bytes(set, binding, element)
                .filter(|after| after != before)
                .map_or(Ok(()), |after| files::write(path, after))
        })
    })
}
