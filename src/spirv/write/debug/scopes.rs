//! Functions, lexical blocks, inlined calls and local variables.

use rustc_hash::FxHashMap;

use super::{Id, Info, Writer};
use crate::ir::{CallSite, FunctionId, SourceVariable};
use crate::sorting::CompactSort;
use crate::source::Span;

pub(super) const IS_PUBLIC: u32 = 3;
const IS_LOCAL: u32 = 4;
pub(super) const IS_DEFINITION: u32 = 8;

#[derive(Default)]
pub(super) struct Scopes {
    functions: FxHashMap<FunctionId, Id>,
    /// The blocks of each function, each before those nested in it.
    blocks: FxHashMap<FunctionId, Vec<LexicalBlock>>,
    calls: FxHashMap<u32, Id>,
}

#[derive(Clone, Copy)]
struct LexicalBlock {
    span: Span,
    parent: Option<usize>,
    id: Option<Id>,
}

/// The innermost of the blocks from `index` outwards that holds `span`.
fn holder(blocks: &[LexicalBlock], index: Option<usize>, span: Span) -> Option<usize> {
    std::iter::successors(index, |&index| blocks[index].parent).find(|&index| span.start() < blocks[index].span.end())
}

impl Writer<'_> {
    pub(super) fn function_scope(&mut self, function: FunctionId) -> Id {
        if let Some(&id) = self.debug.scopes.functions.get(&function) {
            return id;
        }
        let source = &self.module.functions[function];
        let (name, span) = (source.name, source.span);
        let types: Vec<_> =
            [source.return_type].into_iter().chain(source.params.iter().map(|&p| source.insts[p].ty)).collect();
        let flags = self.u32_id(IS_PUBLIC);
        let signature: Vec<_> =
            [flags].into_iter().chain(types.into_iter().map(|ty| self.debug_type(ty, span))).collect();
        let signature = self.info(Info::DebugTypeFunction, &signature);
        let (name, [file, line, column]) = (self.string_id(name), self.place_ids(span));
        let operands = [name, signature, file, line, column, self.debug.unit, name, flags, line];
        let id = self.distinct_info(Info::DebugFunction, &operands);
        self.debug.scopes.functions.insert(function, id);
        id
    }

    pub(super) fn is_described(&self, function: FunctionId) -> bool {
        self.debug.scopes.functions.contains_key(&function)
    }

    /// The innermost scope of a function around `span`.
    fn scope_at(&mut self, function: FunctionId, span: Span) -> Id {
        let blocks = self.debug.scopes.blocks.entry(function).or_insert_with(|| {
            let own = self.module.debug.scopes.iter().filter(|scope| scope.function == function);
            let mut spans: Vec<_> = own.map(|scope| scope.span).collect();
            spans.compact_sort_by_key(|span| (span.start(), u32::MAX - span.end()));
            let mut blocks = Vec::new();
            for span in spans {
                let parent = holder(&blocks, blocks.len().checked_sub(1), span);
                blocks.push(LexicalBlock { span, parent, id: None });
            }
            blocks
        });
        let before = blocks.partition_point(|block| block.span.start() <= span.start());
        let index = holder(blocks, before.checked_sub(1), span);
        self.block_scope(function, index)
    }

    fn block_scope(&mut self, function: FunctionId, index: Option<usize>) -> Id {
        let Some(index) = index else { return self.function_scope(function) };
        let block = self.debug.scopes.blocks[&function][index];
        block.id.unwrap_or_else(|| {
            let (parent, [file, line, column]) = (self.block_scope(function, block.parent), self.place_ids(block.span));
            let id = self.info(Info::DebugLexicalBlock, &[file, line, column, parent]);
            self.debug.scopes.blocks.entry(function).or_default()[index].id = Some(id);
            id
        })
    }

    /// The scope around `span` in one copy of a function, and the call that made the copy.
    pub(super) fn inlined_scope(&mut self, origin: u32, span: Span) -> (Id, Option<Id>) {
        let copy = self.module.debug.calls[origin as usize];
        let call = copy.site.map(|CallSite { caller, span: call }| {
            self.debug.scopes.calls.get(&origin).copied().unwrap_or_else(|| {
                let (scope, outer) = self.inlined_scope(caller, call);
                let operands: Vec<_> = [self.place_ids(call)[1], scope].into_iter().chain(outer).collect();
                let id = self.distinct_info(Info::DebugInlinedAt, &operands);
                self.debug.scopes.calls.insert(origin, id);
                id
            })
        });
        (self.scope_at(copy.callee, span), call)
    }

    /// A static that has become a local of an entry point belongs to that entry point's function, `origin`.
    pub(super) fn local_variable(&mut self, variable: SourceVariable, origin: u32) -> Id {
        let scope = match variable.function {
            Some(function) => self.scope_at(function, variable.span),
            None => self.function_scope(self.module.debug.calls[origin as usize].callee),
        };
        let (name, [file, line, column]) = (self.string_id(variable.name), self.place_ids(variable.span));
        let ty = self.debug_type(variable.ty, variable.span);
        let mut operands = vec![name, ty, file, line, column, scope, self.u32_id(IS_LOCAL)];
        operands.extend(variable.argument.map(|position| self.u32_id(position + 1)));
        self.info(Info::DebugLocalVariable, &operands)
    }
}
