//! Which calls of an intrinsic DXC takes too. hlspv takes a few more, but people write overloads of their own for just
//! those, and such a call must go to the overload.

use super::signature::{Components, Pattern, Row};
use crate::sema::{Program, Scalar, Shape, Type, TypeId};

/// The only components that DXC takes for the intrinsics whose names start so.
const ONLY: [(&str, &[Scalar]); 3] = [
    ("WaveActiveBit", &[Scalar::U32, Scalar::U64]),
    ("pack_clamp_", &[Scalar::I16, Scalar::I32]),
    ("CheckAccessFullyMapped", &[Scalar::U32, Scalar::U64]),
];

impl Row {
    /// Whether it takes that many arguments, but DXC refuses their types.
    pub(in crate::sema) fn is_stretched_by(&self, program: &Program, arguments: &[TypeId]) -> bool {
        self.arity(None).contains(&arguments.len())
            && self.parameters(None).zip(arguments).any(|(pattern, &ty)| {
                let (component, shape) = ty.numeric().unzip();
                let is_aggregate = matches!(program.ty(ty), Type::Struct(_) | Type::Array(..));
                is_aggregate && pattern == Pattern::Generic
                    || !self.suits_component(component)
                    || !self.suits_shape(pattern, shape.unwrap_or(Shape::Scalar))
            })
    }

    /// An enum has none.
    fn suits_component(&self, component: Option<Scalar>) -> bool {
        match (ONLY.iter().find(|(start, _)| self.name.starts_with(start)), self.domain.components) {
            (Some((_, only)), _) => component.is_some_and(|it| it == Scalar::LiteralInt || only.contains(&it)),
            (_, Components::Only16Bits | Components::Only32Bits) => component.is_some_and(|it| !it.is_minimum()),
            _ => true,
        }
    }

    fn suits_shape(&self, pattern: Pattern, given: Shape) -> bool {
        let fixed = match pattern {
            Pattern::Exactly(ty) => ty.numeric().map(|(_, shape)| shape),
            Pattern::Sized(shape) => Some(shape),
            Pattern::Half2 => Some(Shape::Vector(2)),
            _ => None,
        };
        match (fixed, given) {
            (_, Shape::Scalar) => true,
            (Some(Shape::Vector(wanted)), Shape::Vector(count)) => count >= wanted,
            (Some(_), _) => false,
            (None, Shape::Vector(_)) => self.result != Pattern::Transposed,
            (None, _) => true,
        }
    }
}
