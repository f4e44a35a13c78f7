//! Buffer types as structs that a CPU's compiler lays out identically, because every gap is a field.

use crate::sorting::CompactSort;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{DataShape, DataType, Member, Reflection, ScalarType};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Element {
    Byte,
    Scalar(ScalarType),
    /// An earlier struct.
    Named(String),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct HostType {
    pub element: Element,
    /// Outermost first.
    pub dimensions: Vec<u32>,
    size: u32,
    alignment: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct HostField {
    pub name: String,
    pub ty: HostType,
    pub offset: u32,
    /// What it is in HLSL; `None` for padding.
    pub comment: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct HostStruct {
    pub name: String,
    pub fields: Vec<HostField>,
    pub size: u32,
    /// The alignment to lower it to, where the host would otherwise add padding.
    pub packing: Option<u32>,
}

/// Each struct comes after those that it holds. No name is one of the words in `reserved`.
pub(super) fn structs(reflection: &Reflection, reserved: &'static str) -> Vec<HostStruct> {
    let reserved = reserved.split_whitespace().map(String::from).collect();
    let mut host =
        Host { structs: Vec::new(), known: FxHashMap::default(), names: FxHashSet::clone(&reserved), reserved };
    let blocks = reflection.push_constants.iter().chain(&reflection.shader_records).map(|block| &block.contents);
    let buffers = reflection.descriptors.iter().filter_map(|descriptor| descriptor.contents.as_ref());
    for contents in buffers.chain(blocks).chain(&reflection.pointees) {
        match &contents.shape {
            DataShape::Array { element, length: None, stride, .. } => {
                let element = host.ty(element);
                host.padded(element, *stride);
            }
            _ => drop(host.ty(contents)),
        }
    }
    host.structs
}

struct Host {
    structs: Vec<HostStruct>,
    /// The name that each struct got, by the name that it asked for and its fields.
    known: FxHashMap<HostStruct, String>,
    names: FxHashSet<String>,
    reserved: FxHashSet<String>,
}

impl HostType {
    fn scalar(scalar: ScalarType) -> Self {
        Self { element: Element::Scalar(scalar), dimensions: Vec::new(), size: scalar.size(), alignment: scalar.size() }
    }

    fn bytes(size: u32) -> Self {
        Self { element: Element::Byte, dimensions: vec![size], size, alignment: 1 }
    }

    fn array(mut self, length: u32) -> Self {
        self.dimensions.insert(0, length);
        Self { size: self.size.saturating_mul(length), ..self }
    }
}

/// An identifier like `wanted` that is not yet in `taken`.
fn unique(wanted: &str, taken: &mut FxHashSet<String>) -> String {
    let words = wanted.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').filter(|word| !word.is_empty());
    let mut stem = words.collect::<Vec<_>>().join("_");
    if !stem.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_') {
        stem.insert_str(0, "unnamed");
    }
    let mut candidates = std::iter::once(stem.clone()).chain((2..).map(|number| format!("{stem}_{number}")));
    candidates.find(|name| taken.insert(name.clone())).unwrap_or_default()
}

impl Host {
    fn ty(&mut self, data: &DataType) -> HostType {
        if let Some((element, length, stride)) = self.repetition(data) {
            return self.padded(element, stride).array(length);
        }
        match data.shape {
            DataShape::Scalar { scalar } => HostType::scalar(scalar),
            DataShape::Vector { scalar, components } => HostType::scalar(scalar).array(components),
            DataShape::Struct { ref members } => self.members(&data.hlsl_type, members, data.size),
            _ => HostType::bytes(data.size),
        }
    }

    /// The elements of an array or the vectors of a matrix, with their number and stride.
    fn repetition(&mut self, data: &DataType) -> Option<(HostType, u32, u32)> {
        match data.shape {
            DataShape::Array { ref element, length, stride, .. } => {
                Some((self.ty(element), length.unwrap_or(0), stride))
            }
            DataShape::Matrix { scalar, rows, columns, row_major, stride } => {
                let (count, length) = if row_major { (rows, columns) } else { (columns, rows) };
                Some((HostType::scalar(scalar).array(length), count, stride))
            }
            _ => None,
        }
    }

    /// `ty`, or a struct that pads it to `stride` bytes.
    fn padded(&mut self, ty: HostType, stride: u32) -> HostType {
        if ty.size == stride {
            return ty;
        }
        let element = match &ty.element {
            Element::Byte => "Bytes".into(),
            Element::Scalar(scalar) => format!("{scalar:?}"),
            Element::Named(name) => name.clone(),
        };
        let name = format!(
            "{element}{}_Stride{stride}",
            ty.dimensions.iter().map(|length| format!("x{length}")).collect::<String>()
        );
        self.declare(
            &name,
            vec![HostField { name: "value".into(), ty, offset: 0, comment: Some("the element".into()) }],
            stride,
        )
    }

    fn members(&mut self, name: &str, members: &[Member], size: u32) -> HostType {
        let mut sorted: Vec<&Member> = members.iter().filter(|member| member.data.size > 0).collect();
        sorted.compact_sort_by_key(|member| member.offset);
        let words: Vec<&[&Member]> = sorted.chunk_by(|a, b| a.offset == b.offset).collect();
        let mut fields = Vec::new();
        for (index, sharers) in words.iter().enumerate() {
            let describe = |member: &&Member| match member.bits {
                Some([first, width]) => format!("{} in bits {first}..{}", member.name, first + width),
                None => member.data.hlsl_type.clone(),
            };
            let comment = sharers.iter().map(describe).collect::<Vec<_>>().join(", ");
            let (member, end) = (sharers[0], words.get(index + 1).map_or(size, |next| next[0].offset));
            let name = if member.name.is_empty() { "base" } else { &member.name };
            self.add_field(&mut fields, name.into(), &member.data, member.offset..end, comment);
        }
        self.declare(name, fields, size)
    }

    /// Direct3D's packing lets a member begin in the padding of an array's last element, which is then a field apart.
    fn add_field(
        &mut self,
        fields: &mut Vec<HostField>,
        name: String,
        data: &DataType,
        room: std::ops::Range<u32>,
        comment: String,
    ) {
        let ty = self.ty(data);
        let is_too_long = ty.size > room.end.saturating_sub(room.start);
        let Some((element, length @ 1.., stride)) = self.repetition(data).filter(|_| is_too_long) else {
            return fields.push(HostField { name, ty, offset: room.start, comment: Some(comment) });
        };
        let (last, offset) = (format!("{name}_last"), room.start.saturating_add(stride.saturating_mul(length - 1)));
        let ty = self.padded(element.clone(), stride).array(length - 1);
        fields.push(HostField { name, ty, offset: room.start, comment: Some(format!("{comment}, but for its end")) });
        match &data.shape {
            DataShape::Array { element, .. } => {
                self.add_field(fields, last, element, offset..room.end, element.hlsl_type.clone())
            }
            _ => fields.push(HostField {
                name: last,
                ty: element,
                offset,
                comment: Some(format!("the end of the {comment}")),
            }),
        }
    }

    fn declare(&mut self, name: &str, data: Vec<HostField>, size: u32) -> HostType {
        let (mut fields, mut names, mut end) = (Vec::new(), self.reserved.clone(), 0);
        let mut data: Vec<HostField> = data.into_iter().filter(|field| field.ty.size > 0).collect();
        // In C++, a member may not hide a type that the struct uses.
        names.extend(
            data.iter().filter_map(|field| {
                if let Element::Named(name) = &field.ty.element { Some(name.clone()) } else { None }
            }),
        );
        data.iter_mut().for_each(|field| field.name = unique(&field.name, &mut names));
        for field in data.into_iter().map(Some).chain([None]) {
            let start = field.as_ref().map_or(size, |field| field.offset);
            if start > end {
                let name = unique(&format!("_pad{end}"), &mut names);
                fields.push(HostField { name, ty: HostType::bytes(start - end), offset: end, comment: None });
            }
            end = field.as_ref().map_or(size, |field| start.saturating_add(field.ty.size));
            fields.extend(field);
        }
        if fields.is_empty() {
            return HostType::bytes(0);
        }
        let natural = fields.iter().map(|field| field.ty.alignment).max().unwrap_or(1);
        let fits = |limit: &u32| {
            size.is_multiple_of(*limit)
                && fields.iter().all(|field| field.offset.is_multiple_of(field.ty.alignment.min(*limit)))
        };
        let alignment = [8, 4, 2].into_iter().filter(|&limit| limit <= natural).find(fits).unwrap_or(1);
        let wanted =
            HostStruct { name: name.into(), fields, size, packing: (alignment < natural).then_some(alignment) };
        let name = self.known.entry(wanted).or_insert_with_key(|wanted| {
            let name = unique(&wanted.name, &mut self.names);
            self.structs.push(HostStruct { name: name.clone(), ..wanted.clone() });
            name
        });
        HostType { element: Element::Named(name.clone()), dimensions: Vec::new(), size, alignment }
    }
}
