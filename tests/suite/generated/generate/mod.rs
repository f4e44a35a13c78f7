//! Makes a well-defined program from a seed.

mod expressions;
mod functions;
mod globals;
mod idioms;
mod palette;
mod places;
mod statements;

use super::layout::{Packing, Rules};
use super::program::*;

const LAYOUTS: [(Rules, &str); 4] = [
    (Rules::Relaxed, ""),
    (Rules::Strict, "-fvk-use-gl-layout"),
    (Rules::Scalar, "-fvk-use-scalar-layout"),
    (Rules::DirectX, "-fvk-use-dx-layout"),
];

const ENTRIES: [Entry; 4] = [
    Entry { parameters: "uint lane : SV_GroupIndex", lane: None },
    Entry { parameters: "uint lane : SV_DispatchThreadID", lane: None },
    Entry { parameters: "uint3 id : SV_GroupThreadID", lane: Some("id.x") },
    Entry { parameters: "uint2 group : SV_GroupID, uint i : SV_GroupIndex", lane: Some("group.y + i") },
];

/// Each program has about half of these. The fewer it has, the more often they meet.
#[derive(Clone, Copy)]
enum Feature {
    OtherWidths,
    Vectors,
    Matrices,
    Handles,
    BitFields,
    Inheritance,
    Methods,
    Templates,
    Statics,
    Shared,
    Uniforms,
    Resources,
    Atomics,
    /// `out` arguments other than local variables.
    Aliasing,
    Idioms,
    /// Statics, and the first variables of each function, are declared without values.
    BareDeclarations,
    /// Nearly all variables are of two or three types, so that any two may be mistaken for each other.
    FewTypes,
    /// Most stores go to an element that is not known when compiling.
    Indexing,
    /// See [`Program::is_modern`].
    Modern,
    /// The first vectors have five to eight components.
    LongVectors,
}

struct Generator {
    /// The state of SplitMix64, which is written out so that a seed's program never changes with a dependency.
    state: u64,
    features: u64,
    program: Program,
    /// The types that variables have, each after its parts. They are few, so that values often fit each other.
    palette: Vec<Type>,
    scope: Vec<Visible>,
    current: functions::Current,
    /// Whether the code in hand must be one that the compiler can evaluate.
    is_constant: bool,
}

/// A variable in scope.
#[derive(Clone, Copy)]
struct Visible {
    variable: usize,
    is_mutable: bool,
}

pub fn program(seed: u64) -> Program {
    let (rules, layout) = LAYOUTS[seed as usize % LAYOUTS.len()];
    let packing = Packing { rules, is_row_major: seed % 5 < 2 };
    let order = if packing.is_row_major { "-Zpr" } else { "" };
    let target = ["vulkan1.0", "vulkan1.1", "vulkan1.3"][seed as usize % 3];
    let debug = if seed.is_multiple_of(11) { "-fspv-debug=vulkan-with-source" } else { "" };
    let flags =
        format!("-T cs_6_9 -enable-16bit-types -no-warnings -fspv-target-env={target} {layout} {order} {debug}");
    let (aggregates, variables, statics, functions, classes, words) = Default::default();
    let program = Program {
        flags,
        packing,
        entry: ENTRIES[0],
        is_modern: false,
        aggregates,
        variables,
        statics,
        functions,
        classes,
        words,
    };
    let (palette, scope, current) = Default::default();
    let mut generator = Generator { state: seed, features: 0, program, palette, scope, current, is_constant: false };
    (generator.features, generator.program.entry) = (generator.bits(), generator.pick(&ENTRIES));
    generator.program.is_modern = generator.has(Feature::Modern);
    generator.words();
    generator.palette();
    generator.globals();
    if generator.program.is_modern {
        (0..1 + generator.below(3)).for_each(|_| generator.when_compiling(Generator::function));
    }
    (0..generator.below(5)).for_each(|_| generator.function());
    generator.entry_point();
    generator.program
}

impl Generator {
    fn has(&self, feature: Feature) -> bool {
        self.features >> feature as u32 & 1 != 0
    }

    /// Runs `make` with no variable in sight, and without resources.
    fn when_compiling<R>(&mut self, make: impl FnOnce(&mut Self) -> R) -> R {
        let outer = (std::mem::take(&mut self.scope), self.palette.clone(), self.is_constant);
        self.palette.retain(|ty| !ty.has_handles());
        self.is_constant = true;
        let made = make(self);
        (self.scope, self.palette, self.is_constant) = outer;
        made
    }

    fn bits(&mut self) -> u64 {
        self.state = self.state.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let z = (self.state ^ self.state >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let z = (z ^ z >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        z ^ z >> 31
    }

    fn below(&mut self, bound: usize) -> usize {
        (self.bits() % bound as u64) as usize
    }

    fn one_in(&mut self, odds: usize) -> bool {
        self.below(odds) == 0
    }

    fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())].clone()
    }

    /// One of the items, if there are any.
    fn choose<T: Clone>(&mut self, items: Vec<T>) -> Option<T> {
        (!items.is_empty()).then(|| self.pick(&items))
    }

    fn scalars(&mut self, ty: &Type) -> Vec<i128> {
        let same = self.one_in(3).then(|| self.pick(&[0, 1, 1, -1, 2]));
        let scalar = |kind: Kind| match (kind, self.below(4)) {
            _ if let Some(number) = same => kind.wrap(number),
            (Kind::Bool, _) => self.below(2) as i128,
            (Kind::Float(_), _) | (_, 1..) => kind.wrap(self.below(12) as i128 - 3),
            _ => kind.wrap(self.bits().into()),
        };
        ty.scalars().into_iter().map(scalar).collect()
    }

    fn literal(&mut self, ty: &Type) -> Expr {
        Expr::new(ty, Form::Literal(self.scalars(ty)), Vec::new())
    }

    /// A variable that is not in scope yet.
    fn reserve(&mut self, ty: Type, home: Home) -> usize {
        self.program.variables.push(Variable { ty, home, initial: Vec::new() });
        self.program.variables.len() - 1
    }

    fn new_variable(&mut self, ty: Type, home: Home, is_mutable: bool) -> usize {
        let variable = self.reserve(ty, home);
        self.scope.push(Visible { variable, is_mutable });
        variable
    }
}
