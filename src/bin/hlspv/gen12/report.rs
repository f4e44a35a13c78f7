//! `hlspv gen report`: what shaders cost, as a table, as JSON or as a page.

use super::job::{Compiled, Job};
use super::stored::{self, Stored};
use super::{Arguments, FORMAT_VERSION, baseline, html, table};
use crate::inputs::Inputs;
use crate::sorting::CompactSort;
use crate::{Failure, files};
use hlspv::gen12::{Kernel, METHOD, Statistics};
use serde_json::{Value, json};
use std::process::ExitCode;

/// The exit status when a shader costs more than in the baseline.
const REGRESSION: u8 = 2;

/// The title of each column, and where in a shader's JSON its number is.
pub const COLUMNS: [(&str, &str); 9] = [
    ("SIMD", "simd"),
    ("cycles", "cycles"),
    ("instructions", "instructions"),
    ("loops", "loops"),
    ("registers", "registers"),
    ("spills", "spills"),
    ("fills", "fills"),
    ("scratch bytes", "scratch_bytes"),
    ("shared bytes", "shared_bytes"),
];

pub struct Report {
    pub shaders: Vec<Shader>,
    /// The name, the location and the error of each shader that the backend refuses.
    pub refused: Vec<Value>,
    pub assumed_trips: u32,
    /// Another build, to show beside this one.
    pub beside: Option<Stored>,
}

pub struct Shader {
    pub kernel: Box<Kernel>,
    pub statistics: Statistics,
    /// Its name and its statistics.
    pub facts: Value,
}

impl Shader {
    fn new(name: String, kernel: Box<Kernel>) -> Self {
        let statistics = kernel.statistics();
        let mut facts = json!(statistics);
        facts["name"] = name.into();
        Self { kernel, statistics, facts }
    }

    pub fn name(&self) -> &str {
        stored::name(&self.facts)
    }

    pub fn stage(&self) -> &str {
        self.facts["stage"].as_str().unwrap_or_default()
    }

    /// Its statistics if loops of unknown length make this many trips.
    pub fn assuming(&self, trips: u32) -> Value {
        let mut kernel = self.kernel.clone();
        kernel.assume_trips(trips);
        json!(kernel.statistics())
    }
}

pub fn run(mut args: Arguments, mut read: Inputs) -> Result<ExitCode, Failure> {
    let (format, output) = (args.value("--format")?, args.value("-o")?.unwrap_or("-".into()));
    let by_ending = output.rsplit('.').next().filter(|ending| ["json", "html"].contains(ending));
    let render: fn(&Report) -> String = match format.as_deref().or(by_ending) {
        None | Some("table") => table::text,
        Some("json") => as_json,
        Some("html") => html::page,
        Some(other) => return Err(format!("`{other}` is not `table`, `json` or `html`").into()),
    };
    let order = args.value("--sort")?.map(|column| sort_key(&column)).transpose()?;
    let earlier = args.value("--baseline")?.map(|path| Stored::read(&path)).transpose()?;
    let threshold = args.number::<f64>("--threshold")?;
    if threshold.is_some_and(|percent| earlier.is_none() || !(0.0..f64::INFINITY).contains(&percent)) {
        return Err("`--threshold` takes a percentage of 0 or more, and needs `--baseline`".into());
    }
    let beside = args.value("--beside")?;
    read.add(&beside);
    let beside = beside.map(|path| Stored::read(&path)).transpose()?;
    let assumed_trips = args.number("--trips")?.or(beside.as_ref().and_then(|other| other.assumed_trips));
    let assumed_trips = assumed_trips.unwrap_or(Kernel::ASSUMED_TRIPS);

    let mut report = Report { shaders: Vec::new(), refused: Vec::new(), assumed_trips, beside };
    let (mut job, mut failure) = (Job::parse(args, read)?, None);
    job.compile_all(|name, compiled| match compiled {
        Compiled::Kernel(mut kernel) => {
            kernel.assume_trips(assumed_trips);
            report.shaders.push(Shader::new(name, kernel));
        }
        Compiled::Refused(error) => {
            let location = error.location.map(|(file, line)| json!({ "file": file, "line": line }));
            report.refused.push(json!({ "name": name, "location": location, "error": error.message }));
        }
        Compiled::Failed(status) => failure = Some(status),
    })?;
    let has_refusals = !report.refused.is_empty();
    if let Some(status) = failure.or((has_refusals && report.shaders.is_empty()).then_some(ExitCode::FAILURE)) {
        return Ok(status);
    }
    match order {
        Some("name") => report.shaders.compact_sort_by(|a, b| a.name().cmp(b.name())),
        Some("simd") => report.shaders.compact_sort_by_key(|shader| shader.statistics.simd),
        Some(key) => report.shaders.compact_sort_by_key(|shader| std::cmp::Reverse(shader.facts[key].as_u64())),
        None => {}
    }
    job.check(std::slice::from_ref(&output))?;
    files::write(&output, render(&report).as_bytes())?;
    let (changes, is_worse) =
        earlier.map(|earlier| baseline::compare(&earlier, &report, threshold.unwrap_or(0.0))).unwrap_or_default();
    files::print_error(&changes);
    Ok(match (has_refusals, is_worse) {
        (true, _) => ExitCode::FAILURE,
        (_, true) => REGRESSION.into(),
        _ => ExitCode::SUCCESS,
    })
}

fn sort_key(column: &str) -> Result<&'static str, String> {
    let keys = || COLUMNS.iter().map(|column| column.1).chain(["name"]);
    let listed = || format!("`--sort` takes one of {}", keys().collect::<Vec<_>>().join(", "));
    keys().find(|&key| key == column).ok_or_else(listed)
}

fn as_json(report: &Report) -> String {
    let mut whole = json!({
        "version": FORMAT_VERSION,
        "method": METHOD,
        "assumed_trips": report.assumed_trips,
        "shaders": report.shaders.iter().map(|shader| &shader.facts).collect::<Vec<_>>(),
        "refused": report.refused,
    });
    if let Some(other) = &report.beside {
        whole["beside"] = json!(other.shaders);
    }
    format!("{whole:#}\n")
}
