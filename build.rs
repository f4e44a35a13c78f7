//! Generates the parser from `grammar/`, and links the optimized command for a quick start where that is possible.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let out_dir = PathBuf::from(env::var("OUT_DIR")?);
    lalrpop::Configuration::new().set_in_dir("grammar").set_out_dir(&out_dir).emit_rerun_directives(true).process()?;
    println!("cargo::rerun-if-env-changed=HLSPV_DYNAMIC");
    println!("cargo::rustc-check-cfg=cfg(code_in_huge_pages)");
    if env::var("PROFILE")? == "release" && env::var_os("HLSPV_DYNAMIC").is_none() && is_plain_glibc_build() {
        let mut arguments = Vec::new();
        if add_if_linkable(&mut arguments, &static_link(&out_dir)?, &out_dir)?
            && add_if_linkable(&mut arguments, &huge_page_layout(&out_dir)?, &out_dir)?
        {
            println!("cargo::rustc-cfg=code_in_huge_pages");
        }
        arguments.iter().for_each(|argument| println!("cargo::rustc-link-arg-bins={argument}"));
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
    for reduce in ["fn reduce(", "fn __reduce<"] {
        parser = parser.replace(reduce, &format!("#[inline(always)] {reduce}"));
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

/// Whether this is a native build for Linux with glibc, in which the user has not said how to link.
fn is_plain_glibc_build() -> bool {
    let target = env::var("TARGET").unwrap_or_default();
    let flags = env::var("CARGO_ENCODED_RUSTFLAGS").unwrap_or_default();
    let is_plain =
        env::var_os("RUSTC_LINKER").is_none() && !["link", "crt-static", "-Z"].iter().any(|flag| flags.contains(flag));
    is_plain && target.ends_with("-linux-gnu") && env::var("HOST") == Ok(target)
}

/// Adds to the linker's `arguments` if an empty program links and runs with the result, and returns whether it does.
fn add_if_linkable(arguments: &mut Vec<String>, more: &[String], out_dir: &Path) -> io::Result<bool> {
    let (source, program) = (out_dir.join("trial.rs"), out_dir.join("trial"));
    fs::write(&source, "fn main() {}")?;
    let mut rustc = Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()));
    rustc.arg(source).arg("-o").arg(&program);
    rustc.args(arguments.iter().chain(more).map(|argument| format!("-Clink-arg={argument}")));
    let works = [rustc, Command::new(program)].iter_mut().all(|step| step.output().is_ok_and(|it| it.status.success()));
    if works {
        arguments.extend_from_slice(more);
    }
    Ok(works)
}

/// Loading shared libraries costs as much as compiling a small shader. Cargo cannot ask for `crt-static` for one
/// binary, so linker scripts stand in for the shared libraries that rustc names.
fn static_link(out_dir: &Path) -> io::Result<[String; 3]> {
    for library in ["c", "m", "dl", "rt", "util", "pthread", "gcc_s"] {
        let own = if library == "gcc_s" { "gcc_eh" } else { library };
        fs::write(
            out_dir.join(format!("lib{library}.so")),
            format!("GROUP(-l:lib{own}.a -l:libgcc_eh.a -l:libgcc.a)"),
        )?;
    }
    Ok([format!("-L{}", out_dir.display()), "-static".into(), "-no-pie".into()])
}

/// Has lld pad constants and code to whole huge pages, for `src/bin/hlspv/image.rs`. A file that is written in one
/// piece is cached in such pages from the start. Padded builds may have one size, so an id tells them apart.
fn huge_page_layout(out_dir: &Path) -> io::Result<[String; 2]> {
    const SCRIPT: &str = "SECTIONS { .padding : { BYTE(0) . = ALIGN(2M); } } INSERT AFTER .eh_frame;
        OVERWRITE_SECTIONS { .text : { *(.text .text.*) . = ALIGN(2M); hlspv_code_end = .; } }";
    let script = out_dir.join("huge_pages.ld");
    fs::write(&script, SCRIPT)?;
    Ok([format!("-T{}", script.display()), "-Wl,-z,separate-code,--build-id,--no-mmap-output-file".into()])
}
