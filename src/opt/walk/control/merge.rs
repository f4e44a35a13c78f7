//! Where paths meet: one value for each variable and result, with phis only for the leaves that differ.

use smallvec::SmallVec;

use super::{Emitter, Flow, Values};
use crate::ir::{Args, BlockId, Flags, IdTable, InstId, Operand, Type, Value, short_hash};
use crate::opt::walk::few;
use crate::opt::walk::resources::{self, Forms};
use crate::opt::walk::variables::VariableId;

/// One path to a target.
pub(super) struct Edge {
    /// The block that ends with the jump.
    pub block: BlockId,
    pub args: Values,
    /// The variables that it has assigned since the target began. One may be listed twice.
    pub changes: Vec<(VariableId, Value)>,
}

impl Edge {
    /// One that brings nothing.
    pub fn bare(block: BlockId) -> Self {
        Edge { block, args: Values::new(), changes: Vec::new() }
    }
}

/// The outcome of merging edges.
#[derive(Default)]
pub(super) struct Join {
    pub phis: Vec<InstId>,
    /// For each edge, its argument for each phi.
    pub args: Vec<Args>,
    /// The merged arguments of the edges.
    pub results: Values,
    /// For debuggers, the variables that the edges have changed, with their values from before.
    pub changed: Vec<(VariableId, Value)>,
    /// The block of each edge.
    blocks: SmallVec<[BlockId; 4]>,
    /// Finds a position among `phis` by the arguments, once there are [many](SEARCHED_PHIS).
    known: IdTable<usize>,
}

/// The first phis of a join, which are searched one by one.
const SEARCHED_PHIS: usize = 12;

/// A row for each variable that some edge has changed, with its value on each edge.
#[derive(Default)]
pub(super) struct ChangeTable {
    /// The row of each variable. It is stale unless `variables` agrees.
    rows: Vec<usize>,
    variables: Vec<VariableId>,
    values: Vec<Value>,
}

impl Flow<'_> {
    /// Gives each variable its value after `edges` meet. The state must be that from before they parted.
    pub(super) fn merge(&mut self, edges: &[Edge]) -> Join {
        let count = edges.len();
        let mut join = Join { args: vec![Args::new(); count], ..Join::default() };
        if edges.iter().all(|edge| edge.args.is_empty() && edge.changes.is_empty()) {
            return join;
        }
        edges.iter().for_each(|edge| join.blocks.push(edge.block));
        for index in 0..edges.iter().map(|edge| edge.args.len()).min().unwrap_or(0) {
            let values: Values = few(edges.iter().map(|edge| edge.args[index]));
            let result = join.merge(&mut self.code, &values);
            join.results.push(result);
        }

        let ChangeTable { rows, variables: changed, values: table } = &mut self.changes;
        changed.clear();
        table.clear();
        rows.resize(self.variables.count(), 0);
        for (column, edge) in edges.iter().enumerate() {
            for &(id, value) in &edge.changes {
                let row = &mut rows[id.index()];
                if changed.get(*row) != Some(&id) {
                    *row = changed.len();
                    changed.push(id);
                    table.resize(table.len() + count, self.variables[id].value);
                }
                table[*row * count + column] = value;
            }
            if !self.code.afford(changed.len() / 4) {
                return join;
            }
        }
        for (&id, values) in changed.iter().zip(table.chunks(count)) {
            let value = join.merge(&mut self.code, values);
            join.changed.extend(self.code.settings.debug.then(|| (id, self.variables[id].value)));
            self.variables.assign(id, value);
        }
        join
    }
}

impl Join {
    /// The value that is `values[i]` when control comes by the `i`th edge.
    #[inline]
    fn merge(&mut self, code: &mut Emitter, values: &[Value]) -> Value {
        if values.iter().all(|&value| value == values[0]) && code.is_visible(values[0]) {
            return values[0];
        }
        self.merge_differing(code, values)
    }

    fn merge_differing(&mut self, code: &mut Emitter, values: &[Value]) -> Value {
        let mut defined = values.iter().copied().filter(|&value| !code.module.is_undef(value));
        let Some(first) = defined.next() else { return values[0] };
        if defined.all(|value| value == first) && code.is_visible(first) {
            return first;
        }
        let ty = code.type_of(first);
        let mut of_edges: Values = few(values.iter().copied());
        if let Some(count) = code.split_count(ty) {
            code.budget.spend(count as usize * values.len() / 4);
            let mut parts = Vec::with_capacity(count as usize);
            for index in 0..count {
                for ((part, &whole), &block) in of_edges.iter_mut().zip(values).zip(&self.blocks) {
                    let known = code.known_part(whole, index);
                    *part = known.unwrap_or_else(|| code.revisit(block, |code| code.extract(whole, index)));
                }
                parts.push(Operand::Value(self.merge(code, &of_edges)));
            }
            return code.aggregate(ty, &parts);
        }
        if resources::have_forms(code, values) {
            return self.merge_resources(code, values);
        }
        for (value, &block) in of_edges.iter_mut().zip(&self.blocks) {
            *value = code.revisit(block, |code| {
                let value = code.convert(*value, ty);
                code.realize(value)
            });
        }
        Value::Inst(self.phi(code, ty, &of_edges))
    }

    /// The phi that takes these real values.
    fn phi(&mut self, code: &mut Emitter, ty: Type, values: &[Value]) -> InstId {
        let is_equal = |position: usize| {
            self.args.iter().zip(values).all(|(args, &value)| args[position] == value)
                && code.type_of(Value::Inst(self.phis[position])) == ty
        };
        let next = self.phis.len();
        let mut known = (0..next.min(SEARCHED_PHIS)).find(|&position| is_equal(position));
        if known.is_none() && next >= SEARCHED_PHIS {
            known = self.known.find_or_insert(short_hash(values), is_equal, next).copied();
        }
        if known.is_none() {
            self.args.iter_mut().zip(values).for_each(|(args, &value)| args.push(value));
            self.phis.push(code.new_phi(ty));
        }
        self.phis[known.unwrap_or(next)]
    }

    fn merge_resources(&mut self, code: &mut Emitter, values: &[Value]) -> Value {
        let Some(forms) = Forms::of_all(code, values) else { return values[0] };
        let on_edge = |(&value, &block): (&Value, &BlockId)| code.revisit(block, |code| forms.inputs_for(code, value));
        let inputs: Vec<_> = values.iter().zip(&self.blocks).map(on_edge).collect();
        let merge = |index: usize| {
            let of_edges: Values = inputs.iter().map(|inputs| inputs[index]).collect();
            let merged = self.merge(code, &of_edges);
            // An index that only has to get out of its block is still the one that the source gave.
            let mut defined = of_edges.iter().filter(|&&input| !code.module.is_undef(input));
            if defined.next().is_some_and(|first| defined.any(|other| other != first)) {
                code.add_flags(merged, Flags::PICKS_RESOURCE);
            }
            merged
        };
        let merged: Values = (0..inputs[0].len()).map(merge).collect();
        forms.resource_from(code, &merged)
    }
}
