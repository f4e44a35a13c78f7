//! Resources, group-shared memory and statics.

use super::{Feature, Generator, Visible};
use crate::generated::layout::{self, Rules};
use crate::generated::program::*;

const CLASSES: [Class; 4] = [Class::Structured, Class::Raw, Class::Typed, Class::Image];
const UNIFORMS: [Home; 3] = [Home::ConstantBuffer, Home::Cbuffer, Home::PushConstant];
/// What every device offers.
const PUSH_CONSTANT_BYTES: usize = 128;

impl Generator {
    pub(super) fn words(&mut self) {
        self.program.classes = vec![self.pick(&CLASSES), self.pick(&CLASSES)];
        self.program.classes.dedup();
        let count = self.program.classes.len() * HANDLES * WORDS;
        self.program.words = (0..LANES).map(|_| (0..count).map(|_| self.below(50) as i128).collect()).collect();
    }

    pub(super) fn globals(&mut self) {
        self.reserve(WORD, Home::Static);
        self.program.variables[LANE].initial = (0..LANES).map(|lane| vec![lane as i128]).collect();
        if self.has(Feature::Uniforms) {
            let (home, ty) = (self.pick(&UNIFORMS), self.new_struct(false));
            self.record(ty, home);
        }
        // So far nothing in scope depends on the invocation, which is not known yet when statics get their values.
        (0..if self.has(Feature::Statics) { 1 + self.below(4) } else { 0 }).for_each(|_| self.new_static());
        self.scope.push(Visible { variable: LANE, is_mutable: false });
        (0..if self.has(Feature::Resources) { 1 + self.below(3) } else { 0 }).for_each(|_| self.resource());
        for _ in 0..if self.has(Feature::Shared) { 1 + self.below(2) } else { 0 } {
            let ty = self.type_that(|ty| !ty.has_handles());
            self.new_variable(ty, Home::Shared, true);
        }
    }

    fn new_static(&mut self) {
        let ty = self.any_type();
        let statement = if self.has(Feature::BareDeclarations) && !ty.has_handles() {
            Statement::simple(Action::Declare(self.new_variable(ty, Home::Static, true)), Vec::new())
        } else if self.one_in(4) && !ty.has_handles() {
            let value = self.literal(&ty);
            Statement::simple(Action::DeclareByList(self.new_variable(ty, Home::StaticConst, false)), vec![value])
        } else {
            let value = self.expression(&ty, 0);
            self.declaration_of(value, Home::Static)
        };
        self.program.statics.push(statement);
    }

    fn resource(&mut self) {
        let class = self.pick(&[&CLASSES[..], &CLASSES[..2]].concat());
        let ty = match class {
            Class::Typed | Class::Image => {
                Type::Vector(self.pick(&[UINT, Kind::Signed(32), Kind::Float(32)]), self.pick(&[1, 2, 4]))
            }
            _ if self.one_in(2) => self.new_struct(false),
            _ => self.type_that(|ty| matches!(ty, Type::Vector(..) | Type::Struct(_)) && !ty.has_handles()),
        };
        let is_writable = !self.one_in(3);
        self.record(ty, Home::Resource { class, is_writable });
    }

    /// Adds a variable that the host fills, unless Vulkan has no room for it.
    fn record(&mut self, ty: Type, home: Home) {
        let layout = layout::lay_out(&ty, home, self.program.packing);
        let may_straddle = matches!(self.program.packing.rules, Rules::Scalar | Rules::DirectX);
        if layout.overlaps
            || matches!(home, Home::ConstantBuffer | Home::Cbuffer) && ty.has_long_vectors()
            || home == Home::PushConstant && layout.size > PUSH_CONSTANT_BYTES
            || !may_straddle && layout::straddles(&ty, &mut layout.bits.into_iter())
        {
            return;
        }
        let initial = match home.is_uniform() {
            true => vec![self.scalars(&ty); LANES],
            false => (0..LANES).map(|_| self.scalars(&ty)).collect(),
        };
        // A record in a raw buffer is no place: only `Store` writes it.
        let is_mutable = matches!(home, Home::Resource { class, is_writable: true } if class != Class::Raw);
        let variable = self.new_variable(ty, home, is_mutable);
        self.program.variables[variable].initial = initial;
    }

    /// The variables whose homes fit.
    pub(super) fn variables_in(&self, fits: impl Fn(Home) -> bool) -> Vec<usize> {
        (0..self.program.variables.len()).filter(|&variable| fits(self.program.variables[variable].home)).collect()
    }
}
