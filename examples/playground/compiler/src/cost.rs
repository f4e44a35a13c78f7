//! The Gen assembly, and what each instruction costs.

use crate::project::Project;
use hlspv::gen12;
use serde_json::{Value, json};

pub fn cost(project: &Project) -> Result<Value, String> {
    let kernel = project.kernel(&gen12::Options::default())?;
    let files: Vec<_> = kernel.sources().iter().map(|(name, _)| project.find(name)).collect();
    let describe = |it: gen12::Instruction| {
        let place = it.location.and_then(|(file, line)| Some((files[file]?, line)));
        json!({ "label": it.label, "text": it.text, "place": place, "cycles": it.cycles })
    };
    let instructions: Vec<_> = kernel.instructions().into_iter().map(describe).collect();
    Ok(json!({ "instructions": instructions, "statistics": kernel.statistics() }))
}
