//! A backend for Intel's Gen12LP graphics (Tiger Lake, Alder Lake-P), and a [simulator](sim) for its code.
//!
//! The code has not been run on hardware. `docs/gen.md` says how it is verified instead.
//!
//! ```
//! use hlspv::gen12::{self, sim};
//!
//! let text = "RWStructuredBuffer<uint> data; [numthreads(2, 1, 1)] void main(uint i : SV_GroupIndex) { data[i] += i + 1; }";
//! let (source, options) = (hlspv::Source::new("add.hlsl", text), hlspv::Options::new("cs_6_0".parse()?));
//! let kernel = gen12::compile_hlsl(&source, &options, &gen12::Options::default())?;
//!
//! let mut device = sim::Device::default();
//! device.bind(0, 0, 0, sim::Descriptor::buffer(vec![0; 8]));
//! device.dispatch(&kernel, [1, 1, 1])?;
//! assert_eq!(device.bytes(0, 0, 0), Some(&[1, 0, 0, 0, 2, 0, 0, 0][..]));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod bindings;
mod error;
mod estimate;
mod isa;
mod kernel;
mod lower;
mod machine;
mod payload;
mod pipeline;
mod primitives;
mod scalar;
mod select;
pub mod sim;
mod statistics;
mod zebin;

use std::collections::BTreeMap;

pub use bindings::{Binding, ResourceKind, Slot};
pub use error::{Error, ErrorKind};
pub use kernel::{Instruction, Kernel};
pub use payload::{Pushed, PushedRange};
pub use statistics::{LineCost, LiveValues, Location, LoopCost, Path, Pressure, Simd8Reason, Statistics};

use crate::diagnostic::{Code, Diagnostics};
use crate::spirv::read::{self, Sources};

/// The version of the JSON that the command and the C API write.
#[doc(hidden)]
pub const FORMAT_VERSION: u32 = 1;

/// Rises whenever a release gives an unchanged shader other figures, by its code or by its estimate.
#[doc(hidden)]
pub const METHOD: u32 = 2;

/// The stages that the backend compiles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Stage {
    /// A compute shader.
    Compute,
    /// A vertex shader.
    Vertex,
    /// A pixel shader.
    Pixel,
    /// A hull shader.
    Hull,
    /// A domain shader.
    Domain,
    /// A geometry shader.
    Geometry,
}

/// How to compile a module.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The entry point, if the module has several.
    pub entry_point: Option<String>,
    /// The lanes of a thread: 8 or 16, and always 8 for a stage before the pixel shader. By default 16, unless that needs spills.
    pub simd: Option<u8>,
    /// The bits of specialization constants, by id.
    pub specialization: BTreeMap<u32, u64>,
    /// Gives each output of a vertex or domain shader the fixed place where a hull or geometry shader looks for it.
    pub fixed_outputs: bool,
    /// Keeps every value in scratch memory between its uses, to test spilling.
    pub force_spills: bool,
    /// Checks the register allocation and the hardware's rules, as debug builds always do.
    pub verify: bool,
}

/// Compiles an entry point of a SPIR-V module.
pub fn compile(words: &[u32], options: &Options) -> Result<Kernel, Error> {
    let compiled = crate::driver::Stack::default().run(|| {
        let mut sources = Sources::default();
        let module = read::read(words, options.entry_point.as_deref(), &options.specialization, &mut sources);
        let mut module = module.map_err(|error| Error::from_reader(error, &sources))?;
        let mut diagnostics = Diagnostics::default();
        let functions = crate::opt::simplify(&mut module, &crate::Options::default(), &mut diagnostics);
        let problem = diagnostics.iter().find(|diagnostic| diagnostic.severity == crate::Severity::Error);
        match (problem, &functions[..]) {
            (Some(problem), _) => {
                Err(Error::new(ErrorKind::Unsupported, &problem.message).at_line(problem.span.start(), &sources))
            }
            (None, &[entry]) => pipeline::compile(&module, &module.functions[entry], options, &sources)
                .map(|kernel| Kernel { sources, ..kernel }),
            _ => Err(Error::new(ErrorKind::Internal, "a function was not inlined")),
        }
    });
    compiled.unwrap_or_else(|fault| {
        let is_bug = fault.code == Code::Internal;
        Err(if is_bug {
            Error::new(ErrorKind::Internal, fault.message)
        } else {
            Error::unsupported("so little address space")
        })
    })
}

/// Compiles HLSL to SPIR-V, and that to a kernel. Warnings are dropped.
pub fn compile_hlsl(source: &crate::Source, hlsl: &crate::Options, options: &Options) -> Result<Kernel, Error> {
    let mut hlsl = hlsl.clone();
    (hlsl.debug.file, hlsl.debug.source, hlsl.debug.line) = (true, true, true);
    compile(crate::compile(source, &hlsl).into_result()?.words(), options)
}
