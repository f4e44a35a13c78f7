//! A shader test: the directives in an HLSL file's comments. `docs/testing.md` describes them.

use super::Failure;
use super::values::Values;
use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

/// What starts each line of the expected diagnostics.
const MESSAGE: &str = "//!";

#[derive(Default)]
pub struct Case {
    pub path: PathBuf,
    /// Each is one way to compile the file, and everything is expected of each.
    pub flags: Vec<Vec<String>>,
    /// The flags of the other stages of a draw.
    pub stages: Vec<Vec<String>>,
    pub fails: bool,
    pub validates: bool,
    /// The names of the rewrites that would change its meaning.
    pub unfit_rewrites: Vec<String>,
    pub messages: Option<String>,
    pub checks: Vec<(Check, String)>,
    pub resources: Vec<Resource>,
    pub push_constants: Values,
    pub specialization: Vec<(u32, Values)>,
    /// For each location, a `float4` for each vertex.
    pub attributes: Vec<(u32, Values)>,
    pub groups: [u32; 3],
    /// The vertex count, the instance count, the first vertex and the first instance.
    pub draw: [u32; 4],
    pub target_size: [u32; 3],
    /// The color targets of a draw, and the samples in a pixel.
    pub targets: u32,
    pub samples: u32,
    pub expectations: Vec<(Target, Values)>,
    /// What the simulator must leave as lavapipe does, each with a value of its type.
    pub agreements: Vec<(Target, Values)>,
    /// The only width at which the expected values hold.
    pub wave_size: Option<u8>,
    /// Words of the Gen backend's refusal.
    pub gen_lacks: Option<String>,
}

#[derive(Clone, Copy)]
pub enum Check {
    Present,
    /// After the line that the previous check found.
    Later,
    Count(usize),
}

/// A descriptor: its set, its binding and its place in the binding's array.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Slot {
    pub set: u32,
    pub binding: u32,
    pub element: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    Descriptor(Slot),
    Color(u32),
    Depth,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Buffer,
    Uniform,
    Texels,
    RwTexels,
    Texture,
    RwTexture,
    Combined,
    Sampler,
    Scene,
}

pub struct Resource {
    pub kind: Kind,
    pub slot: Slot,
    /// The words after the slot: a format, a size, and options.
    pub words: Vec<String>,
    pub values: Values,
}

impl Resource {
    pub fn has(&self, word: &str) -> bool {
        self.words.iter().any(|own| own == word)
    }

    /// The number in an option such as `layers=2`.
    pub fn number(&self, name: &str) -> Option<u32> {
        self.words.iter().find_map(|word| word.strip_prefix(name)?.strip_prefix('=')?.parse().ok())
    }
}

/// The numbers in `text` at the start of `defaults`.
pub fn numbers<const N: usize>(text: &str, mut defaults: [u32; N]) -> Result<[u32; N], Failure> {
    for (slot, word) in defaults.iter_mut().zip(text.split([' ', 'x']).filter(|word| !word.is_empty())) {
        *slot = word.parse()?;
    }
    Ok(defaults)
}

/// `BINDING` or `SET.BINDING`, and perhaps `[ELEMENT]`.
fn slot(text: &str) -> Result<Slot, Failure> {
    let (text, element) = text.trim_end_matches(']').split_once('[').unwrap_or((text, "0"));
    let (set, binding) = text.split_once('.').unwrap_or(("0", text));
    Ok(Slot { set: set.parse()?, binding: binding.parse()?, element: element.parse()? })
}

/// `color`, `colorN`, `depth` or a slot.
fn target(text: &str) -> Result<Target, Failure> {
    Ok(match text.strip_prefix("color") {
        Some(index) => Target::Color(numbers(index, [0])?[0]),
        None if text == "depth" => Target::Depth,
        None => Target::Descriptor(slot(text)?),
    })
}

impl Case {
    pub fn read(path: &Path) -> Result<Self, Failure> {
        Self::parse(path, &String::from_utf8_lossy(&fs::read(path)?))
    }

    pub fn parse(path: &Path, text: &str) -> Result<Self, Failure> {
        let mut case =
            Case { path: path.into(), validates: true, groups: [1; 3], target_size: [1; 3], ..Case::default() };
        (case.draw, case.targets, case.samples) = ([3, 1, 0, 0], 1, 1);
        for (line, number) in text.lines().zip(1..) {
            if let Some(message) = line.strip_prefix(MESSAGE) {
                let messages = case.messages.get_or_insert_default();
                messages.extend([message.strip_prefix(' ').unwrap_or(message), "\n"]);
            } else if let Some((_, comment)) = line.split_once("// ") {
                let (head, value) = comment.split_once(':').unwrap_or((comment, ""));
                let head: Vec<_> = head.split_whitespace().collect();
                case.directive(&head, value.trim(), comment.contains(':'))
                    .map_err(|why| format!("line {number}: {why}"))?;
            }
        }
        if case.flags.is_empty() { Err("it has no `// flags:` line".into()) } else { Ok(case) }
    }

    fn directive(&mut self, head: &[&str], value: &str, has_colon: bool) -> Result<(), Failure> {
        let words = || value.split_whitespace().map(String::from).collect();
        let is_slot = |word: &str| word.starts_with(|first: char| first.is_ascii_digit());
        match *head {
            ["fails"] => self.fails = true,
            ["unvalidated"] => self.validates = false,
            _ if !has_colon => {}
            ["flags"] => self.flags.push(words()),
            ["unfit-rewrite"] => self.unfit_rewrites.push(value.into()),
            ["stage"] => self.stages.push(words()),
            ["check"] => self.checks.push((Check::Present, value.into())),
            ["then"] => self.checks.push((Check::Later, value.into())),
            ["check-not"] => self.checks.push((Check::Count(0), value.into())),
            ["count", count] => self.checks.push((Check::Count(count.parse()?), value.into())),
            ["dispatch"] => self.groups = numbers(value, self.groups)?,
            ["draw"] => self.draw = numbers(value, self.draw)?,
            ["target"] => self.target_size = numbers(value, self.target_size)?,
            ["push"] => self.push_constants.extend(Values::parse(value)?),
            ["spec", id] => self.specialization.push((id.parse()?, Values::parse(value)?)),
            ["attribute", location] => self.attributes.push((location.parse()?, Values::parse(value)?)),
            ["targets"] => self.targets = value.parse()?,
            ["samples"] => self.samples = value.parse()?,
            ["wave"] => self.wave_size = Some(value.parse()?),
            ["gen-lacks"] => self.gen_lacks = Some(value.into()),
            ["agree", name] => self.agreements.push((target(name)?, Values::parse(&format!("{value} 0"))?)),
            ["expect", name] => {
                let target = target(name)?;
                match self.expectations.iter_mut().find(|(earlier, _)| *earlier == target) {
                    Some((_, values)) => values.extend(Values::parse(value)?),
                    None => self.expectations.push((target, Values::parse(value)?)),
                }
            }
            [kind, place, ref words @ ..] if is_slot(place) && kind.starts_with(char::is_lowercase) => {
                self.resource(kind, slot(place)?, words, Values::parse(value)?)?;
            }
            [word] if word.starts_with("check") || word.starts_with("expect") => {
                return Err(format!("`{word}:` is no directive").into());
            }
            _ => {}
        }
        Ok(())
    }

    fn resource(&mut self, kind: &str, slot: Slot, words: &[&str], values: Values) -> Result<(), Failure> {
        let kind = match kind {
            "buffer" => Kind::Buffer,
            "uniform" => Kind::Uniform,
            "texels" => Kind::Texels,
            "rwtexels" => Kind::RwTexels,
            "texture" => Kind::Texture,
            "rwtexture" => Kind::RwTexture,
            "combined" => Kind::Combined,
            "sampler" => Kind::Sampler,
            "scene" => Kind::Scene,
            _ => return Err(format!("`{kind}` is no kind of resource").into()),
        };
        match self.resources.iter_mut().find(|earlier| earlier.slot == slot) {
            Some(earlier) => earlier.values.extend(values),
            None => self.resources.push(Resource {
                kind,
                slot,
                words: words.iter().map(|&word| word.into()).collect(),
                values,
            }),
        }
        Ok(())
    }

    /// Compares the diagnostics, or with `HLSPV_BLESS` set, stores them at the end of the file.
    pub fn compare_messages(&self, found: &str) -> Result<(), Failure> {
        if self.messages.as_deref() == Some(found) {
            return Ok(());
        } else if std::env::var_os("HLSPV_BLESS").is_none() {
            return Err(format!("the messages differ (HLSPV_BLESS=1 stores them):\n{found}").into());
        }
        let text = fs::read_to_string(&self.path)?;
        let source = text.lines().filter(|line| !line.starts_with(MESSAGE)).collect::<Vec<_>>().join("\n");
        let messages = found.lines().map(|line| format!("{MESSAGE} {line}").trim_end().to_owned() + "\n");
        Ok(fs::write(&self.path, format!("{}\n\n{}", source.trim_end(), messages.collect::<String>()))?)
    }

    pub fn check_text(&self, text: &str) -> Result<(), Failure> {
        let mut previous = 0;
        for (check, pattern) in &self.checks {
            let mut found = text.lines().zip(1..).filter(|(line, _)| matches(line, pattern)).map(|(_, number)| number);
            let problem = match *check {
                Check::Present => {
                    found.next().map(|number| previous = number).is_none().then(|| "no line matches".into())
                }
                Check::Later => {
                    let later = found.find(|&number| number > previous).map(|number| previous = number);
                    later.is_none().then(|| "no later line matches".into())
                }
                Check::Count(wanted) => {
                    let count = found.count();
                    (count != wanted).then(|| format!("{count} lines, not {wanted}, match"))
                }
            };
            if let Some(problem) = problem {
                return Err(format!("{problem} `{pattern}` in:\n{text}").into());
            }
        }
        Ok(())
    }

    pub fn runs(&self) -> bool {
        !self.expectations.is_empty() || !self.agreements.is_empty()
    }

    /// Compares a run with lavapipe's, which must have written something.
    pub fn check_agreement(
        &self,
        results: &HashMap<Target, Vec<u8>>,
        reference: &HashMap<Target, Vec<u8>>,
    ) -> Result<(), Failure> {
        for (target, model) in &self.agreements {
            let (found, wanted) =
                results.get(target).zip(reference.get(target)).ok_or_else(|| format!("there is no {target:?}"))?;
            let resource = self.resources.iter().find(|resource| *target == Target::Descriptor(resource.slot));
            let before = resource.map(|resource| resource.values.bytes(u64::from)).unwrap_or_default();
            if before.into_iter().chain(std::iter::repeat(0)).zip(wanted).all(|(before, &after)| before == after) {
                return Err(format!("{target:?} is as it was, so agreeing proves nothing").into());
            }
            model.agree(found, wanted).map_err(|why| format!("{target:?}: {why}"))?;
        }
        Ok(())
    }

    pub fn check_values(&self, results: &HashMap<Target, Vec<u8>>) -> Result<(), Failure> {
        for (target, values) in &self.expectations {
            let bytes = results.get(target).ok_or_else(|| format!("there is no {target:?}"))?;
            values.compare(bytes).map_err(|why| format!("{target:?}: {why}"))?;
        }
        Ok(())
    }
}

/// Whether `line` holds `pattern`, in which `*` stands for any text and a final `$` for the end of the line.
fn matches(line: &str, pattern: &str) -> bool {
    let (line, pattern) =
        (format!("{line}\n"), pattern.strip_suffix('$').map_or(pattern.into(), |rest| format!("{rest}\n")));
    pattern.split('*').try_fold(line.as_str(), |rest, part| Some(rest.split_once(part)?.1)).is_some()
}

#[test]
fn a_failed_check_is_noticed() {
    let passes = |checks: &[(Check, &str)]| {
        let checks = checks.iter().map(|&(check, pattern)| (check, pattern.into())).collect();
        Case { checks, ..Case::default() }.check_text("a = 1\nb = 12\n").is_ok()
    };
    assert!(passes(&[(Check::Present, "a*1$"), (Check::Later, "b"), (Check::Count(2), "= 1"), (Check::Count(0), "c")]));
    assert!(!passes(&[(Check::Present, "b = 1$")]));
    assert!(!passes(&[(Check::Present, "b"), (Check::Later, "a")]));
    assert!(!passes(&[(Check::Count(0), "a")]));
}

pub const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/shaders");

/// Every shader test, in order.
pub fn files() -> Vec<PathBuf> {
    let (mut files, mut folders) = (Vec::new(), vec![PathBuf::from(FOLDER)]);
    while let Some(folder) = folders.pop() {
        for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            if path.is_dir() {
                folders.push(path);
            } else if path.extension().is_some_and(|extension| extension == "hlsl") {
                files.push(path);
            }
        }
    }
    assert!(!files.is_empty(), "there are no shader tests in {FOLDER}");
    files.sort();
    files
}
