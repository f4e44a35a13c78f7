//! Neovim, with the set-up of `examples/editors`.

use crate::harness::{Scratch, tool};
use std::process::{Command, Stdio};

#[test]
fn neovim_works_with_the_example_set_up() {
    let (folder, root) = (Scratch::new(), env!("CARGO_MANIFEST_DIR"));
    let binaries = std::path::Path::new(env!("CARGO_BIN_EXE_hlspv")).parent().unwrap();
    let mut neovim = Command::new(tool("bin", "nvim"));
    let path = std::env::var_os("PATH").unwrap_or_default();
    neovim
        .env("PATH", std::env::join_paths([binaries.into()].into_iter().chain(std::env::split_paths(&path))).unwrap());
    neovim.current_dir(&folder.0).env("XDG_STATE_HOME", &folder.0).args(["--headless", "--clean", "-n", "-u"]);
    neovim.arg(format!("{root}/examples/editors/neovim.lua")).arg("-l").arg(format!("{root}/tests/editors/neovim.lua"));
    neovim.arg(format!("{root}/tests/editors/project"));
    let done = neovim.stdin(Stdio::null()).output().expect("cannot run nvim; `tests/run` installs it");
    let said = String::from_utf8_lossy(&done.stderr);
    assert!(done.status.success() && said.contains("all steps have passed"), "{said}");
}
