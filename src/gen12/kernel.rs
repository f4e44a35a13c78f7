//! Machine code, and what must be known to run it or to judge it.

use super::isa::{self, Decoded, Inst, timing};
use super::lower::Needs;
use super::payload::Payload;
use super::{Binding, PushedRange, Stage, Statistics};
use crate::spirv::read::Sources;

/// A compiled shader.
#[derive(Clone, Debug)]
pub struct Kernel {
    pub(super) name: String,
    pub(super) stage: Stage,
    pub(super) width: u8,
    pub(super) code: Vec<u8>,
    pub(super) insts: Vec<Inst>,
    pub(super) scratch_bytes: u32,
    pub(super) needs: Needs,
    pub(super) payload: Payload,
    pub(super) sources: Sources,
}

/// One instruction of a [`Kernel`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Instruction {
    /// The label that branches know it by.
    pub label: Option<String>,
    /// Its assembly, in the syntax of `iga64`.
    pub text: String,
    /// The index of a file of [`Kernel::sources`], and a line there.
    pub location: Option<(usize, u32)>,
    /// Its share of the estimated cycles, which includes the wait for its result.
    pub cycles: f64,
    /// The registers that hold values at this point.
    pub live_registers: u8,
}

impl Kernel {
    /// The name of the entry point.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The stage.
    pub fn stage(&self) -> Stage {
        self.stage
    }

    /// The lanes of a thread, which is also the size of a subgroup.
    pub fn simd(&self) -> u8 {
        self.width
    }

    /// The machine code.
    pub fn code(&self) -> &[u8] {
        &self.code
    }

    /// The descriptors that the code uses, by set and binding, and where it looks for them.
    pub fn bindings(&self) -> &[Binding] {
        &self.needs.bindings.list
    }

    /// What each thread must be given in its registers.
    pub fn pushed(&self) -> &[PushedRange] {
        &self.payload.pushed
    }

    /// If the code indexes tables of constants: their binding-table index and their bytes.
    pub fn constants(&self) -> Option<(u32, &[u8])> {
        (!self.needs.constants.is_empty()).then_some((self.needs.bindings.next_surface, &self.needs.constants))
    }

    /// The name and the text of each source file that the module names. A text that it does not embed is empty.
    pub fn sources(&self) -> &[(String, String)] {
        &self.sources.files
    }

    /// What the code is made of and what it costs.
    pub fn statistics(&self) -> Statistics {
        Statistics::of(self)
    }

    /// The instructions, decoded from [`Self::code`].
    pub fn instructions(&self) -> Vec<Instruction> {
        let decoded: Decoded = isa::decode(&self.code).expect("what was encoded decodes");
        let facts = self.insts.iter().zip(timing::estimate(&self.insts));
        let describe = |((label, text), (inst, cycles)): (_, (&Inst, f64))| {
            let location = self.sources.lines.get(inst.line as usize).filter(|_| inst.line > 0).copied();
            Instruction { label, text, location, cycles, live_registers: inst.live }
        };
        isa::listing(&decoded).into_iter().zip(facts).map(describe).collect()
    }

    /// Assembly that `iga64 -p=12p1 -a` turns into [`Self::code`].
    pub fn assembly(&self) -> String {
        self.instructions()
            .into_iter()
            .flat_map(|inst| inst.label.into_iter().chain([inst.text]))
            .map(|line| line + "\n")
            .collect()
    }

    /// The code in the container of Intel's compute runtime, which holds compute kernels only.
    pub fn zebin(&self) -> Option<Vec<u8>> {
        (self.stage == Stage::Compute).then(|| super::zebin::write(self))
    }
}
