//! Makes naive IR legal for Vulkan, and small.
//!
//! One [`walk`] rebuilds each entry point, and does all that needs values to be known. The passes after it only
//! remove or rearrange.

mod check;
mod dependence;
mod exits;
mod facts;
mod graph;
mod groups;
mod hit_objects;
mod lanes;
mod naive;
mod scopes;
mod share;
mod spread;
mod stores;
mod structure;
mod sweep;
mod views;
mod walk;

use self::facts::Facts;
use self::graph::Graph;
use self::naive::Naive;
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::ir::{Flags, Function, FunctionId, Module, TypeKind};
use crate::options::{Optimization, Options};

/// What the passes need to know of the options.
#[derive(Clone, Copy)]
struct Settings {
    /// The minor version of SPIR-V.
    version: u8,
    /// Unused operations on images, waves and the like stay, and so does the shape of the control flow.
    keep_unused: bool,
    /// Floating-point arithmetic is simplified only where no value can change.
    exact: bool,
    /// Source variables and inlined calls are tracked for debuggers.
    debug: bool,
    /// About how many instructions a rebuilt entry point has, to size its lists by.
    expected_insts: usize,
}

/// A function as the walk has left it.
struct Rebuilt {
    id: FunctionId,
    function: Function,
    graph: Graph,
}

/// Rebuilds every entry point and export, and the few functions that they still call, as SPIR-V allows them.
/// All other functions lose their bodies.
pub(crate) fn optimize(module: &mut Module, options: &Options, diagnostics: &mut Diagnostics) {
    let has_hit_objects = module.types.contains(&TypeKind::HitObject);
    for id in simplify(module, options, diagnostics) {
        let mut function = std::mem::take(&mut module.functions[id]);
        if has_hit_objects && let Err(error) = hit_objects::give_variables(module, &mut function) {
            diagnostics.push(*error);
            module.functions[id] = function.declaration();
            continue;
        }
        exits::legalize(module, &mut function);
        validate(module, &function, "legalizing exits");
        check::report_illegal(module, &function, diagnostics);
        module.functions[id] = function;
    }
}

fn validate(module: &Module, function: &Function, pass: &str) {
    if cfg!(debug_assertions)
        && let Err(fault) = crate::ir::validate(module, function)
    {
        let mut faulty = module.clone();
        faulty.functions = vec![function.clone()];
        panic!("after {pass}: {fault}\n{faulty}");
    }
}

/// As [`optimize`], for a consumer that takes exits from any depth. Returns the functions that have a body.
pub(crate) fn simplify(module: &mut Module, options: &Options, diagnostics: &mut Diagnostics) -> Vec<FunctionId> {
    let roots: Vec<_> = module.roots().collect();
    let sources = std::mem::take(&mut module.functions);
    module.functions = sources.iter().map(Function::declaration).collect();
    let is_precise = sources.iter().flat_map(|source| &source.insts).any(|inst| inst.flags.contains(Flags::PRECISE));
    let settings = Settings {
        version: options.target_env.spirv_version().1,
        keep_unused: options.optimization == Optimization::None,
        exact: options.ieee_strict || is_precise,
        debug: options.debug.rich,
        expected_insts: sources.iter().map(|source| source.insts.len()).sum::<usize>() / roots.len().max(1),
    };
    let (mut facts, naive) = (Facts::new(module, &sources), Naive::new(&sources));
    let (mut rebuilt, messages) = loop {
        let outcome = rebuild_all(module, &naive, &mut facts, settings, roots.clone());
        if !std::mem::take(&mut facts.has_changed_global) {
            break outcome;
        }
    };
    // Their memory serves the passes below.
    drop(naive);
    drop(sources);
    messages.into_iter().for_each(|message| diagnostics.push(message));
    spread::flags(module, &facts.memory, &mut rebuilt, options.ieee_strict);
    let finish = |Rebuilt { id, mut function, graph }| {
        sweep::remove_dead_code(module, &facts, &mut function, &graph, settings.keep_unused);
        validate(module, &function, "the sweep");
        if !settings.keep_unused {
            share::constant_loads(module, &facts.memory, &mut function);
            validate(module, &function, "sharing loads");
        }
        structure::tidy(module, &mut function, settings);
        validate(module, &function, "tidying");
        module.functions[id] = function;
        id
    };
    rebuilt.into_iter().map(finish).collect()
}

/// Walks each of `pending`, and each function that those still call.
fn rebuild_all(
    module: &mut Module,
    naive: &Naive,
    facts: &mut Facts,
    settings: Settings,
    mut pending: Vec<FunctionId>,
) -> (Vec<Rebuilt>, Vec<Diagnostic>) {
    let (mut rebuilt, mut messages) = (Vec::new(), Vec::new());
    let mut is_seen = vec![false; naive.functions.len()];
    while let Some(id) = pending.pop() {
        if naive.functions[id.index()].is_defined()
            && !std::mem::replace(&mut is_seen[id.index()], true)
            && let Some((function, callees)) = walk::rebuild(module, naive, facts, settings, id, &mut messages)
        {
            validate(module, &function, "the walk");
            pending.extend(callees);
            rebuilt.push(Rebuilt { id, graph: Graph::new(&function), function });
        }
    }
    (rebuilt, messages)
}
