//! The cost report for one shader.

use super::result::HlspvResult;
use crate::{Compiler, Options, Source};

#[cfg(feature = "gen12")]
pub(super) fn report(compiler: &mut Compiler, source: &Source, file: &str, mut options: Options) -> HlspvResult {
    use crate::gen12::{self, FORMAT_VERSION, Kernel, METHOD};
    use serde_json::json;

    (options.debug.file, options.debug.source, options.debug.line) = (true, true, true);
    let (result, module) = HlspvResult::of(compiler.compile(source, &options));
    let Some(module) = module else { return result };
    let (mut shaders, mut refused) = (Vec::new(), Vec::new());
    match gen12::compile(module.words(), &gen12::Options::default()) {
        Ok(kernel) => shaders.push_mut(json!(kernel.statistics()))["name"] = format!("{file}:{}", kernel.name()).into(),
        Err(error) => refused.push(json!({
            "name": format!("{file}:{}", options.entry()),
            "location": error.location.map(|(file, line)| json!({ "file": file, "line": line })),
            "error": error.message,
        })),
    }
    let report = json!({
        "version": FORMAT_VERSION,
        "method": METHOD,
        "assumed_trips": Kernel::ASSUMED_TRIPS,
        "shaders": shaders,
        "refused": refused,
    });
    result.with_text(Some(&report.to_string()))
}

#[cfg(not(feature = "gen12"))]
pub(super) fn report(_: &mut Compiler, _: &Source, _: &str, _: Options) -> HlspvResult {
    HlspvResult::refusal("this library was built without the `gen12` feature")
}
