//! Takes an optimized entry point to a kernel, at the widest SIMD width that fits.

use super::estimate::Repetition;
use super::isa::{self, Detail, Inst, Opcode};
use super::machine::{Failure, Spilling};
use super::payload::Payload;
use super::scalar::Program;
use super::{Error, ErrorKind, Kernel, Options, Simd8Reason, Stage, lower, select};
use crate::ir::{Function, Module, spv};
use crate::sorting::CompactSort;
use crate::spirv::read::Sources;

/// The most threads in a workgroup.
const GROUP_THREADS: u32 = 64;

pub(super) fn compile(
    module: &Module,
    function: &Function,
    options: &Options,
    sources: &Sources,
) -> Result<Kernel, Error> {
    // What is wrong with the shader as a whole is shown at its first line.
    let first_line = function.insts.iter().map(|inst| inst.span.start()).find(|&line| line > 0).unwrap_or(0);
    let refuse =
        |what: String, line: u32| Error::unsupported(what).at_line(if line > 0 { line } else { first_line }, sources);
    let (stage, invocations) = stage_of(module, function).map_err(|what| refuse(what, 0))?;
    let (widths, mut simd8_reason) = widths(stage, invocations, options.simd).map_err(|what| refuse(what, 0))?;
    let (verifies, mut peaks) = (options.verify || cfg!(debug_assertions), Vec::new());
    for (index, &width) in widths.iter().enumerate() {
        let is_last = index + 1 == widths.len();
        let spilling = match (options.force_spills, is_last) {
            (true, _) => Spilling::Always,
            (_, true) => Spilling::AsNeeded,
            _ => Spilling::Never,
        };
        let (mut program, needs) = lower::lower(module, function, stage, width, options.fixed_outputs)
            .map_err(|error| refuse(error.what, error.line))?;
        if needs.has_second_source && !is_last {
            simd8_reason = Simd8Reason::DualSource;
            continue;
        }
        program.prune();
        let payload = Payload::plan(&mut program, stage, width, &needs);
        program.finish(stage == Stage::Pixel);
        if verifies && program.asks_for_other_levels() {
            return Err(Error::new(
                ErrorKind::Internal,
                "the size of a level other than 0 is asked for (Wa_14012320009)",
            ));
        }
        let code = select::select(&program, &payload, stage, width, &needs);
        let first_spill = if needs.private.start == 0 { needs.private.end } else { 0 };
        let finished = match code.finish(spilling, first_spill, verifies, &mut peaks) {
            Ok(finished) => finished,
            Err(Failure::NeedsSpills | Failure::TooLarge) => continue,
            Err(Failure::Clobbered(index)) => {
                let message = format!("instruction {index} reads a register that was given away");
                return Err(Error::new(ErrorKind::Internal, message));
            }
        };
        if verifies && let Err((index, rule)) = isa::validate(&finished.insts, width) {
            return Err(Error::new(ErrorKind::Internal, format!("{rule}: {:?}", finished.insts.get(index))));
        }
        return Ok(Kernel {
            name: function.entry.as_ref().map_or("", |entry| &module.strings[entry.name]).to_owned(),
            stage,
            width,
            code: isa::encode(&finished.insts),
            loops: repetitions(&program, &finished.insts, &finished.loop_labels, needs.workgroup_size, width),
            insts: finished.insts,
            scratch_bytes: finished.scratch_bytes.max(needs.private.end),
            needs,
            payload,
            sources: Sources::default(),
            assumed_trips: Kernel::ASSUMED_TRIPS,
            simd8_reason: (width == 8).then_some(simd8_reason),
            peaks,
        });
    }
    let line = peaks.last().map_or(0, |peak| peak.line);
    Err(refuse("a shader that does not fit a thread's registers and scratch memory".into(), line))
}

/// The stage, and the invocations of a workgroup.
fn stage_of(module: &Module, function: &Function) -> Result<(Stage, u32), String> {
    let entry = function.entry.as_ref().ok_or("a function that is no entry point")?;
    let stage = match entry.model {
        spv::ExecutionModel::GLCompute => Stage::Compute,
        spv::ExecutionModel::Vertex => Stage::Vertex,
        spv::ExecutionModel::Fragment => Stage::Pixel,
        spv::ExecutionModel::TessellationControl => Stage::Hull,
        spv::ExecutionModel::TessellationEvaluation => Stage::Domain,
        spv::ExecutionModel::Geometry => Stage::Geometry,
        other => return Err(format!("the stage {other:?}, which the device lacks")),
    };
    let size = entry.workgroup_size.into_iter().flatten();
    Ok((stage, size.fold(1u32, |product, axis| product.saturating_mul(module.as_u32(axis).unwrap_or(1)))))
}

/// The widths to try, and what to blame if the one that fits is 8.
fn widths(stage: Stage, invocations: u32, asked: Option<u8>) -> Result<(&'static [u8], Simd8Reason), String> {
    let (has_one_width, is_large) = (!matches!(stage, Stage::Compute | Stage::Pixel), invocations > 8 * GROUP_THREADS);
    Ok(match asked {
        None | Some(8) if has_one_width => (&[8], Simd8Reason::Stage),
        Some(16) if has_one_width => return Err(format!("a {} shader at SIMD16", format!("{stage:?}").to_lowercase())),
        Some(8) if is_large => return Err(format!("a workgroup of {invocations} invocations at SIMD8")),
        Some(8) => (&[8], Simd8Reason::Requested),
        Some(16) => (&[16], Simd8Reason::Requested),
        Some(other) => return Err(format!("a SIMD width of {other}")),
        None if is_large => (&[16], Simd8Reason::Registers),
        None if stage == Stage::Compute && invocations <= 8 => (&[8], Simd8Reason::SmallWorkgroup),
        None => (&[16, 8], Simd8Reason::Registers),
    })
}

/// The loops of the code, an outer one before those within it. `labels` has the label of each `while` in turn.
fn repetitions(
    program: &Program,
    insts: &[Inst],
    labels: &[u32],
    workgroup_size: [u32; 3],
    width: u8,
) -> Vec<Repetition> {
    if labels.is_empty() {
        return Vec::new();
    }
    let counts = program.count_trips(workgroup_size, width);
    let ends = insts.iter().enumerate().filter_map(|(end, inst)| match (inst.op, inst.detail) {
        (Opcode::While, Detail::Branch { jip, .. }) => Some((jip as usize, end)),
        _ => None,
    });
    let describe = |((head, end), label): ((usize, usize), &u32)| {
        // Selection numbers its own labels after the program's.
        let entry = program.gotos.get(*label as usize).and_then(|jumps| jumps.first()).map(|&entry| &program[entry]);
        let line = entry.map_or(insts[end].line, |entry| entry.line);
        Repetition { head, end, line, trips: counts.get(label).copied(), serves_descriptors: entry.is_none() }
    };
    let mut loops: Vec<_> = ends.zip(labels).map(describe).collect();
    loops.compact_sort_by_key(|found| (found.head, std::cmp::Reverse(found.end)));
    loops
}
