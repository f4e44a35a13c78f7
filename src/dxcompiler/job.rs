//! The work behind the compilers' methods: from text and arguments to outputs.

use crate::blob::Blob;
use crate::com::{Lent, Owned};
use crate::encoding::without_zeros;
use crate::includes::Includes;
use crate::real;
use crate::result::{Kind, Output, Outputs};
use crate::session::with_compiler;
use crate::status::Status;
use hlspv::{ArgumentError, CommandLine, Diagnostic, DiagnosticsFormat, Outcome, Source, printable};

/// What DXC calls a source that has no name.
const NAMELESS: &str = "hlsl.hlsl";
const SPIRV_MAGIC: [u8; 4] = 0x0723_0203_u32.to_le_bytes();
const HEADER_WORDS: usize = 5;

/// Whether a call with these arguments is not ours to answer. Preprocessing for DXIL differs only in some macros, so that
/// is done here unless the real DXC is at hand.
pub fn is_for_dxil(words: &[String]) -> bool {
    let only_preprocesses = || parse(words).is_ok_and(|line| line.preprocess || line.list_dependencies);
    !CommandLine::asks_for_spirv(words) && (real::is_named() || !only_preprocesses())
}

pub fn compile(text: Vec<u8>, mut words: Vec<String>, handler: Option<Lent>) -> Outputs {
    let text = &without_zeros(text);
    let text_blob = if take_wide_encoding(&mut words) { Blob::wide } else { Blob::utf8 };
    let mut line = match parse(&words) {
        Ok(line) => line,
        Err(error) => return Outputs::refusal(Status::INVALID_ARGUMENT, &error.to_string()),
    };
    if line.options.reflection || line.write_depfile && !line.list_dependencies {
        let message = "the library writes no files, so it takes none of `--reflect`, `--host-structs`, `-MD` and `-MF`";
        return Outputs::refusal(Status::INVALID_ARGUMENT, message);
    }
    line.options.hide_spirv_macros = !CommandLine::asks_for_spirv(&words);
    let (name, options) = (line.input.as_deref().unwrap_or(NAMELESS), &line.options);
    let includes = Includes::new(handler, &options.include_paths, name, text);
    let source = Source::new(name, text).with_includes(&includes);
    let job = Job { line: &line, text_blob };
    with_compiler(|compiler| {
        if line.list_dependencies {
            let target = line.output.as_deref().unwrap_or(name);
            let rule = |_, files: &[String]| text_blob(&format!("{target}: {}\n", files.join(" \\\n ")));
            job.outputs(Kind::TEXT, compiler.preprocess(&source, options), rule)
        } else if line.preprocess {
            job.outputs(Kind::HLSL, compiler.preprocess(&source, options), |text, _| text_blob(&text))
        } else if let Some(form) = line.emit {
            job.outputs(Kind::TEXT, compiler.emit(&source, options, form), |text, _| text_blob(&text))
        } else {
            job.outputs(Kind::OBJECT, compiler.compile(&source, options), |module, _| {
                Blob::copy(&module.to_bytes(), None)
            })
        }
    })
}

/// `BuildArguments` puts the source's name first. As in DXC, one among the other arguments displaces it.
fn parse(words: &[String]) -> Result<CommandLine, ArgumentError> {
    CommandLine::parse(words).or_else(|error| match words {
        [first, rest @ ..] if CommandLine::parse([first]).is_ok_and(|it| it.input.is_some()) => {
            CommandLine::parse(rest)
        }
        _ => Err(error),
    })
}

/// Whether `-encoding` asks for text in wide characters. That is turned into the value which the command takes.
fn take_wide_encoding(words: &mut [String]) -> bool {
    let wide = if cfg!(windows) { "utf16" } else { "utf32" };
    let flag = words.iter().position(|word| word.strip_prefix(['-', '/']) == Some("encoding"));
    let value = flag.and_then(|flag| words.get_mut(flag + 1));
    let value = value.filter(|value| value.eq_ignore_ascii_case("wide") || value.eq_ignore_ascii_case(wide));
    value.map(|value| *value = "utf8".into()).is_some()
}

struct Job<'a> {
    line: &'a CommandLine,
    text_blob: fn(&str) -> Owned,
}

impl Job<'_> {
    /// `product` makes the primary output, and is told the files that were read. After a failure that output is empty.
    fn outputs<T>(&self, kind: Kind, outcome: Outcome<T>, product: impl FnOnce(T, &[String]) -> Owned) -> Outputs {
        let (line, text_blob) = (self.line, self.text_blob);
        let (messages, remarks) = (self.messages(&outcome), self.remarks(&outcome));
        let (status, blob) = match outcome.value {
            Some(value) => (Status::OK, product(value, &outcome.files)),
            None => (Status::FAILED, if kind == Kind::OBJECT { Blob::copy(&[], None) } else { text_blob("") }),
        };
        let name = line.preprocess_file.clone().filter(|_| kind == Kind::HLSL).or_else(|| line.output.clone());
        let list = vec![
            Output { kind, blob, name },
            Output { kind: Kind::ERRORS, blob: text_blob(&messages), name: line.error_file.clone() },
            Output { kind: Kind::REMARKS, blob: text_blob(&remarks), name: None },
        ];
        Outputs::new(status, kind, list)
    }

    fn messages<T>(&self, outcome: &Outcome<T>) -> String {
        let ignored = self.line.ignored_words.iter().filter(|_| !self.line.options.warnings.suppress);
        let ignored = ignored.map(|word| format!("warning: the argument `{}` is ignored\n", printable(word)));
        let spell = |diagnostic: &Diagnostic| match self.line.diagnostics_format {
            DiagnosticsFormat::Msvc => diagnostic.in_msvc_form(),
            format => diagnostic.in_dxc_form(format != DiagnosticsFormat::Short),
        };
        ignored.chain(outcome.diagnostics.iter().map(spell)).collect()
    }

    /// What `-H` and `-Vi` ask for, in DXC's words.
    fn remarks<T>(&self, outcome: &Outcome<T>) -> String {
        let opened =
            outcome.files.iter().skip(1).filter(|file| self.line.show_includes && !outcome.absent.contains(file));
        opened
            .enumerate()
            .map(|(index, file)| format!("Opening file [{}], stack top [{index}]\n", printable(file)))
            .collect()
    }
}

pub fn is_spirv(bytes: &[u8]) -> bool {
    bytes.starts_with(&SPIRV_MAGIC)
}

pub fn disassemble(bytes: &[u8]) -> Outputs {
    let (chunks, rest) = bytes.as_chunks();
    let words: Vec<_> = chunks.iter().copied().map(u32::from_le_bytes).collect();
    let next =
        |&at: &usize| words.get(at).map(|word| (word >> 16) as usize).filter(|&size| size > 0).map(|size| at + size);
    if !rest.is_empty() || std::iter::successors(Some(HEADER_WORDS), next).last() != Some(words.len()) {
        return Outputs::refusal(Status::INVALID_ARGUMENT, "the module is cut short or damaged");
    }
    let blob = Blob::utf8(&hlspv::disassemble(&words));
    Outputs::new(Status::OK, Kind::DISASSEMBLY, vec![Output { kind: Kind::DISASSEMBLY, blob, name: None }])
}
