//! The capabilities and extensions of a module, and what they ask of a Vulkan device.

use super::Reflection;
use crate::ir::{Op, spv};
use crate::sorting::CompactSort;
use serde::{Deserialize, Serialize};

const TABLE: &str = include_str!("vulkan.txt");
const HEADER_WORDS: usize = 5;

/// What Vulkan asks of a device for one capability or extension of SPIR-V.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Requirement {
    /// The name of the capability or the extension.
    pub name: String,
    /// One of these is enough. It is empty if hlspv knows of no way in Vulkan.
    pub any_of: Vec<Support>,
}

/// One way to meet a [`Requirement`]. It has a version or an extension, and perhaps a feature or a property from that.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Support {
    /// The least version of Vulkan, as major and minor.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub version: Option<[u32; 2]>,
    /// The device extension to enable.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub extension: Option<String>,
    /// The feature to enable, such as `shaderInt64`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub feature: Option<String>,
    /// A property of the device and the value or the bit that it must have, by their names in C.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub property: Option<[String; 2]>,
}

impl Support {
    fn parse(way: &str) -> Self {
        let (what, source) = way.split_once('@').map_or((None, way), |(what, source)| (Some(what), source));
        let version =
            source.split_once('.').and_then(|(major, minor)| Some([major.parse().ok()?, minor.parse().ok()?]));
        let property = what.and_then(|what| what.split_once('=')).map(|(name, value)| [name.into(), value.into()]);
        let feature = what.filter(|_| property.is_none()).map(String::from);
        Support { version, extension: version.is_none().then(|| source.into()), feature, property }
    }
}

/// The words after `key` in its row.
fn row(key: &str) -> impl Iterator<Item = &'static str> + use<> {
    let start = format!("\n{key} ");
    let rest = memchr::memmem::find(TABLE.as_bytes(), start.as_bytes()).map_or("", |at| &TABLE[at + start.len()..]);
    rest.lines().next().unwrap_or_default().split_whitespace()
}

impl Reflection {
    /// Takes in what the finished module declares, and drops the specialization constants that it lacks.
    pub(crate) fn finish(&mut self, words: &[u32]) {
        let mut constant_ids = Vec::new();
        let mut rest = words.get(HEADER_WORDS..).unwrap_or_default();
        while let Some(&first) = rest.first()
            && let Some(([_, operands @ ..], after)) = rest.split_at_checked(first as usize >> 16)
        {
            match (Op::from_u32(first & 0xFFFF), operands) {
                (Some(Op::Capability), &[number]) => {
                    let mut row = row(&number.to_string());
                    let known = || spv::Capability::from_u32(number).map(|known| format!("{known:?}"));
                    let name = row.next().map(String::from).or_else(known).unwrap_or_else(|| number.to_string());
                    self.require(&name, row);
                    self.capabilities.push(name);
                }
                (Some(Op::Extension), _) => {
                    let bytes = operands.iter().flat_map(|word| word.to_le_bytes()).take_while(|&byte| byte != 0);
                    let name = String::from_utf8_lossy(&Vec::from_iter(bytes)).into_owned();
                    self.require(&name, row(&name));
                    self.extensions.push(name);
                }
                (Some(Op::Decorate), &[_, kind, id]) if kind == spv::Decoration::SpecId as u32 => constant_ids.push(id),
                (Some(Op::Function), _) => break,
                _ => {}
            }
            rest = after;
        }
        constant_ids.compact_sort();
        self.specialization_constants.retain(|constant| constant_ids.binary_search(&constant.id).is_ok());
    }

    fn require<'a>(&mut self, name: &str, ways: impl Iterator<Item = &'a str>) {
        let ways = Vec::from_iter(ways);
        if !ways.contains(&"1.0") {
            self.requirements
                .push(Requirement { name: name.into(), any_of: ways.into_iter().map(Support::parse).collect() });
        }
    }
}
