//! Warns of resources that ended up at one binding by accident.

use super::{Origins, Uses};
use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::ir::{GlobalId, Module, TypeKind, spv};
use crate::sorting::CompactSort;

/// Only resources that one entry point uses can get in each other's way.
pub(crate) fn warn_of_shared_bindings(module: &Module, origins: &Origins, diagnostics: &mut Diagnostics) {
    let place = |id: GlobalId| {
        let global = &module.globals[id];
        Some((global.decoration(spv::Decoration::DescriptorSet)?, global.decoration(spv::Decoration::Binding)?))
    };
    // Unbounded arrays are aliased on purpose. An image and a sampler may be the halves of one combined descriptor.
    let is_bounded = |id: &GlobalId| !matches!(module.kind(module.globals[*id].ty), TypeKind::RuntimeArray { .. });
    let element = |id: GlobalId| module.without_arrays(module.globals[id].ty);
    let are_halves = |image, sampler| {
        module.as_image(element(image)).is_some_and(|image| image.sampled == 1 && image.dim != spv::Dim::DimBuffer)
            && *module.kind(element(sampler)) == TypeKind::Sampler
    };
    let bound = origins.variables.iter().map(|&(id, _)| id).filter(is_bounded);
    let mut bound: Vec<_> = bound.filter_map(|id| Some((place(id)?, module.globals[id].span, id))).collect();
    bound.compact_sort();
    let mut uses = None;
    for sharers in bound.chunk_by(|a, b| a.0 == b.0) {
        for (index, &((set, binding), span, second)) in sharers.iter().enumerate() {
            let clash = sharers[..index].iter().find(|&&(_, _, first)| {
                let is_meant = [first, second].iter().all(|id| origins.pinned.contains(id))
                    || are_halves(first, second)
                    || are_halves(second, first);
                let all =
                    || origins.entry_points.iter().map(|entry| Uses::of(module, entry.wrapper)).collect::<Vec<_>>();
                !is_meant
                    && uses
                        .get_or_insert_with(all)
                        .iter()
                        .any(|uses| uses.contains(first.into()) && uses.contains(second.into()))
            });
            let Some(&(_, first_span, first)) = clash else { continue };
            let [first, second] =
                [first, second].map(|id| module.globals[id].name.map_or("", |name| &module.strings[name]));
            let message = format!("`{second}` and `{first}` are both binding {binding} of set {set}");
            let help = "Vulkan has no register classes: move them apart with `-fvk-b-shift` and its like, or with `[[vk::binding]]`";
            diagnostics.push(
                Diagnostic::warning(Code::OverlappingBinding, span, message)
                    .label(first_span, "the other is here")
                    .help(help),
            );
        }
    }
}
