//! Combines loads and stores of neighbouring dwords into messages.

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::{Access, Node, Op, Program, Request, Surface, Value, Values};
use crate::gen12::isa::message::{Addressing, Message};
use crate::sorting::CompactSort;

/// Bytes that a message for single lanes can span.
const LANE_SPAN: u32 = 16;
/// Uniform loads share a message if they lie in the same line of this many bytes.
const LINE: u32 = 64;

/// Accesses that will be one message.
struct Group {
    /// Each with its offset.
    members: SmallVec<[(u32, Value); 4]>,
    /// How many nodes that order memory had gone by when the group began.
    epoch: u32,
}

/// What the members of a group have in common: surface, handle, base address, and for uniform loads the line.
type Key = (Surface, Value, [Value; 2], Option<u32>);

impl Group {
    fn admits(&self, offset: u32) -> bool {
        self.members.iter().all(|member| member.0 != offset && (member.0 as i32).abs_diff(offset as i32) < LANE_SPAN)
    }
}

impl Program {
    pub(super) fn combine_accesses(&mut self) {
        for group in self.repacked(self.find_groups()) {
            let leader = group.members[0].1;
            match self[leader].op {
                Op::Load(access) => self.form_load(access, group),
                Op::Store(access) => self.form_store(access, group),
                _ => {}
            }
        }
    }

    fn find_groups(&self) -> Vec<Group> {
        let mut groups: Vec<Group> = Vec::new();
        let mut open_loads: FxHashMap<Key, SmallVec<[usize; 4]>> = FxHashMap::default();
        let mut open_store: Option<(Key, usize)> = None;
        let mut epoch = 0;
        for &value in &self.order {
            let node = &self[value];
            let (Op::Load(access) | Op::Store(access)) = node.op else {
                if node.op.has_effect() || matches!(node.op, Op::Send(_)) {
                    epoch += u32::from(node.op.has_effect());
                    open_store = None;
                }
                continue;
            };
            let key = (access.surface, node.args[0], access.base, node.is_uniform.then_some(access.offset / LINE));
            let mut joined = None;
            if access.size < 4 {
                open_store = None;
            } else if matches!(node.op, Op::Store(_)) {
                // A store moves down to the last of its group, so nothing that may touch its memory lies between.
                let follows = |group: &Group| {
                    group.members.len() < 4
                        && group.members.last().is_some_and(|last| last.0.wrapping_add(4) == access.offset)
                };
                joined = open_store.filter(|&(open, index)| open == key && follows(&groups[index])).map(|open| open.1);
                open_store = Some((key, joined.unwrap_or(groups.len())));
            } else {
                open_store = open_store.filter(|_| access.is_constant);
                let candidates = open_loads.entry(key).or_default();
                joined = candidates.iter().rev().take(8).copied().find(|&index| {
                    let (group, leader) = (&groups[index], &self[groups[index].members[0].1]);
                    let is_reachable = match node.is_uniform {
                        true => return self.encloses(leader.scope, node.scope),
                        false if access.is_constant => leader.scope == node.scope,
                        false => leader.scope == node.scope && group.epoch == epoch,
                    };
                    is_reachable && group.admits(access.offset)
                });
                if joined.is_none() {
                    candidates.push(groups.len());
                }
            }
            epoch += u32::from(node.op.has_effect());
            match joined {
                Some(index) => groups[index].members.push((access.offset, value)),
                None => groups.push(Group { members: smallvec![(access.offset, value)], epoch }),
            }
        }
        groups
    }

    /// Groups are formed as loads come, which may leave gaps. This sorts the loads that could share one by offset.
    fn repacked(&self, groups: Vec<Group>) -> Vec<Group> {
        let (mut result, mut pools, mut indices) = (Vec::new(), Vec::<Vec<Group>>::new(), FxHashMap::default());
        for group in groups {
            let leader = &self[group.members[0].1];
            match leader.op {
                Op::Load(access) if !leader.is_uniform && access.size == 4 => {
                    let epoch = (!access.is_constant).then_some(group.epoch);
                    let key = (access.surface, leader.args[0], access.base, leader.scope, epoch);
                    let index = *indices.entry(key).or_insert(pools.len());
                    pools.resize_with(pools.len().max(index + 1), Vec::new);
                    pools[index].push(group);
                }
                _ => result.push(group),
            }
        }
        for pool in pools {
            let mut members: Vec<_> = pool.iter().flat_map(|group| group.members.iter().copied()).collect();
            members.compact_sort_by_key(|member| (member.0 as i32, member.1));
            let mut packed: Vec<Group> = Vec::new();
            for member in members {
                match packed.last_mut().filter(|group| group.admits(member.0)) {
                    Some(group) => group.members.push(member),
                    None => packed.push(Group { members: smallvec![member], epoch: 0 }),
                }
            }
            packed.iter_mut().for_each(|group| group.members.compact_sort_by_key(|member| member.1));
            result.extend(if packed.len() < pool.len() { packed } else { pool });
        }
        result
    }

    /// The surface, no sampler, and the address of an access.
    fn address_operands(&self, access: Access, member: Value) -> Values {
        let args = &self[member].args;
        let mut operands: Values = smallvec![args[0], Value::ZERO];
        operands.extend_from_slice(&args[1..if access.is_flat { 3 } else { 2 }]);
        operands
    }

    /// Turns each load into a part of a new message, which runs when the first part is placed.
    fn form_load(&mut self, access: Access, mut group: Group) {
        let leader = self[group.members[0].1].clone();
        group.members.compact_sort_by_key(|member| member.0 as i32);
        let (lowest, first) = group.members[0];
        let dword = |offset: u32| offset.wrapping_sub(lowest) / 4;
        let present = group.members.iter().fold(0u32, |mask, member| mask | 1 << dword(member.0));
        let (message, results) = if leader.is_uniform {
            let dwords = (present.ilog2() + 1).next_power_of_two().max(4) as u8;
            (Message::Block { dwords }, dwords)
        } else {
            (access.message(false, present as u8), present.count_ones() as u8)
        };
        let send = Value(self.nodes.len() as u32);
        let op = Op::Send(access.request(message, results));
        self.nodes.push(Node { op, args: self.address_operands(access, first), bits: 32, ..leader });
        for (position, &(offset, member)) in group.members.iter().enumerate() {
            let node = &mut self.nodes[member.index()];
            node.op = Op::Part(if node.is_uniform { dword(offset) as u8 } else { position as u8 });
            node.args = smallvec![send];
        }
    }

    fn form_store(&mut self, access: Access, group: Group) {
        let mut args = self.address_operands(access, group.members[0].1);
        let mut last = Value::ZERO;
        for &(_, member) in &group.members {
            let node = &mut self.nodes[member.index()];
            args.push(node.args[3]);
            (node.op, node.args, last) = (Op::Undefined, Values::new(), member);
        }
        let node = &mut self.nodes[last.index()];
        (node.op, node.args) =
            (Op::Send(access.request(access.message(true, (1 << group.members.len()) - 1), 0)), args);
    }
}

impl Access {
    fn message(self, write: bool, channels: u8) -> Message {
        let addressing = if self.is_flat { Addressing::Flat } else { Addressing::Offset };
        match self.size {
            4 => Message::Dwords { addressing, write, channels },
            size => Message::Bytes { addressing, write, size },
        }
    }

    fn request(self, message: Message, results: u8) -> Request {
        Request {
            live_pixels_only: message.has_effect() && !self.is_private,
            ..Request::new(message, self.surface, results)
        }
    }
}
