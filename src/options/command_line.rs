//! Splits DXC's arguments into flags and values.

use std::fmt::{self, Write};

use super::flags::{Action, FLAGS, Flag, mark};
use super::{DebugInfo, LanguageVersion, Options, ShaderModel};

/// A command line: the options of the compile, and the files around it. `@file` must be expanded already.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct CommandLine {
    /// What affects the module.
    pub options: Options,
    /// The source file.
    pub input: Option<String>,
    /// Words before the source file that are neither flags nor paths, and unknown flags under `-Qunused-arguments`.
    /// They deserve a warning.
    pub ignored_words: Vec<String>,
    /// `-Fo`: where the module goes.
    pub output: Option<String>,
    /// `-Fc`: where its text goes.
    pub listing: Option<String>,
    /// `-Fh`: where a C header with its bytes goes.
    pub header: Option<String>,
    /// `-Vn`: the variable in that header.
    pub header_variable: Option<String>,
    /// `-Fe`: where diagnostics go.
    pub error_file: Option<String>,
    /// `-P`: only preprocess.
    pub preprocess: bool,
    /// `-Fi`, or the file name after `-P`: where the preprocessed text goes.
    pub preprocess_file: Option<String>,
    /// `-M`: only list the files that the source needs.
    pub list_dependencies: bool,
    /// `-MD` or `-MF`: write a depfile as well as the module.
    pub write_depfile: bool,
    /// `-MF`: where that depfile goes.
    pub depfile: Option<String>,
    /// `-H` or `-Vi`: also print the tree of includes.
    pub show_includes: bool,
    /// `--reflect`: where the JSON description of the interface goes.
    pub reflect: Option<String>,
    /// `--host-structs`: where the Rust or C declarations of the types in buffers go.
    pub host_structs: Option<String>,
    /// `--emit`.
    pub emit: Option<Emit>,
    /// `--diagnostics-format`.
    pub diagnostics_format: DiagnosticsFormat,
    /// `--time-passes`.
    pub time_passes: bool,
    /// `--help`.
    pub help: bool,
    /// `--version`.
    pub version: bool,
    /// `-Zi`, which means something only without `-fspv-debug`.
    pub(super) default_debug_info: bool,
    /// `-Gec`, which means something only without `-HV`.
    pub(super) backward_compatible: bool,
    pub(super) language: Option<LanguageVersion>,
    /// `-Qstrip_reflect`, which undoes `-fspv-reflect`.
    pub(super) strip_reflection: bool,
    /// `-spirv`. It holds only while the arguments are read, as does the next.
    pub(super) wants_spirv: bool,
    /// A flag that makes sense only for DXIL.
    pub(super) dxil_flag: Option<&'static str>,
}

/// How diagnostics are printed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum DiagnosticsFormat {
    /// With the source quoted.
    #[default]
    Human,
    /// One line each, as IDEs match them.
    Short,
    /// As DXC prints them, which is the default under the name `dxc`.
    Dxc,
    /// The same with places as `FILE(LINE,COLUMN)`, for Visual Studio.
    Msvc,
    /// One JSON object a line.
    Json,
}

/// A form of the shader to print.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Emit {
    /// The IR before the optimizer.
    LoweredIr,
    /// The IR after it.
    Ir,
    /// SPIR-V assembly.
    Assembly,
    /// The tree of includes.
    Includes,
}

/// Arguments that make no sense. The message names the flag.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ArgumentError(String);

impl ArgumentError {
    pub(super) fn new(message: impl Into<String>) -> Self {
        Self(message.into())
    }
}

impl fmt::Display for ArgumentError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for ArgumentError {}

impl CommandLine {
    /// Reads the arguments that follow the program's name.
    pub fn parse(args: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self, ArgumentError> {
        let args: Vec<_> = args.into_iter().collect();
        let passes_unknown_flags = has_flag(&args, "Qunused-arguments");
        let mut args = args.iter().map(AsRef::as_ref);
        let mut line = Self::default();
        let mut files = Vec::new();
        let mut file_after_preprocess = None;
        let mut previous = "";
        // An empty word may be a flag's value, and is nothing elsewhere.
        let is_something = |arg: &&str| !arg.trim().is_empty();
        while let Some(arg) = args.find(is_something) {
            match find_flag(arg) {
                Some(found) => line.apply(found, &mut args)?,
                None if arg == "--" => files.extend(args.by_ref().filter(is_something)),
                None if arg.starts_with('-') && arg != "-" && passes_unknown_flags => {
                    line.ignored_words.push(arg.into())
                }
                None if arg.starts_with('-') && arg != "-" => {
                    return Err(ArgumentError(format!("unknown flag `{arg}`")));
                }
                None => {
                    if matches!(previous, "-P" | "/P" | "-Po" | "/Po") {
                        file_after_preprocess = Some(files.len());
                    }
                    files.push(arg);
                }
            }
            previous = arg;
        }
        if let Some(index) = file_after_preprocess.filter(|_| files.len() > 1 && line.preprocess_file.is_none()) {
            line.preprocess_file = Some(files.remove(index).into());
        }
        files.dedup();
        // DXC compiles the last file and ignores the rest, so scripts have gathered stray words.
        while files.len() > 1 && !files[0].contains(['.', '/', '\\']) {
            line.ignored_words.push(files.remove(0).into());
        }
        if let [first, second, ..] = files[..] {
            return Err(ArgumentError(format!("more than one input file or unknown flag: `{first}` and `{second}`")));
        }
        line.input = files.pop().map(String::from);
        line.options.reflection = line.reflect.is_some() || line.host_structs.is_some();
        line.finish()
    }

    /// Whether `-spirv` is among `args`, which need not make sense otherwise. Without it, DXC writes DXIL.
    pub fn asks_for_spirv(args: impl IntoIterator<Item = impl AsRef<str>>) -> bool {
        has_flag(args, "spirv")
    }

    /// The list of flags that `--help` shows.
    pub fn flag_help() -> String {
        let mut text = String::new();
        for flag in FLAGS.iter().filter(|flag| !flag.help.is_empty()) {
            let dashes = if flag.names[0].starts_with('-') { "" } else { "-" };
            let usage = format!("{dashes}{}{}", flag.names[0], flag.values);
            _ = writeln!(text, "  {usage:<44}{}", flag.help);
        }
        text
    }

    fn apply<'a>(
        &mut self,
        Found { flag, name, joined }: Found<'a>,
        rest: &mut impl Iterator<Item = &'a str>,
    ) -> Result<(), ArgumentError> {
        let missing = || ArgumentError(format!("`-{name}` lacks a value: write `-{name}{}`", flag.values));
        let outcome = match flag.action {
            Action::Switch(apply) => {
                apply(self);
                Ok(())
            }
            Action::Inert(count) | Action::ForDxil(count) => {
                if matches!(flag.action, Action::ForDxil(_)) {
                    self.dxil_flag = Some(name);
                }
                let given =
                    if count == 1 { usize::from(!joined.trim().is_empty()) } else { joined.split_whitespace().count() };
                (given..count).try_for_each(|_| rest.next().map(drop).ok_or_else(missing))?;
                Ok(())
            }
            Action::Refused(advice) => return Err(ArgumentError(format!("`-{name}` is not supported: {advice}"))),
            Action::Suffix(apply) => apply(self, joined),
            Action::Value(apply) => {
                let joined = joined.strip_prefix(['=', ':']).unwrap_or(joined).trim_start();
                apply(self, if joined.is_empty() { rest.next().ok_or_else(missing)? } else { joined })
            }
            Action::Values(count, apply) => {
                let mut values: Vec<_> = joined.split_whitespace().collect();
                while values.len() < count {
                    values.extend(rest.next().ok_or_else(missing)?.split_whitespace());
                }
                if values.len() > count { Err(format!("expected {count} values")) } else { apply(self, &values) }
            }
        };
        outcome.map_err(|why| ArgumentError(format!("`-{name}`: {why}")))
    }

    /// Settles what depends on several flags.
    fn finish(mut self) -> Result<Self, ArgumentError> {
        self.check_format()?;
        let options = &mut self.options;
        options.entry_point.take_if(|name| name.is_empty());
        let fallback = if self.backward_compatible { LanguageVersion::V2016 } else { LanguageVersion::default() };
        options.language = self.language.unwrap_or(fallback);
        if self.default_debug_info && options.debug == DebugInfo::default() {
            options.debug = DebugInfo { file: true, source: true, line: true, tool: true, ..options.debug };
        }
        if options.strip_names {
            options.debug = DebugInfo::default();
        }
        options.reflect_decorations &= !self.strip_reflection;
        let too_old = options.language < LanguageVersion::V2018 || options.shader_model() < ShaderModel::new(6, 2);
        if options.enable_16bit_types && too_old {
            return Err(ArgumentError::new("`-enable-16bit-types` needs Shader Model 6.2 and HLSL 2018, or later"));
        }
        if !options.bindings.registers.is_empty() && !options.bindings.shifts.is_empty() {
            return Err(ArgumentError::new("`-fvk-bind-register` cannot be used with `-fvk-*-shift`"));
        }
        Ok(self)
    }

    /// Without `-spirv`, DXC writes DXIL. A command that counts on that must not get SPIR-V.
    fn check_format(&mut self) -> Result<(), ArgumentError> {
        let is_for_direct3d = |path: &&String| {
            path.rsplit_once('.')
                .is_some_and(|(_, end)| ["dxil", "cso", "dxbc"].iter().any(|it| end.eq_ignore_ascii_case(it)))
        };
        let sign =
            self.dxil_flag.take().map(|name| format!("-{name}")).or(self.output.iter().find(is_for_direct3d).cloned());
        match (sign, std::mem::take(&mut self.wants_spirv)) {
            (Some(sign), false) => Err(ArgumentError(format!(
                "`{sign}` asks for DXIL, and hlspv writes only SPIR-V: add `-spirv` if that is what you want"
            ))),
            _ => Ok(()),
        }
    }
}

/// A flag in an argument.
struct Found<'a> {
    flag: &'static Flag,
    /// The one of its names that is used, without dashes.
    name: &'static str,
    /// The text after that name.
    joined: &'a str,
}

fn has_flag(args: impl IntoIterator<Item = impl AsRef<str>>, name: &str) -> bool {
    args.into_iter().any(|arg| arg.as_ref().contains(name) && find_flag(arg.as_ref()).is_some_and(|it| it.name == name))
}

/// The flag with the longest name that `arg` starts with.
fn find_flag(arg: &str) -> Option<Found<'_>> {
    let body = arg.strip_prefix("--").or_else(|| arg.strip_prefix(['-', '/']))?;
    // A name is all of the first word, or else it is so short that a value may follow it directly.
    let marks = [1, 2, body.len()].iter().fold(0, |marks, &len| marks | mark(&body.as_bytes()[..len.min(body.len())]));
    let mut longest = None::<Found>;
    for flag in FLAGS.iter().filter(|flag| flag.marks & marks != 0) {
        for found in flag.names.iter().filter_map(|name| read_as(flag, name, arg, body)) {
            if longest.as_ref().is_none_or(|longest| found.name.len() > longest.name.len()) {
                longest = Some(found);
            }
        }
    }
    longest
}

/// `arg` as a use of `flag` by this `name`, if it can be one. Its `body` is what follows its dashes or its slash.
fn read_as<'a>(flag: &'static Flag, name: &'static str, arg: &str, body: &'a str) -> Option<Found<'a>> {
    let name = &name[name.bytes().take_while(|&byte| byte == b'-').count()..];
    let rest = body.strip_prefix(name)?;
    let separated = rest.is_empty() || rest.starts_with([' ', '=', ':']);
    let fits = match flag.action {
        Action::Switch(_) | Action::Inert(0) | Action::ForDxil(0) => rest.trim_end().is_empty(),
        Action::Inert(_) if name.ends_with('=') => true,
        Action::Refused(_) if !name.starts_with('F') => separated,
        Action::Values(..) | Action::Inert(_) | Action::ForDxil(_) => separated,
        // `/Data/a.hlsl` is a file, but `/I../include` and `/DROOT=a/b` are flags.
        _ if arg.starts_with('/') && !separated && looks_like_directory(name, rest) => false,
        // Only the short flags take a joined value; `-o` would swallow every unknown word that starts so.
        _ => separated || !arg.starts_with("--") && (name.len() <= 2 || name.starts_with('F')) && name != "o",
    };
    fits.then_some(Found { flag, name, joined: rest })
}

/// Whether `/NAMEREST` reads better as an absolute path than as a flag with a joined value.
fn looks_like_directory(name: &str, rest: &str) -> bool {
    let takes_path = name == "I" || name == "MF" || name.starts_with('F');
    let before_value = rest.split('=').next().unwrap_or(rest);
    before_value.contains('/') && (!takes_path || rest.ends_with(".hlsl"))
}
