//! Gives stage variables their locations.

use rspirv::spirv::Decoration;

use super::Context;
use super::semantic::Ports;
use super::signature::StageVariable;
use crate::diagnostic::Code;
use crate::options::Stage;
use crate::sema::{AttributeKind, Program, Shape, Type, TypeId};
use crate::sorting::CompactSort;

struct Footprint {
    locations: u32,
    /// How many 32-bit components it uses of each.
    components: u32,
}

fn footprint(program: &Program, ty: TypeId) -> Footprint {
    if let Type::Array(element, length) = program.ty(ty) {
        let each = footprint(program, element);
        return Footprint { locations: each.locations.saturating_mul(length), ..each };
    }
    let Some((scalar, shape)) = program.underlying(ty).numeric() else {
        return Footprint { locations: 1, components: 4 };
    };
    let (rows, columns) = match shape {
        Shape::Matrix(rows @ 2.., columns @ 2..) => (rows.into(), columns.into()),
        _ => (1, shape.components()),
    };
    let words = columns * scalar.bits().div_ceil(32);
    // A matrix cannot have a `Component`, so it takes its locations whole.
    Footprint { locations: rows * words.div_ceil(4), components: if rows > 1 { 4 } else { words.min(4) } }
}

/// The same components of consecutive locations.
#[derive(Clone, Copy)]
struct Run {
    blend_index: u32,
    start: u32,
    end: u32,
    /// A bit for each.
    components: u32,
}

impl Run {
    const ALL_COMPONENTS: u32 = 0b1111;

    fn whole(start: u32, count: u32) -> Self {
        Run { blend_index: 0, start, end: start.saturating_add(count), components: Self::ALL_COMPONENTS }
    }
}

#[derive(Default)]
struct Taken(Vec<Run>);

impl Taken {
    /// A run that is in the way.
    fn obstacle(&self, wanted: Run) -> Option<&Run> {
        let shares = |run: &Run| run.blend_index == wanted.blend_index && run.components & wanted.components != 0;
        self.0.iter().find(|run| shares(run) && run.start < wanted.end && wanted.start < run.end)
    }

    fn take_free(&mut self, count: u32) -> u32 {
        let mut free = Run::whole(0, count);
        while let Some(run) = self.obstacle(free) {
            free = Run::whole(run.end, count);
        }
        match self.0.last_mut() {
            Some(last @ Run { blend_index: 0, components: Run::ALL_COMPONENTS, .. }) if last.end == free.start => {
                last.end = free.end;
            }
            _ => self.0.push(free),
        }
        free.start
    }
}

impl Context<'_, '_> {
    pub(super) fn assign_locations(&mut self, variables: &mut [StageVariable], is_output: bool, stage: Stage) {
        let program = self.program;
        let attribute = |variable: &StageVariable, kind| program.attribute(variable.declared.attributes, kind);
        let is_placed_inline = |variable: &StageVariable| {
            let mut placing = [Decoration::BuiltIn, Decoration::Location].into_iter();
            placing.any(|kind| super::inline_decoration(program, &variable.declared, kind).is_some())
        };
        let mut variables: Vec<&mut StageVariable> = variables
            .iter_mut()
            .filter(|variable| {
                variable.is_output == is_output && variable.builtin.is_none() && !is_placed_inline(variable)
            })
            .collect();
        let is_explicit = variables.iter().any(|variable| attribute(variable, AttributeKind::Location).is_some());
        let mut taken = Taken::default();
        for variable in &mut variables {
            let explicit = attribute(variable, AttributeKind::Location);
            variable.location = explicit.and_then(|location| program.integer(location, 0)).or(variable.target);
            if let Some(blend) = attribute(variable, AttributeKind::Index) {
                variable.index = program.integer(blend, 0);
                if variable.port != Ports::PIXEL_OUT
                    || explicit.is_none()
                    || variable.location != Some(0)
                    || variable.index > Some(1)
                {
                    let message = "`vk::index` must be 0 or 1, on a pixel shader's output with `vk::location(0)`";
                    self.diagnostics.error(Code::InvalidSemantic, blend.span, message);
                }
            }
            let span = explicit.map_or(variable.declared.span, |location| location.span);
            if is_explicit && explicit.is_none() {
                let sort = if is_output { "output" } else { "input" };
                let message = format!("this {sort} needs a `vk::location`, because another {sort} has one");
                return self.diagnostics.error(Code::InvalidSemantic, span, message);
            }
            let Footprint { locations, components } = footprint(program, variable.ty);
            variable.component = self.stated_component(variable, components);
            if let Some(start) = variable.location {
                let components = ((1 << components) - 1) << variable.component.unwrap_or(0);
                let run = Run { blend_index: variable.index.unwrap_or(0), components, ..Run::whole(start, locations) };
                if taken.obstacle(run).is_some() {
                    let message = format!("location {start} overlaps that of an earlier variable");
                    self.diagnostics.error(Code::InvalidSemantic, span, message);
                }
                taken.0.push(run);
            }
        }
        variables.retain(|variable| variable.location.is_none());
        let is_packed = self.options.pack_signatures
            && !self.options.alphabetical_stage_io
            && (stage, is_output) != (Stage::Vertex, false)
            && variables.iter().all(|variable| variable.stream.is_none());
        if is_packed {
            variables.compact_sort_by_key(|variable| !Ports::PATCH.contains(variable.port));
            return pack(program, variables, taken);
        }
        // A hull shader's outputs and a domain shader's inputs are declared in different orders, yet must match.
        if self.options.alphabetical_stage_io
            || matches!((stage, is_output), (Stage::Hull, true) | (Stage::Domain, false))
        {
            variables.compact_sort_by(|a, b| a.semantic.cmp(&b.semantic));
        }
        for variable in variables {
            variable.location = Some(taken.take_free(footprint(program, variable.ty).locations));
        }
    }

    /// The first of its location's components that a variable asks for, if it has room for `count` from there.
    fn stated_component(&mut self, variable: &StageVariable, count: u32) -> Option<u32> {
        let (program, declared) = (self.program, &variable.declared);
        let named = program.attribute(declared.attributes, AttributeKind::Component);
        let attribute = named.or_else(|| super::inline_decoration(program, declared, Decoration::Component))?;
        let first = program.integer(attribute, usize::from(named.is_none()))?;
        if first > 4 - count {
            let message = format!("a location has four components, and this takes {count} from number {first} on");
            self.diagnostics.error(Code::InvalidSemantic, attribute.span, message);
            return None;
        }
        Some(first)
    }
}

/// Puts each variable in the first locations that have enough components left.
fn pack(program: &Program, variables: Vec<&mut StageVariable>, mut taken: Taken) {
    // Each location, with its first free component.
    let mut rows: Vec<(u32, u32)> = Vec::new();
    for variable in variables {
        let Footprint { locations: count, components } = footprint(program, variable.ty);
        let count = (count as usize).clamp(1, crate::limits::STAGE_VARIABLES);
        let is_wide = program.array_element(variable.ty).component().is_some_and(|scalar| scalar.bits() == 64);
        let roomy = rows.windows(count).position(|run| run.iter().all(|&(_, used)| used + components <= 4));
        if let Some(start) = roomy {
            let run = &mut rows[start..start + count];
            let component = if is_wide { 2 } else { run.iter().map(|&(_, used)| used).max().unwrap_or(0) };
            (variable.location, variable.component) = (Some(run[0].0), Some(component));
            run.iter_mut().for_each(|row| row.1 = component + components);
        } else {
            let start = *variable.location.insert(taken.take_free(count as u32));
            rows.extend((start..).take(count).map(|location| (location, components)));
        }
    }
}
