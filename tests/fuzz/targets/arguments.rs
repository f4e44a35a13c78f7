//! The command line, read as a response file. Options that are accepted give a valid module or an error.
#![no_main]

#[allow(dead_code)]
#[path = "../../../src/bin/hlspv/arguments.rs"]
mod arguments;

use hlspv::{CommandLine, Compiler, Source};
use hlspv_fuzz::{Failure, check, check_diagnostics, validate};

const SHADER: &str = r#"
float scale;
Texture2D images[2] : register(t1, space1);
SamplerState nearest : register(s0);
AppendStructuredBuffer<float2x3> list;
half4 main(float2 at : POINT) : SV_Target { list.Append(scale); return images[1].SampleLevel(nearest, at, 0); }
"#;

/// Stands in for the command's module of this name: every response file holds the input.
mod files {
    thread_local!(pub static TEXT: std::cell::RefCell<String> = Default::default());

    pub fn read_text(_: &str) -> Result<String, crate::Failure> {
        Ok(TEXT.with_borrow(String::clone))
    }
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| check(input, || run(input)));

fn run(input: &[u8]) -> Result<(), Failure> {
    files::TEXT.set(String::from_utf8_lossy(input).into());
    let mut words = vec!["-Tps_6_6".into()];
    let Ok(()) = arguments::expand("@input".into(), 0, &mut words) else { return Ok(()) };
    let Ok(line) = CommandLine::parse(&words) else { return Ok(()) };
    let outcome = Compiler::new().compile(&Source::new("input.hlsl", SHADER), &line.options);
    check_diagnostics(&outcome)?;
    outcome.value.map_or(Ok(()), |module| validate(&module, &words))
}
