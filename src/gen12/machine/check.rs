//! Checks an allocation by playing the code's writes and reads against the register file, without any liveness.
//!
//! It plays every instruction in order, as a thread with diverged lanes does, and each loop's body a second time. A
//! dword that is read must not have been written on behalf of another register since its own was first written.

use rustc_hash::FxHashMap;

use super::{Code, number};
use crate::gen12::isa::{DST, Detail, Opcode, REG, REGISTERS};

/// A register and a dword of it.
type Dword = (usize, usize);

struct Player<'a> {
    code: &'a Code,
    places: &'a [usize],
    owners: Vec<Option<Dword>>,
    /// Whether each dword that has been written has been lost since.
    is_lost: FxHashMap<Dword, bool>,
}

/// Gives the index of the first instruction that reads what is no longer there.
pub(super) fn check(code: &Code, places: &[usize]) -> Result<(), usize> {
    let mut player = Player { code, places, owners: vec![None; REGISTERS * REG / 4], is_lost: FxHashMap::default() };
    (0..code.registers[Code::PAYLOAD as usize].bytes / 4)
        .for_each(|dword| player.write((Code::PAYLOAD as usize, dword)));
    // The first and the last instruction that name each dword.
    let mut mentions: FxHashMap<Dword, (usize, usize)> = FxHashMap::default();
    for index in 0..code.insts.len() {
        player.dwords(index).for_each(|(_, dword)| mentions.entry(dword).or_insert((index, index)).1 = index);
    }
    let mut labels = FxHashMap::default();
    for (index, inst) in code.insts.iter().enumerate() {
        player.play(index)?;
        match (inst.op, inst.detail) {
            (_, Detail::Label(label)) => _ = labels.insert(label, index),
            (Opcode::While, Detail::Branch { uip: label, .. }) => {
                let body = labels[&label]..index;
                // What only the body names is made anew in each round.
                let is_local = |dword: &Dword| {
                    dword.0 != Code::PAYLOAD as usize && mentions[dword].0 > body.start && mentions[dword].1 < body.end
                };
                for (_, dword) in body
                    .clone()
                    .flat_map(|index| player.dwords(index))
                    .filter(|access| is_local(&access.1))
                    .collect::<Vec<_>>()
                {
                    player.is_lost.remove(&dword);
                }
                body.clone().try_for_each(|index| player.play(index))?;
            }
            _ => {}
        }
    }
    Ok(())
}

impl<'a> Player<'a> {
    /// The dwords that an instruction names, each with whether it writes it.
    fn dwords(&self, index: usize) -> impl Iterator<Item = (bool, Dword)> + use<'a> {
        let inst = &self.code.insts[index];
        inst.accesses().flat_map(move |(slot, bytes)| {
            (bytes.start / 4..bytes.end.div_ceil(4))
                .map(move |dword| (slot == DST, (number(inst.operand(slot)), dword)))
        })
    }

    fn write(&mut self, dword: Dword) {
        let previous = self.owners[self.places[dword.0] / 4 + dword.1].replace(dword);
        if let Some(is_lost) =
            previous.filter(|&previous| previous != dword).and_then(|previous| self.is_lost.get_mut(&previous))
        {
            *is_lost = true;
        }
        self.is_lost.entry(dword).or_insert(false);
    }

    fn play(&mut self, index: usize) -> Result<(), usize> {
        // Writes come first, since the second half of an instruction reads after the first has written.
        self.dwords(index).filter(|access| access.0).for_each(|(_, dword)| self.write(dword));
        if self.dwords(index).any(|(writes, dword)| !writes && self.is_lost.get(&dword) == Some(&true)) {
            Err(index)
        } else {
            Ok(())
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gen12::isa::{Inst, Operand, Type};
    use crate::gen12::machine::Register;

    #[test]
    fn finds_a_value_that_the_next_round_of_a_loop_needs() {
        let mut code = Code::new(8, 1, 1);
        let [kept, local] = [(); 2].map(|()| code.add_register(Register::lanes(REG)));
        let mov = |dst, source| Inst::new(Opcode::Mov, 8, dst, &[source]);
        let control = |op, detail| Inst { detail, ..Inst::new(op, 8, Operand::NULL, &[]) };
        code.insts = vec![
            mov(kept, Operand::immediate(Type::UD, 1)),
            control(Opcode::Join, Detail::Label(0)),
            mov(Operand::NULL, kept),
            mov(local, Operand::immediate(Type::UD, 2)),
            mov(Operand::NULL, local),
            control(Opcode::While, Detail::Branch { jip: 0, uip: 0 }),
        ];
        assert_eq!(check(&code, &[0, REG, 2 * REG]), Ok(()));
        assert_eq!(check(&code, &[0, REG, REG]), Err(2));
    }
}
