//! Where paths meet: one value for each variable and result, with phis only for the leaves that differ.

use rustc_hash::FxHashMap;

use super::variable::VariableId;
use super::{Values, Walker};
use crate::ir::{Args, BlockId, InstId, Operand, Type, Value};

/// One path to a target.
pub(super) struct Edge {
    /// The block that ends with the jump.
    pub block: BlockId,
    pub args: Values,
    /// The variables that it has assigned since the target began. One may be listed twice.
    pub changes: Vec<(VariableId, Value)>,
}

/// The outcome of merging edges.
#[derive(Default)]
pub(super) struct Join {
    pub phis: Vec<InstId>,
    /// For each edge, its argument for each phi.
    pub args: Vec<Args>,
    /// The merged arguments of the edges.
    pub results: Values,
    /// The variables that the edges have changed, with their values from before.
    pub changed: Vec<(VariableId, Value)>,
    blocks: Vec<BlockId>,
    known: FxHashMap<(Type, Values), InstId>,
}

impl Join {
    /// The block of each edge.
    pub fn blocks(&self) -> &[BlockId] {
        &self.blocks
    }
}

impl Walker<'_> {
    /// Gives each variable its value after `edges` meet. The state must be that from before they parted.
    pub(super) fn merge(&mut self, edges: &[Edge]) -> Join {
        let count = edges.len();
        if edges.iter().all(|edge| edge.args.is_empty() && edge.changes.is_empty()) {
            return Join { args: vec![Args::new(); count], ..Join::default() };
        }
        let blocks = edges.iter().map(|edge| edge.block).collect();
        let mut join = Join { args: vec![Args::new(); count], blocks, ..Join::default() };
        for index in 0..edges.iter().map(|edge| edge.args.len()).min().unwrap_or(0) {
            let values: Values = edges.iter().map(|edge| edge.args[index]).collect();
            let result = self.merge_values(&mut join, &values);
            join.results.push(result);
        }

        // A row for each changed variable, with its value on each edge.
        let (mut changed, mut table) = (Vec::new(), Vec::new());
        for (column, edge) in edges.iter().enumerate() {
            for &(id, value) in &edge.changes {
                let variable = &mut self.variables[id.index()];
                if changed.get(variable.row) != Some(&id) {
                    variable.row = changed.len();
                    changed.push(id);
                    table.resize(table.len() + count, variable.value);
                }
                table[variable.row * count + column] = value;
            }
            if !self.afford(table.len() / count / 4) {
                return join;
            }
        }
        for (id, values) in changed.into_iter().zip(table.chunks(count)) {
            let value = self.merge_values(&mut join, values);
            join.changed.extend(self.settings.debug.then(|| (id, self.variables[id.index()].value)));
            self.assign(id, value);
        }
        join
    }

    /// The value that is `values[i]` when control comes by the join's `i`th edge.
    pub(super) fn merge_values(&mut self, join: &mut Join, values: &[Value]) -> Value {
        let mut defined = values.iter().copied().filter(|&value| !self.module.is_undef(value));
        let Some(first) = defined.next() else { return values[0] };
        if defined.all(|value| value == first) && self.is_visible(first) {
            return first;
        }
        let ty = self.type_of(first);
        if let Some(count) = self.split_count(ty) {
            self.steps += count as usize * values.len() / 4;
            let mut parts = Vec::with_capacity(count as usize);
            for index in 0..count {
                let of_edges = self.on_each_edge(join, values, |walker, value| walker.extract(value, index));
                parts.push(Operand::Value(self.merge_values(join, &of_edges)));
            }
            return self.aggregate(ty, &parts);
        }
        if self.is_merged_by_shape(values) {
            return self.merge_resources(join, values);
        }
        let values = self.on_each_edge(join, values, |walker, value| {
            let value = walker.convert(value, ty);
            walker.realize(value)
        });
        Value::Inst(*join.known.entry((ty, values)).or_insert_with_key(|(_, values)| {
            join.args.iter_mut().zip(values).for_each(|(args, &value)| args.push(value));
            let phi = self.new_phi(ty);
            join.phis.push(phi);
            phi
        }))
    }

    fn on_each_edge(&mut self, join: &Join, values: &[Value], work: impl Fn(&mut Self, Value) -> Value) -> Values {
        values
            .iter()
            .zip(&join.blocks)
            .map(|(&value, &block)| self.revisit(block, |walker| work(walker, value)))
            .collect()
    }

    /// Lets real values out of `block`, which is their only way.
    pub(super) fn carry_out(&mut self, block: BlockId, values: &[Value]) -> Join {
        self.merge(&[Edge { block, args: values.into(), changes: Vec::new() }])
    }
}
