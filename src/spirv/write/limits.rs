//! SPIR-V's universal limits, past which no driver has to take a module.
//!
//! The optimizer decides which structs, functions and variables are left, so only the finished words can tell.

use rustc_hash::FxHashMap;

use super::{Id, Trace};
use crate::diagnostic::{Code, Diagnostic};
use crate::ir::{Op, spv};
use crate::source::Span;

const HEADER_WORDS: usize = 5;

#[derive(Clone, Copy)]
pub(super) struct Limit {
    most: usize,
    what: &'static str,
}

pub(super) const CASES: Limit = Limit { most: 16_383, what: "cases in a `switch`" };
const MEMBERS: Limit = Limit { most: 16_383, what: "members in a struct or a buffer" };
const STRUCT_DEPTH: Limit = Limit { most: 255, what: "nested structs" };
const PARAMETERS: Limit = Limit { most: 255, what: "parameters of a function that is not inlined" };
const INDICES: Limit = Limit { most: 255, what: "indices in one access" };
const GLOBALS: Limit = Limit { most: 65_535, what: "global variables" };
const LOCALS: Limit = Limit { most: 524_287, what: "local variables" };

impl Limit {
    /// The error at `span`, if `count` is too many.
    pub fn check(self, count: usize, span: impl FnOnce() -> Span) -> Option<Diagnostic> {
        let message = || format!("this is past SPIR-V's limit of {} {}", self.most, self.what);
        (count > self.most).then(|| Diagnostic::error(Code::LimitExceeded, span(), message()))
    }
}

/// The error for the first instruction that is past a limit. `trace` is called only then.
pub(super) fn first_excess(words: &[u32], mut trace: impl FnMut() -> Trace) -> Option<Diagnostic> {
    let (mut depths, mut globals, mut locals) = (FxHashMap::<Id, usize>::default(), 0, 0);
    let mut at = HEADER_WORDS;
    while let Some(&first) = words.get(at) {
        let operands = words.get(at + 1..at + (first >> 16) as usize)?;
        let is = |op: Op| first & 0xFFFF == op as u32;
        // No limit on the operands of one instruction is lower than that on indices.
        if operands.len() <= INDICES.most && !is(Op::TypeStruct) && !is(Op::Variable) {
            at += 1 + operands.len();
            continue;
        }
        let mut check = |limit: Limit, count: usize, id: Id| {
            limit.check(count, || {
                let trace = trace();
                trace.of_code(at).unwrap_or_else(|| trace.of_id(id))
            })
        };
        let excess = match (Op::from_u32(first & 0xFFFF), operands) {
            (Some(Op::TypeStruct), &[id, ref members @ ..]) => {
                let depth = 1 + members.iter().filter_map(|member| depths.get(member)).max().unwrap_or(&0);
                depths.insert(id, depth);
                check(MEMBERS, members.len(), id).or_else(|| check(STRUCT_DEPTH, depth, id))
            }
            (Some(Op::TypeFunction), &[id, _, ref parameters @ ..]) => check(PARAMETERS, parameters.len(), id),
            (Some(Op::AccessChain | Op::CompositeExtract), &[_, id, _, ref indices @ ..])
            | (Some(Op::CompositeInsert), &[_, id, _, _, ref indices @ ..]) => check(INDICES, indices.len(), id),
            (Some(Op::Variable), &[_, id, storage, ..]) => {
                let is_local = storage == spv::StorageClass::Function as u32;
                let (limit, count) = if is_local { (LOCALS, &mut locals) } else { (GLOBALS, &mut globals) };
                *count += 1;
                check(limit, *count, id)
            }
            _ => None,
        };
        if excess.is_some() {
            return excess;
        }
        at += 1 + operands.len();
    }
    None
}
