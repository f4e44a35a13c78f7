//! Reads errors as data, shows one with its source, and applies its fix. Needs no Vulkan driver.
//!
//! `cargo run --example 03_diagnostics`
//!
//! This shader has a mistake, on purpose. Each error has a place, a message, and a code such as `E0306` that the
//! manual explains with an example.
//!
//! Where the repair is clear, the error also carries a fix, which is an edit that a tool can make for you. The
//! command, the language server and the library all give the same errors and fixes.

use hlspv::{Options, Source};
use miette::{GraphicalReportHandler, GraphicalTheme};

const SHADER: &str = "\
struct Light { float3 color; float range; };
ConstantBuffer<Light> light;
float3 main() : SV_Target { return light.colour; }
";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let options = Options::new("ps_6_0".parse()?);
    let outcome = hlspv::compile(&Source::new("lit.hlsl", SHADER), &options);

    // Errors do not stop the compiler, so there may be several. Each displays as the line that IDEs match.
    let error = outcome.diagnostics.first().ok_or("the shader should not compile")?;
    println!("{error}\n");

    // Each is a `miette::Diagnostic` too, and carries the lines that it quotes.
    let mut report = String::new();
    GraphicalReportHandler::new_themed(GraphicalTheme::unicode_nocolor()).render_report(&mut report, error)?;
    println!("{report}");

    // Where the repair is clear, it comes as edits. Lines and columns count from 1, and columns are bytes.
    let mut lines: Vec<String> = SHADER.lines().map(String::from).collect();
    for fix in &error.fixes {
        let columns = fix.start.column as usize - 1..fix.end.column as usize - 1;
        lines[fix.start.line as usize - 1].replace_range(columns, &fix.replacement);
    }
    hlspv::compile(&Source::new("lit.hlsl", &lines.join("\n")), &options).into_result()?;
    println!("This compiles: {}", lines[2]);
    Ok(())
}

// It prints:
// lit.hlsl:3:42: error[E0306]: `Light` has no member `colour`
//
//   × lit.hlsl:3:42: error[E0306]: `Light` has no member `colour`
//    ╭─[lit.hlsl:3:42]
//  3 │ float3 main() : SV_Target { return light.colour; }
//    ·                                          ──────
//    ╰────
//   help: did you mean `color`?
//
// This compiles: float3 main() : SV_Target { return light.color; }
