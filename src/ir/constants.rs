//! Interned constants and specialization constants.

use smallvec::SmallVec;

use super::{ConstId, Inst, Module, NotesId, Op, Operand, Scalar, StringId, Type, TypeKind, Value, short_hash};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Constant {
    pub ty: Type,
    pub kind: ConstantKind,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum ConstantKind {
    /// The bits of a boolean, integer or float, zero-extended.
    Scalar(u64),
    /// It is a specialization constant if one of its parts is.
    Composite(Box<[Value]>),
    /// All zeros. Never of a scalar, vector or matrix type, whose zeros are spelled out.
    Null,
    Undef,
    /// A scalar that the application may replace.
    Spec {
        id: u32,
        default: u64,
        name: Option<StringId>,
        notes: NotesId,
    },
    /// `OpConstantStringAMDX`, which has no type.
    Text(StringId),
    /// `OpSpecConstantOp`.
    SpecOp {
        op: Op,
        operands: Box<[Operand]>,
    },
    /// Any other, as inline SPIR-V spells it.
    Spelled {
        op: Op,
        operands: Box<[Operand]>,
        notes: NotesId,
    },
}

impl Module {
    pub fn intern_constant(&mut self, ty: Type, kind: ConstantKind) -> Value {
        match kind {
            ConstantKind::Scalar(bits) => self.const_bits(ty, bits),
            ConstantKind::Composite(parts) => self.const_composite(ty, &parts),
            ConstantKind::Undef => self.undef(ty),
            _ => self.find_constant(ty, short_hash((ty, &kind)), |known| *known == kind, || kind.clone()),
        }
    }

    /// The constant whose kind `is_equal`, which is made if there is none. Each kind has one way to be hashed.
    #[inline]
    fn find_constant(
        &mut self,
        ty: Type,
        hash: u32,
        is_equal: impl Fn(&ConstantKind) -> bool,
        make: impl FnOnce() -> ConstantKind,
    ) -> Value {
        let known =
            self.constant_ids.find(hash, |id| self.constants[id].ty == ty && is_equal(&self.constants[id].kind));
        Value::Const(known.unwrap_or_else(|| {
            let id = ConstId(self.constants.len() as u32);
            self.constants.push(Constant { ty, kind: make() });
            self.constant_ids.insert(hash, id);
            id
        }))
    }

    /// A scalar of type `ty`.
    pub fn const_bits(&mut self, ty: Type, bits: u64) -> Value {
        let is_equal = |known: &ConstantKind| matches!(*known, ConstantKind::Scalar(own) if own == bits);
        self.find_constant(ty, short_hash((ty, bits)), is_equal, || ConstantKind::Scalar(bits))
    }

    pub fn const_scalar(&mut self, scalar: Scalar) -> Value {
        let ty = self.scalar_type(scalar.kind, scalar.width);
        self.const_bits(ty, scalar.bits)
    }

    pub fn const_bool(&mut self, value: bool) -> Value {
        self.const_bits(Type::BOOL, value.into())
    }

    #[inline]
    pub fn const_u32(&mut self, value: u32) -> Value {
        if let Some(&Some(known)) = self.small_numbers.get(value as usize) {
            return Value::Const(known);
        }
        let constant = self.const_bits(Type::U32, value.into());
        if let (Some(known), Value::Const(id)) = (self.small_numbers.get_mut(value as usize), constant) {
            *known = Some(id);
        }
        constant
    }

    pub fn const_i32(&mut self, value: i32) -> Value {
        self.const_bits(Type::I32, (value as u32).into())
    }

    pub fn const_f32(&mut self, value: f32) -> Value {
        self.const_bits(Type::F32, value.to_bits().into())
    }

    /// `value` converted to the scalars of `ty`, in every component if that is a vector or matrix.
    pub fn const_splat(&mut self, ty: Type, value: Scalar) -> Value {
        match self.types[ty] {
            TypeKind::Vector { element, count } | TypeKind::Matrix { column: element, count } => {
                let part = self.const_splat(element, value);
                self.const_composite(ty, &SmallVec::<[Value; 4]>::from_elem(part, count as usize))
            }
            _ => {
                let bits = self.scalar_kind(ty).map_or(value, |(kind, width)| value.convert(kind, width)).bits;
                self.const_bits(ty, bits)
            }
        }
    }

    /// `value` as any numeric scalar, vector or matrix type.
    pub fn const_int(&mut self, ty: Type, value: i64) -> Value {
        self.const_splat(ty, Scalar::int(64, value))
    }

    /// `value` as any numeric scalar, vector or matrix type.
    pub fn const_float(&mut self, ty: Type, value: f64) -> Value {
        self.const_splat(ty, Scalar::float(64, value))
    }

    pub fn const_composite(&mut self, ty: Type, parts: &[Value]) -> Value {
        let is_equal = |known: &ConstantKind| matches!(known, ConstantKind::Composite(own) if **own == *parts);
        self.find_constant(ty, short_hash((ty, parts)), is_equal, || ConstantKind::Composite(parts.into()))
    }

    /// The zero of any type.
    pub fn const_zero(&mut self, ty: Type) -> Value {
        match self.scalar_kind(ty) {
            Some(_) => self.const_int(ty, 0),
            None => self.intern_constant(ty, ConstantKind::Null),
        }
    }

    pub fn undef(&mut self, ty: Type) -> Value {
        self.find_constant(ty, short_hash(ty), |known| matches!(known, ConstantKind::Undef), || ConstantKind::Undef)
    }

    /// A specialization constant with `SpecId` `id`. It is written only if it is used.
    pub fn spec_constant(&mut self, id: u32, default: Scalar, name: &str) -> Value {
        let (ty, name) = (self.scalar_type(default.kind, default.width), Some(self.intern_string(name)));
        self.intern_constant(ty, ConstantKind::Spec { id, default: default.bits, name, notes: NotesId::NONE })
    }

    pub fn spec_op(&mut self, op: Op, ty: Type, operands: &[Operand]) -> Value {
        self.intern_constant(ty, ConstantKind::SpecOp { op, operands: operands.into() })
    }

    /// The constant that an inline instruction declares, if it is one of those. Its place is not in a function.
    pub fn spelled_constant(&mut self, inst: &Inst, operands: &[Operand]) -> Option<Value> {
        let op = Op::from_u32(inst.opcode.into()).filter(|op| op.is_constant())?;
        Some(self.intern_constant(inst.ty, ConstantKind::Spelled { op, operands: operands.into(), notes: inst.notes }))
    }

    #[inline]
    pub fn constant(&self, value: Value) -> Option<&Constant> {
        if let Value::Const(id) = value { Some(&self.constants[id]) } else { None }
    }

    /// The value of a scalar constant that cannot be specialized.
    #[inline]
    pub fn as_scalar(&self, value: Value) -> Option<Scalar> {
        let &Constant { ty, kind: ConstantKind::Scalar(bits) } = self.constant(value)? else { return None };
        let (kind, width) = self.scalar_kind(ty)?;
        Some(Scalar { kind, width, bits })
    }

    /// The low word of a scalar constant that cannot be specialized.
    #[inline]
    pub fn as_u32(&self, value: Value) -> Option<u32> {
        if let ConstantKind::Scalar(bits) = self.constant(value)?.kind { Some(bits as u32) } else { None }
    }

    #[inline]
    pub fn is_undef(&self, value: Value) -> bool {
        self.constant(value).is_some_and(|constant| matches!(constant.kind, ConstantKind::Undef))
    }

    /// Whether this is a specialization constant, or is made of one.
    pub fn is_specialized(&self, value: Value) -> bool {
        self.constant(value).is_some_and(|constant| match &constant.kind {
            ConstantKind::Spec { .. } | ConstantKind::SpecOp { .. } => true,
            ConstantKind::Spelled { op, .. } => !matches!(
                op,
                Op::ConstantTrue | Op::ConstantFalse | Op::Constant | Op::ConstantComposite | Op::ConstantNull
            ),
            ConstantKind::Composite(parts) => parts.iter().any(|&part| self.is_specialized(part)),
            _ => false,
        })
    }

    /// One part of a composite constant, if it is known.
    pub fn constant_part(&mut self, value: Value, index: u32) -> Option<Value> {
        let Constant { ty, kind } = self.constant(value)?;
        match kind {
            ConstantKind::Composite(parts) => parts.get(index as usize).copied(),
            ConstantKind::Null => Some(self.const_zero(self.part_type(*ty, index))),
            ConstantKind::Undef => Some(self.undef(self.part_type(*ty, index))),
            _ => None,
        }
    }
}
