//! `hlspv explain CODE`, which prints that code's section of the manual.

use crate::{Failure, files};
use std::process::ExitCode;

const CODES: &str = include_str!("../../../docs/codes.md");

pub fn run(args: &[String]) -> Result<ExitCode, Failure> {
    let [code] = args else { return Err("usage: hlspv explain CODE, such as `hlspv explain E0301`".into()) };
    let heading = code.to_uppercase() + ":";
    let section = CODES.split("\n## ").skip(1).find(|section| section.starts_with(&heading));
    let section = section.ok_or_else(|| format!("there is no diagnostic `{code}`"))?;
    files::write("-", section.as_bytes()).map(|()| ExitCode::SUCCESS)
}
