//! Gives the library the name by which programs that were linked against DXC's look for it.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let arguments: &[_] = match std::env::var("CARGO_CFG_TARGET_OS").unwrap_or_default().as_str() {
        "windows" => &[],
        "macos" => &["-install_name", "@rpath/libdxcompiler.dylib"],
        // See `system::stay_loaded`.
        _ => &["-Wl,-soname,libdxcompiler.so,-z,nodelete"],
    };
    arguments.iter().for_each(|argument| println!("cargo::rustc-link-arg-cdylib={argument}"));
}
