//! Generates the parser from `grammar/`, and links the optimized command statically where that is possible.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let out_dir = PathBuf::from(env::var("OUT_DIR")?);
    lalrpop::Configuration::new().set_in_dir("grammar").set_out_dir(&out_dir).emit_rerun_directives(true).process()?;
    println!("cargo::rerun-if-env-changed=HLSPV_DYNAMIC");
    if env::var("PROFILE")? == "release" && env::var_os("HLSPV_DYNAMIC").is_none() && has_static_glibc() {
        link_statically(&out_dir)?;
    }
    Ok(expose_tables(&out_dir)?)
}

/// lalrpop hands its tables only to its own driver. This lets `src/syntax/parse/drive.rs` have them too.
fn expose_tables(out_dir: &Path) -> io::Result<()> {
    const TABLES: &str = "impl UnitParser {
        pub(crate) fn tables(b: &mut Builder) -> impl crate::syntax::parse::drive::Tables {
            __StateMachine { b, __phantom: core::marker::PhantomData }
        }";
    let mut parser = fs::read_to_string(out_dir.join("hlsl.rs"))?.replace("impl UnitParser {", TABLES);
    for shift in ["fn token_to_symbol(", "fn __token_to_symbol<"] {
        parser = parser.replace(shift, &format!("#[inline(always)] {shift}"));
    }
    // A symbol that may have to be dropped is copied whole each time that it is popped.
    let forgetting = "other => { core::mem::forget(other); __symbol_type_mismatch() }";
    parser = parser.replace("_ => __symbol_type_mismatch()", forgetting);
    fs::write(out_dir.join("parser.rs"), tabulate_goto(&parser))
}

/// lalrpop's `goto` is two nested matches, whose jumps are hard to predict. This has rustc evaluate it to a table.
fn tabulate_goto(parser: &str) -> String {
    let numbers = parser.split("nonterminal_produced: ").filter_map(|rest| rest.split_once(',')?.0.parse().ok());
    let nonterminals = numbers.max().unwrap_or(0_usize) + 1;
    let table = format!(
        "#[inline(always)]
        fn __goto(state: i16, nt: usize) -> i16 {{
            static TABLE: [[i16; __EOF_ACTION.len()]; {nonterminals}] = {{
                let (mut table, mut cell) = ([[0; __EOF_ACTION.len()]; {nonterminals}], 0);
                while cell < {nonterminals} * __EOF_ACTION.len() {{
                    let (nt, state) = (cell / __EOF_ACTION.len(), cell % __EOF_ACTION.len());
                    table[nt][state] = __matched_goto(state as i16, nt);
                    cell += 1;
                }}
                table
            }};
            TABLE[nt][state as usize]
        }}
        const fn __matched_goto("
    );
    parser.replace("fn __goto(", &table)
}

/// Whether this is a plain native build for Linux, whose C compiler can link a static program.
fn has_static_glibc() -> bool {
    let target = env::var("TARGET").unwrap_or_default();
    let flags = env::var("CARGO_ENCODED_RUSTFLAGS").unwrap_or_default();
    let is_plain =
        env::var_os("RUSTC_LINKER").is_none() && !["link", "crt-static", "-Z"].iter().any(|flag| flags.contains(flag));
    let has_archive = |name: &&str| {
        let found = Command::new("cc").arg(format!("-print-file-name={name}")).output();
        found.is_ok_and(|found| found.stdout.starts_with(b"/"))
    };
    is_plain
        && target.ends_with("-linux-gnu")
        && env::var("HOST") == Ok(target)
        && ["libc.a", "libm.a", "libgcc_eh.a"].iter().all(has_archive)
}

/// Loading shared libraries costs as much as compiling a small shader. Cargo cannot ask for `crt-static` for one
/// binary, so linker scripts stand in for the shared libraries that rustc names.
fn link_statically(out_dir: &Path) -> io::Result<()> {
    for library in ["c", "m", "dl", "rt", "util", "pthread", "gcc_s"] {
        let own = if library == "gcc_s" { "gcc_eh" } else { library };
        fs::write(
            out_dir.join(format!("lib{library}.so")),
            format!("GROUP(-l:lib{own}.a -l:libgcc_eh.a -l:libgcc.a)"),
        )?;
    }
    for argument in [&format!("-L{}", out_dir.display()), "-static", "-no-pie"] {
        println!("cargo::rustc-link-arg-bins={argument}");
    }
    Ok(())
}
