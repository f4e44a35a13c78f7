//! The texts that commands show: a module's SPIR-V, and the Gen cost of each line.

use crate::lsp::client::Client;
use crate::lsp::disk::locked;
use crate::lsp::snapshot::View;
use crate::lsp::transport::{Answer, failed, request};
use crate::lsp::uri::{normalized, uri_of};
use crate::sorting::CompactSort;
use gen_lsp_types::{ShowDocumentParams, ShowDocumentRequest};
use hlspv::ide::{self, Listing};
use hlspv::{IncludeResolver, Options, Source};
use serde::Serialize;
use std::fmt::Write;
use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;
use std::sync::Mutex;

/// The result of a command.
#[derive(Serialize)]
pub struct Page {
    name: String,
    text: String,
}

impl Page {
    pub fn new(name: impl Into<String>, text: String) -> Self {
        Page { name: name.into(), text }
    }
}

/// A folder of the server's own, since clients show only files. It is made when it is first needed.
#[derive(Default)]
pub struct Pages(Mutex<Option<PathBuf>>);

impl Pages {
    pub fn show(&self, client: Client, page: Page) -> Answer<Page> {
        if client.shows_documents {
            let path = self
                .folder()
                .map_err(|error| failed(format!("cannot make a folder to show that in: {error}")))?
                .join(&page.name);
            crate::files::write(&path, page.text.as_bytes()).map_err(|error| failed(error.to_string()))?;
            request::<ShowDocumentRequest>(ShowDocumentParams::new(uri_of(&path), None, Some(true), None));
        }
        Ok(page)
    }

    fn folder(&self) -> std::io::Result<PathBuf> {
        let mut known = locked(&self.0);
        if let Some(folder) = &*known {
            return Ok(folder.clone());
        }
        let folder =
            std::env::temp_dir().join(format!("hlspv-{:016x}", RandomState::new().hash_one(std::process::id())));
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut std::fs::DirBuilder::new(), 0o700).create(&folder)?;
        #[cfg(not(unix))]
        std::fs::create_dir(&folder)?;
        Ok(known.insert(folder).clone())
    }
}

impl Drop for Pages {
    fn drop(&mut self) {
        locked(&self.0).iter().for_each(|folder| _ = std::fs::remove_dir_all(folder));
    }
}

/// Compiles a view's shader. Where no profile is set, it takes the first of the usual ones that fits.
fn compile(view: &View) -> Answer<(Listing, Options, Vec<u8>)> {
    let (context, mut first_error) = (&view.context, None);
    let bytes = view
        .snapshot
        .read(&context.main)
        .map_err(|error| failed(format!("cannot read `{}`: {error}", context.main)))?;
    let usual = ["cs_6_6", "ps_6_6", "vs_6_6", "lib_6_6"].into_iter().filter_map(|name| name.parse().ok());
    for profile in context.options.profile.map_or_else(|| usual.collect(), |profile| vec![profile]) {
        let mut options = context.options.clone();
        (options.profile, options.ignore_line_directives) = (Some(profile), true);
        match ide::listing(&Source::new(&context.main, &bytes).with_includes(view.snapshot), &options).into_result() {
            Ok(listing) => return Ok((listing, options, bytes)),
            Err(error) => _ = first_error.get_or_insert(error),
        }
    }
    Err(failed(format!(
        "{} does not compile:\n{}",
        context.label,
        first_error.map(|it| it.to_string()).unwrap_or_default()
    )))
}

fn page(view: &View, extension: &str, text: String) -> Page {
    let stem = view.context.key.shader.file.file_stem().unwrap_or_default().to_string_lossy();
    Page::new(format!("{}.{extension}", stem.replace(':', "-")), text)
}

/// The file's name, the line's number and its text.
fn quote(view: &View, file: &str, line: u32) -> String {
    let lines = view.snapshot.lines(&normalized(file));
    let text = lines.as_ref().map_or("", |lines| lines.line(line.saturating_sub(1)).1.trim());
    hlspv::printable(&format!("{}:{line}: {}", file.rsplit('/').next().unwrap_or(file), text.replace('\t', " "))).into()
}

/// The module as assembly. In its functions, the line of the source comes before the instructions that it has made.
pub fn spirv(view: &View) -> Answer<Page> {
    let (Listing { module, places, .. }, ..) = compile(view)?;
    let (mut text, mut places) = (format!("; {}\n", hlspv::printable(&view.context.label)), places.iter());
    let (mut is_in_code, mut last) = (false, None);
    for line in module.disassemble().lines() {
        let place = (!line.is_empty() && !line.starts_with(';')).then(|| places.next()?.as_ref()).flatten();
        is_in_code |= line.contains("= OpFunction ");
        if let Some(place) =
            place.filter(|it| is_in_code && last.replace((&it.file, it.line)) != Some((&it.file, it.line)))
        {
            _ = writeln!(text, "; {}", quote(view, &place.file, place.line));
        }
        _ = writeln!(text, "{line}");
    }
    Ok(page(view, "spvasm", text))
}

#[cfg(feature = "gen12")]
pub fn gen_cost(view: &View) -> Answer<Page> {
    use hlspv::gen12;
    let (_, options, bytes) = compile(view)?;
    let source = Source::new(&view.context.main, &bytes).with_includes(view.snapshot);
    let kernel = gen12::compile_hlsl(&source, &options, &gen12::Options::default())
        .map_err(|error| failed(error.to_string()))?;
    let cost = kernel.statistics();
    let mut text = format!(
        "{} on Gen12LP: SIMD{}, {} instructions, {} cycles, {} registers, {} spills\n\n  cycles  instructions  line\n",
        hlspv::printable(&view.context.label),
        cost.simd,
        cost.instructions,
        cost.cycles,
        cost.registers,
        cost.spills
    );
    let mut lines: Vec<_> = cost.line_costs.iter().collect();
    let own = view.document().name;
    lines.compact_sort_by_key(|it| {
        (it.location.is_none(), it.location.as_ref().map(|at| (at.file != own, &at.file, at.line)))
    });
    for line in lines {
        let quoted = line.location.as_ref().map_or("(no line)".into(), |at| quote(view, &at.file, at.line));
        _ = writeln!(text, "{:>8}  {:>12}  {quoted}", line.cycles, line.instructions);
    }
    Ok(page(view, "gen.txt", text))
}

#[cfg(not(feature = "gen12"))]
pub fn gen_cost(_: &View) -> Answer<Page> {
    Err(failed("this hlspv was built without the Gen backend"))
}
