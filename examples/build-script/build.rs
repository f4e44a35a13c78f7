use hlspv::{Options, Source};
use std::path::PathBuf;
use std::{env, fs};

const SHADER: &str = "shaders/particles.hlsl";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (text, mut options) = (fs::read(SHADER)?, Options::new("cs_6_0".parse()?));
    options.reflection = true;
    let outcome = hlspv::compile(&Source::new(SHADER, &text).with_includes(&|path: &str| fs::read(path)), &options);
    for file in &outcome.files {
        println!("cargo::rerun-if-changed={file}");
    }
    for diagnostic in &outcome.diagnostics {
        println!("cargo::warning={diagnostic}");
    }
    let module = outcome.value.ok_or("the shader does not compile")?;
    let out_dir = PathBuf::from(env::var("OUT_DIR")?);
    fs::write(out_dir.join("particles.spv"), module.to_bytes())?;
    fs::write(out_dir.join("particles.rs"), module.reflection().ok_or("no reflection")?.rust_structs())?;
    Ok(())
}
