//! What an item declares and mentions. That depends on its tokens alone, so it is found once.

use super::Fingerprint;
use crate::source::Symbol;
use crate::syntax::classify::Visible;
use smallvec::SmallVec;
use std::ops::Range;

/// The lists of names that an outline has besides those of its members, in order.
#[derive(Clone, Copy)]
enum NameList {
    Declares,
    Late,
    Head,
    DoubtfulInHead,
    Bodies,
    DoubtfulInBodies,
    OutsideMembers,
}

pub(super) const LISTS: usize = NameList::OutsideMembers as usize + 1;

pub(super) struct Outline {
    pub traits: Traits,
    /// The fingerprint of its *head*: all but the bodies of its plain functions, which are neither `constexpr` nor
    /// `auto`. Other items can see no more.
    pub head_hash: Fingerprint,
    /// Its lists of names, one after another, since each compile reads those of every item.
    pub names: Box<[Symbol]>,
    /// Where each list starts, and where the last ends.
    pub bounds: [u32; LISTS + 1],
    /// What the classifier learns from it, by offset. Most items declare one name.
    pub visible: SmallVec<[Visible; 1]>,
    /// Those of each body, with its braces, in order.
    pub body_tokens: Box<[Range<u32>]>,
    pub late_tokens: Box<[Range<u32>]>,
    /// In order.
    pub members: Box<[Member]>,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Default, PartialEq, Eq)]
    pub(super) struct Traits: u16 {
        /// It is a template with parameters, whose check instantiates nothing.
        const GENERIC = 1;
        /// It may change what any later name means, as `using namespace` does.
        const DIRECTIVE = 2;
        /// It is an entry point or an export of a library.
        const EXPORTED = 4;
        /// It has a `register` for one profile.
        const DEPENDS_ON_STAGE = 8;
        /// It has an attribute that concerns the whole module, wherever it stands.
        const UNIT_WIDE = 16;
        /// So has whatever uses it: a type that is defined by number, say, is defined by a call anywhere.
        const SPREADS = 32;
        /// It declares one name, and mentions it nowhere else. That comes first in its head.
        const NAMED_ONCE = 64;
        /// It is a function or a function template, under a name with neither qualifier nor arguments.
        const FUNCTION = 128;
        /// The name that it declares has template arguments.
        const SPECIALIZATION = 256;
        /// It is an enum, and declares no variable.
        const ENUM = 512;
        /// It is an explicit specialization of a class template of a namespace.
        const EXPLICIT_CLASS = 1024;
    }
}

/// The definition of a method, or an enumerator, which matters only to code that mentions its name.
pub(super) struct Member {
    pub name: Symbol,
    pub tokens: Range<u32>,
    /// A part of [`Outline::names`].
    pub mentions: Range<u32>,
}

impl Outline {
    #[inline]
    fn list(&self, list: NameList) -> &[Symbol] {
        &self.names[self.bounds[list as usize] as usize..self.bounds[list as usize + 1] as usize]
    }

    /// The names that it adds to a namespace or adds something to, whatever the namespace.
    #[inline]
    pub fn declares(&self) -> &[Symbol] {
        self.list(NameList::Declares)
    }

    /// The names that are looked up where the item is used: those in templates, default arguments and incomplete types.
    #[inline]
    pub fn late(&self) -> &[Symbol] {
        self.list(NameList::Late)
    }

    /// The names that its head mentions.
    #[inline]
    pub fn head(&self) -> &[Symbol] {
        self.list(NameList::Head)
    }

    /// Those that stand where the classifier may ask what they have ever been declared as.
    #[inline]
    pub fn doubtful_in_head(&self) -> &[Symbol] {
        self.list(NameList::DoubtfulInHead)
    }

    /// The names that its bodies mention.
    #[inline]
    pub fn bodies(&self) -> &[Symbol] {
        self.list(NameList::Bodies)
    }

    #[inline]
    pub fn doubtful_in_bodies(&self) -> &[Symbol] {
        self.list(NameList::DoubtfulInBodies)
    }

    /// The names that it mentions outside its members, if it has any.
    pub fn outside_members(&self) -> &[Symbol] {
        self.list(NameList::OutsideMembers)
    }

    pub fn mentions_of(&self, member: &Member) -> &[Symbol] {
        &self.names[member.mentions.start as usize..member.mentions.end as usize]
    }

    /// The name of an item that is [`Traits::NAMED_ONCE`].
    #[inline]
    pub fn only_name(&self) -> Option<Symbol> {
        self.declares().first().copied().filter(|_| self.traits.contains(Traits::NAMED_ONCE))
    }

    /// Whether it is a [`Traits::EXPLICIT_CLASS`] that declares no other name on the way.
    pub fn is_only_explicit_class(&self) -> bool {
        self.traits.contains(Traits::EXPLICIT_CLASS) && self.declares().len() == 1
    }

    /// Whether the token at `offset` is checked where the item is used.
    pub fn is_late(&self, offset: u32) -> bool {
        self.late_tokens.iter().any(|tokens| tokens.contains(&offset))
    }
}
