//! The variables of each entry point: that it lists them, and that its inputs and outputs have locations of their own.

use crate::sorting::CompactSort;
use rspirv::spirv::{Capability, Decoration, Op, StorageClass, StorageClass::*};
use rustc_hash::{FxHashMap, FxHashSet};

use super::module::{Id, Inst, Module, Pointer};
use super::shapes::{FLOAT, Holds, INTEGER, SCALAR, VECTOR};
use super::stages::{self, Stages};
use super::{Checked, builtins, involving, variables};

/// Locations from here on are beyond any device, and are not checked.
const MAX_LOCATIONS: u64 = 4096;

pub(super) fn check(module: &Module) -> Checked {
    for &(user, variable) in module.functions.iter().flat_map(|function| &function.globals) {
        let Some(Pointer { storage, .. }) = module.contents(module.def(variable)) else { continue };
        let checked = stages::require(
            module,
            &module.insts()[user],
            variables::stages_with(storage),
            &format_args!("`{storage:?}` memory"),
        );
        involving(module.def(variable), checked)?;
    }
    for entry in module.declarations().filter(|inst| inst.op == Op::EntryPoint) {
        let listed = &module.operands(entry)[1..];
        check_list(module, entry, listed)?;
        if module.is_vulkan {
            let mut interface = Interface { module, stage: Stages::of(entry.arg(0)), taken: FxHashMap::default() };
            let mut seen = FxHashSet::default();
            let variables = listed.iter().filter(|&&id| seen.insert(id)).map(|&id| module.def(id));
            variables
                .filter(|variable| module.is_understood(variable))
                .try_for_each(|variable| interface.add(variable))?;
        }
    }
    Ok(())
}

/// Before SPIR-V 1.4, an entry point lists only its inputs and outputs.
fn check_list(module: &Module, entry: &Inst, listed: &[Id]) -> Checked {
    let is_due = |variable: &Inst| module.version >= 4 || [Input as u32, Output as u32].contains(&variable.arg(0));
    let mut seen = FxHashSet::default();
    for variable in listed.iter().map(|&id| module.def(id)) {
        need!(
            variable.is_variable() && variable.function == 0 && is_due(variable),
            entry,
            "its stage's variables in its list"
        );
        need!(seen.insert(variable.id) || module.version < 4, entry, "each variable once in its list");
    }
    for &(user, variable) in module.reached_from(module.def(entry.arg(1))).flat_map(|function| &function.globals) {
        let is_listed = seen.contains(&variable) || !is_due(module.def(variable));
        require!(is_listed, module.insts()[user], "the entry point does not list {}", module.show_name(variable));
        seen.insert(variable);
    }

    let mut variables: Vec<&Inst> = seen.into_iter().map(|id| module.def(id)).collect();
    variables.compact_sort_by_key(|variable| variable.at);
    let of = |storage: StorageClass| variables.iter().filter(move |variable| variable.arg(0) == storage as u32);
    for storage in
        [PushConstant, IncomingRayPayloadKHR, HitAttributeKHR, IncomingCallableDataKHR, TaskPayloadWorkgroupEXT]
    {
        let is_free = !module.is_vulkan || storage == PushConstant && module.has(Capability::PushConstantBanksNV);
        if let Some((first, second)) = of(storage).next().zip(of(storage).nth(1)).filter(|_| !is_free) {
            let fault = super::Fault::new(
                second,
                format_args!("an entry point can have only one variable in `{storage:?}` memory"),
            );
            return involving(first, Err(fault));
        }
    }
    let is_block = |variable: &Inst| module.contents(variable).is_some_and(|it| module.is_block(it.pointee));
    if let Some(block) = of(Workgroup).find(|variable| is_block(variable)) {
        let choices = [Capability::WorkgroupMemoryExplicitLayoutKHR];
        module.features.require_capability(block, &"a block in `groupshared` memory", &choices)?;
        let is_alias = |variable: &&Inst| is_block(variable) && module.is_decorated(variable.id, Decoration::Aliased);
        let fits =
            of(Workgroup).count() == 1 || of(Workgroup).all(is_alias) || module.has(Capability::UntypedPointersKHR);
        require!(fits, block, "beside a block in `groupshared` memory, all of that memory must be `Aliased` blocks");
    }
    Ok(())
}

/// Something that only one input or output may take.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Claim {
    BuiltIn(StorageClass, u32),
    Location(Space, u64),
}

/// Locations are counted apart in each of these.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Space {
    storage: StorageClass,
    is_per_patch: bool,
    stream: u32,
    /// The second source of dual-source blending.
    is_second: bool,
}

struct Interface<'m, 'a> {
    module: &'m Module<'a>,
    stage: Stages,
    /// The variable that has each component of a claim.
    taken: FxHashMap<Claim, [Id; 4]>,
}

impl Interface<'_, '_> {
    fn add(&mut self, variable: &Inst) -> Checked {
        let module = self.module;
        let Some(contents @ Pointer { storage: Input | Output, .. }) = module.contents(variable) else { return Ok(()) };
        self.check_interpolation(variable, contents)?;
        let (name, has) = (|| module.show_name(variable.id), |kind| module.is_decorated(variable.id, kind));
        let mut is_builtin = false;
        for decoration in builtins::decorations_of(module, variable) {
            require!(
                !has(Decoration::Location) && !has(Decoration::Component),
                variable,
                "a built-in cannot have a location"
            );
            let is_in_block = decoration.member.is_none() || module.is_block(decoration.target);
            require!(is_in_block, decoration.inst(module), "built-in members need a struct that is a `Block`");
            self.take(variable, Claim::BuiltIn(contents.storage, decoration.value()), 0..1)?;
            is_builtin = true;
        }
        if is_builtin {
            return Ok(());
        }
        if self.stage == Stages::MESH && contents.storage == Output && module.has(Capability::MeshShadingEXT) {
            let is_array = module.def(contents.pointee).op == Op::TypeArray;
            require!(is_array, variable, "{} is an output of a mesh shader, and so must be an array", name());
        }
        if Stages::CLASSIC.intersects(self.stage) { self.place(variable, contents) } else { Ok(()) }
    }

    fn check_interpolation(&self, variable: &Inst, Pointer { storage, pointee }: Pointer) -> Checked {
        let (module, is_pixel_input) = (self.module, self.stage == Stages::PIXEL && storage == Input);
        let is_pixel_output = self.stage == Stages::PIXEL && storage == Output;
        for decoration in module.decorations.on(variable.id) {
            let (inst, kind) = (decoration.inst(module), decoration.kind);
            let applies = match kind {
                Decoration::Flat | Decoration::NoPerspective | Decoration::Centroid | Decoration::Sample => {
                    !(is_pixel_output || self.stage == Stages::VERTEX && storage == Input)
                }
                Decoration::Index => is_pixel_output || !Stages::CLASSIC.intersects(self.stage),
                Decoration::PerVertexKHR => is_pixel_input && module.without_array(pointee) != pointee,
                Decoration::PerPrimitiveEXT => !(is_pixel_output || self.stage == Stages::MESH && storage == Input),
                _ => true,
            };
            require!(applies, inst, "`{kind:?}` does not apply to this `{storage:?}` of {}", self.stage);
        }
        let shape = module.shape(pointee);
        let is_exact = shape.is(INTEGER, SCALAR | VECTOR) || shape.is(FLOAT, SCALAR) && shape.bits == 64;
        let is_flat = module.is_decorated(variable.id, Decoration::Flat);
        require!(
            !is_pixel_input || !is_exact || is_flat,
            variable,
            "an input of {} needs `nointerpolation`",
            module.show(pointee)
        );
        Ok(())
    }

    /// Takes the locations of a variable that is no built-in.
    fn place(&mut self, variable: &Inst, Pointer { storage, pointee }: Pointer) -> Checked {
        let module = self.module;
        let value = |kind| module.decorations.value(variable.id, None, kind);
        let is_per_patch = value(Decoration::Patch).is_some();
        let is_per_vertex = match self.stage {
            Stages::HULL => !is_per_patch,
            Stages::DOMAIN => !is_per_patch && storage == Input,
            Stages::GEOMETRY => storage == Input,
            _ => value(Decoration::PerVertexKHR).is_some(),
        };
        let ty = if is_per_vertex { module.without_array(pointee) } else { pointee };
        let stream = value(Decoration::Stream).unwrap_or(0);
        let space = Space { storage, is_per_patch, stream, is_second: value(Decoration::Index) == Some(1) };
        let is_placeable = !module.holds(ty, Holds::NO_NULL | Holds::LOGICAL_POINTER);
        require!(is_placeable, variable, "an input or output cannot be {}", module.show(ty));

        let members = module.decorations.on(ty).iter().filter(|decoration| decoration.kind == Decoration::Location);
        if let Some(location) = value(Decoration::Location) {
            require!(members.count() == 0, variable, "a struct and its members cannot both have locations");
            return self
                .occupy(variable, space, ty, location.into(), value(Decoration::Component).unwrap_or(0))
                .map(drop);
        }
        let is_complete = module.is_block(ty) && members.clone().count() == module.def(ty).args.len();
        require!(is_complete, variable, "{} needs a location", module.show_name(variable.id));
        for location in members {
            let component = module.decorations.value(ty, location.member, Decoration::Component).unwrap_or(0);
            let member = module.def(ty).arg(location.member.unwrap_or(0) as usize);
            self.occupy(variable, space, member, location.value().into(), component)?;
        }
        Ok(())
    }

    /// Takes the locations of a `ty` from `location` on, and returns the next one.
    fn occupy(&mut self, variable: &Inst, space: Space, ty: Id, mut location: u64, component: u32) -> Checked<u64> {
        let (def, shape) = (self.module.def(ty), self.module.shape(ty));
        match def.op {
            _ if location >= MAX_LOCATIONS => {}
            Op::TypeArray | Op::TypeMatrix => {
                let count =
                    if def.op == Op::TypeMatrix { def.arg(1).into() } else { self.module.length(ty).unwrap_or(1) };
                for _ in 0..count {
                    let next = self.occupy(variable, space, def.arg(0), location, component)?;
                    if std::mem::replace(&mut location, next) == next {
                        break;
                    }
                }
            }
            Op::TypeStruct => {
                for &member in def.args {
                    location = self.occupy(variable, space, member, location, 0)?;
                }
            }
            _ => {
                let mut count = shape.lanes.min(4) as usize * if shape.bits == 64 { 2 } else { 1 };
                let mut first = component.min(3) as usize;
                while count > 0 {
                    let end = (first + count).min(4);
                    self.take(variable, Claim::Location(space, location), first..end)?;
                    (count, first, location) = (count - (end - first), 0, location + 1);
                }
            }
        }
        Ok(location)
    }

    fn take(&mut self, variable: &Inst, claim: Claim, components: std::ops::Range<usize>) -> Checked {
        let module = self.module;
        for owner in &mut self.taken.entry(claim).or_default()[components] {
            let other = std::mem::replace(owner, variable.id);
            if other != 0 {
                let (name, other_name) = (module.show_name(variable.id), module.show_name(other));
                let message = match claim {
                    Claim::Location(_, location) => format!("{name} takes location {location}, which {other_name} has"),
                    Claim::BuiltIn(..) => "an entry point can have each built-in input or output only once".into(),
                };
                return involving(module.def(other), Err(super::Fault::new(variable, format_args!("{message}"))));
            }
        }
        Ok(())
    }
}
