//! Gives the library the name by which programs that were linked against DXC's look for it.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let argument = match std::env::var("CARGO_CFG_TARGET_OS").unwrap_or_default().as_str() {
        "windows" => return,
        "macos" => "-Wl,-install_name,@rpath/libdxcompiler.dylib",
        // See `system::stay_loaded`.
        _ => "-Wl,-soname,libdxcompiler.so,-z,nodelete",
    };
    println!("cargo::rustc-link-arg-cdylib={argument}");
}
