//! The enumerations and masks of the grammar, with the names that Khronos gives their values in C++.

use rspirv::binary::Disassemble;
use rspirv::dr::Operand;
use rspirv::grammar::OperandKind;

use crate::ir::spv;

/// Khronos has given out no larger number for an enumerant.
const NUMBERS: u32 = 8192;

/// An enumeration or a mask.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Kind(u8);

/// A value of an enumeration, or of a mask with at most one bit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Enumerant {
    pub kind: Kind,
    pub value: u32,
}

struct Row {
    name: &'static str,
    kind: OperandKind,
    /// A value as rspirv describes it.
    describe: fn(u32) -> Option<Operand>,
    /// Finds a value by its name or a former one. A mask has none.
    parse: Option<fn(&str) -> Option<u32>>,
}

macro_rules! kinds {
    (values: $($value:ident)*; masks: $($mask:ident)*;) => {
        static KINDS: &[Row] = &[
            $(Row {
                name: stringify!($value),
                kind: OperandKind::$value,
                describe: |value| spv::$value::from_u32(value).map(Operand::$value),
                parse: Some(|name| name.parse::<spv::$value>().ok().map(|value| value as u32)),
            },)*
            $(Row {
                name: stringify!($mask),
                kind: OperandKind::$mask,
                describe: |value| spv::$mask::from_bits(value).map(Operand::$mask),
                parse: None,
            },)*
        ];

        /// The name of a value within its kind.
        fn own_name(value: &Operand) -> String {
            match value {
                $(Operand::$value(value) => format!("{value:?}"),)*
                $(Operand::$mask(bit) => bit.disassemble(),)*
                _ => String::new(),
            }
        }
    };
}

kinds! {
    values: AccessQualifier AddressingModel BuiltIn Capability ComponentType CooperativeMatrixLayout
        CooperativeMatrixUse CooperativeVectorMatrixLayout Decoration Dim ExecutionMode ExecutionModel FPDenormMode
        FPEncoding FPOperationMode FPRoundingMode FunctionParameterAttribute GroupOperation HostAccessQualifier
        ImageChannelDataType ImageChannelOrder ImageFormat InitializationModeQualifier KernelEnqueueFlags LinkageType
        LoadCacheControl MemoryModel NamedMaximumNumberOfRegisters OverflowModes PackedVectorFormat QuantizationModes
        RayQueryCandidateIntersectionType RayQueryCommittedIntersectionType RayQueryIntersection SamplerAddressingMode
        SamplerFilterMode Scope SourceLanguage StorageClass StoreCacheControl TensorClampMode;
    masks: CooperativeMatrixOperands CooperativeMatrixReduce FPFastMathMode FragmentShadingRate FunctionControl
        ImageOperands KernelProfilingInfo LoopControl MatrixMultiplyAccumulateOperands MemoryAccess MemorySemantics
        RawAccessChainOperands RayFlags SelectionControl TensorAddressingOperands TensorOperands;
}

impl Kind {
    pub fn all() -> impl Iterator<Item = Kind> {
        (0..KINDS.len() as u8).map(Kind)
    }

    /// What an operand holds, be it as a literal or as the id of a constant.
    pub fn of(operand: OperandKind) -> Option<Kind> {
        let held = match operand {
            OperandKind::IdRef => return None,
            OperandKind::IdScope => OperandKind::Scope,
            OperandKind::IdMemorySemantics => OperandKind::MemorySemantics,
            other => other,
        };
        Kind::all().find(|kind| kind.row().kind == held)
    }

    fn row(self) -> &'static Row {
        &KINDS[usize::from(self.0)]
    }

    /// What the names of its values start with.
    pub fn prefix(self) -> &'static str {
        self.row().name
    }

    pub fn is_mask(self) -> bool {
        self.row().parse.is_none()
    }

    /// The name of its type: `Scope`, `MemoryAccessMask`.
    pub fn name(self) -> String {
        format!("{}{}", self.prefix(), if self.is_mask() { "Mask" } else { "" })
    }

    /// The values that the grammar has. Those of a mask are none and each bit.
    pub fn values(self) -> impl Iterator<Item = Enumerant> {
        let (numbers, bits) = if self.is_mask() { (1, u32::MAX) } else { (NUMBERS, 0) };
        let all = (0..numbers).map(move |value| Enumerant { kind: self, value }).chain(self.parts(bits));
        all.filter(|enumerant| enumerant.described().is_some())
    }

    /// The bits of a mask from the lowest on, which is the order of their operands; or any other value itself.
    pub fn parts(self, value: u32) -> impl Iterator<Item = Enumerant> {
        let bits = (0..u32::BITS).map(|bit| 1 << bit).filter(move |bit| self.is_mask() && value & bit != 0);
        bits.chain((!self.is_mask()).then_some(value)).map(move |value| Enumerant { kind: self, value })
    }

    /// Whether the grammar has this value, or all these bits.
    pub fn has(self, value: u32) -> bool {
        (self.row().describe)(value).is_some()
    }

    /// Finds `ScopeDevice` or `MemoryAccessAlignedMask`.
    pub fn find(self, name: &str) -> Option<Enumerant> {
        let own = name.strip_prefix(self.prefix())?;
        match self.row().parse {
            // rspirv keeps the prefix where a name would start with a digit.
            Some(parse) => parse(own).or_else(|| parse(name)).map(|value| Enumerant { kind: self, value }),
            None => self.values().find(|bit| bit.name() == name),
        }
    }
}

impl Enumerant {
    /// `None` if the grammar lacks it.
    pub fn described(self) -> Option<Operand> {
        (self.kind.row().describe)(self.value)
    }

    pub fn name(self) -> String {
        let (prefix, own) = (self.kind.prefix(), self.described().as_ref().map(own_name).unwrap_or_default());
        match (self.kind.is_mask(), self.value) {
            (true, 0) => format!("{prefix}MaskNone"),
            (true, _) => format!("{prefix}{own}Mask"),
            _ if self.kind.row().kind == OperandKind::Dim => own,
            _ => format!("{prefix}{own}"),
        }
    }
}
