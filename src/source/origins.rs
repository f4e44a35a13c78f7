//! A list of [`Origin`]s in a third of their room. A session holds one for every token that it has seen.

use super::trace::{ExpansionId, Origin};

#[derive(Clone, Default)]
pub(super) struct Origins {
    tokens: Vec<Nearby>,
    /// Each holds from its first token until the next anchor's.
    anchors: Vec<Anchor>,
}

/// What a run of tokens has in common.
#[derive(Clone, Copy)]
struct Anchor {
    first: u32,
    position: u32,
    expansion: ExpansionId,
}

#[derive(Clone, Copy)]
struct Nearby {
    /// From the position of its anchor.
    offset: u16,
    /// Saturated, as a preprocessing token's is.
    len: u16,
}

impl Anchor {
    #[inline]
    fn offset_of(&self, origin: Origin) -> Option<u16> {
        u16::try_from(origin.position.wrapping_sub(self.position)).ok().filter(|_| origin.expansion == self.expansion)
    }
}

impl Origins {
    pub fn len(&self) -> usize {
        self.tokens.len()
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.tokens[..]) + size_of_val(&self.anchors[..])
    }

    pub fn clear(&mut self) {
        self.tokens.clear();
        self.anchors.clear();
    }

    #[inline]
    pub fn extend(&mut self, origins: impl IntoIterator<Item = Origin>) {
        let (mut anchor, first) = (self.anchors.last().copied(), self.tokens.len());
        self.tokens.extend(origins.into_iter().enumerate().map(
            |(index, origin @ Origin { position, expansion, len })| {
                let offset = anchor.and_then(|anchor| anchor.offset_of(origin)).unwrap_or_else(|| {
                    self.anchors.push(*anchor.insert(Anchor { first: (first + index) as u32, position, expansion }));
                    0
                });
                Nearby { offset, len: len.try_into().unwrap_or(u16::MAX) }
            },
        ));
    }

    pub fn get(&self, index: u32) -> Option<Origin> {
        let &Nearby { offset, len } = self.tokens.get(index as usize)?;
        let Anchor { position, expansion, .. } = self.anchors[self.anchors.partition_point(|it| it.first <= index) - 1];
        Some(Origin { position: position.wrapping_add(offset.into()), len: len.into(), expansion })
    }
}

#[test]
fn origins_come_back_whatever_lies_between_them() {
    let mut traces = super::trace::Traces::default();
    let inner = traces.add_expansion(super::Expansion { name: super::Symbol::EMPTY, call: Origin::default() });
    let positions = [100, 101, 100, 99, 99 + 0xFFFF, 99 + 0x1_0000, u32::MAX, 0, 0, 7];
    let origin = |(index, position): (u32, u32)| Origin {
        position,
        len: 7000 * index,
        expansion: if index == 8 { inner } else { ExpansionId::NONE },
    };
    let (all, mut origins) = (Vec::from_iter((0..).zip(positions).map(origin)), Origins::default());
    all.chunks(3).for_each(|chunk| origins.extend(chunk.iter().copied()));
    assert_eq!(Vec::from_iter((0..).map_while(|index| origins.get(index))), all);
}
