//! Requests that read the whole project.

use super::{Desk, symbol_kind};
use crate::lsp::checker::PERMUTATIONS;
use crate::lsp::context::Context;
use crate::lsp::indexer::{Entry, Symbols};
use crate::lsp::progress::Progress;
use crate::lsp::snapshot::Snapshot;
use crate::lsp::transport::{Answer, failed};
use crate::lsp::uri::{name_of, normalized};
use crate::sorting::CompactSort;
use gen_lsp_types::*;
use hlspv::ide::{self, Callable, Permutation};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

/// How many symbols one search gives, and how long it waits for the index.
const MOST_SYMBOLS: usize = 256;
const PATIENCE: Duration = Duration::from_secs(2);

/// The shaders of the project, and after those the contexts of the open documents, whose `#include`s may be unsaved.
struct Shaders<'a> {
    snapshot: &'a Snapshot,
    open: Vec<&'a Context>,
    is_cancelled: &'a AtomicBool,
    progress: Option<Progress>,
}

impl<'a> Shaders<'a> {
    fn new(desk: &Desk<'a>, progress: WorkDoneProgressParams) -> Self {
        let open = desk.snapshot.buffers.values().filter_map(|buffer| buffer.context.as_deref()).collect();
        let progress = progress.work_done_token.map(|token| Progress::begin(token, "Searching shaders"));
        Shaders { snapshot: desk.snapshot, open, is_cancelled: desk.is_cancelled, progress }
    }

    fn refusal(&self, ide::Refusal { reason, place }: ide::Refusal) -> json_rpc::Error {
        let located = place.and_then(|place| Some((self.snapshot.location(&place)?, place.file)));
        let Some((location, file)) = located else { return failed(reason) };
        let (roots, Position { line, character }) = (&self.snapshot.project.plan.roots, location.range.start);
        let shown = roots.iter().find_map(|root| Path::new(&file).strip_prefix(root).ok()).unwrap_or(Path::new(&file));
        let message = format!("{}:{}:{}: {reason}", shown.display(), line + 1, character + 1);
        json_rpc::Error { data: serde_json::to_value(location).ok(), ..failed(message) }
    }
}

impl ide::Project for Shaders<'_> {
    fn readers(&self, file: &str) -> Vec<usize> {
        let project = &self.snapshot.project;
        let mut readers = project.readers(&normalized(file));
        let mut unsaved = self.snapshot.buffers.keys().filter(|path| self.snapshot.is_unsaved(path)).peekable();
        if unsaved.peek().is_some() {
            readers.extend((0..self.open.len()).map(|index| project.shaders.len() + index));
            // The other permutations of an unsaved shader read what it now includes, too.
            let own = unsaved.flat_map(|path| {
                project.readers(path).into_iter().filter(move |&it| project.shaders[it].key.file == *path)
            });
            readers.extend(own);
        }
        readers
    }

    fn files(&self, shader: usize) -> Vec<String> {
        let project = &self.snapshot.project;
        let main = project.shaders.get(shader).into_iter();
        main.flat_map(|shader| project.graph.included(&shader.key.file)).map(|node| name_of(&node.path)).collect()
    }

    fn permutations(&self, shader: usize) -> Vec<Permutation> {
        let project = &self.snapshot.project;
        let Some(listed) = project.shaders.get(shader) else {
            let Context { main, options, .. } = self.open[shader - project.shaders.len()];
            return vec![Permutation { file: main.clone(), options: options.clone() }];
        };
        let all = listed.sample(PERMUTATIONS).into_iter().filter_map(|index| listed.permutation(project, index));
        let permutation = |(_, mut options): (_, hlspv::Options)| {
            // Nothing says that they are missing, and a name of an unknown type would have no meaning.
            options.enable_16bit_types |= options.profile.is_none();
            Permutation { file: name_of(&listed.key.file), options }
        };
        all.map(permutation).collect()
    }

    fn aliases(&self) -> Vec<Vec<String>> {
        let names = |paths: &Vec<PathBuf>| {
            let (open, closed): (Vec<_>, Vec<_>) = paths.iter().partition(|it| self.snapshot.buffers.contains_key(*it));
            open.into_iter().chain(closed).map(|path| name_of(path)).collect()
        };
        self.snapshot.project.graph.aliases.iter().map(names).collect()
    }

    fn goes_on(&self, done: usize, known: usize) -> bool {
        self.progress.iter().for_each(|progress| progress.report(done, known));
        !self.is_cancelled.load(Ordering::Relaxed)
    }
}

pub fn references(desk: &mut Desk, params: ReferenceParams) -> Answer<Option<Vec<Location>>> {
    let (view, offset) = desk.view_at(&params.text_document_position_params)?;
    let shaders = Shaders::new(desk, params.work_done_progress_params);
    let found = desk.analyzer.references(view.document(), offset, params.context.include_declaration, &shaders);
    Ok(found.ok().map(|places| places.iter().filter_map(|place| desk.snapshot.location(place)).collect()))
}

pub fn rename(desk: &mut Desk, params: RenameParams) -> Answer<Option<WorkspaceEdit>> {
    let (view, offset) = desk.view_at(&params.text_document_position_params)?;
    let (shaders, mut changes) = (Shaders::new(desk, params.work_done_progress_params), HashMap::<_, Vec<_>>::new());
    let places =
        desk.analyzer.rename(view.document(), offset, &params.new_name, &shaders).map_err(|it| shaders.refusal(it))?;
    for Location { uri, range } in places.iter().filter_map(|place| desk.snapshot.location(place)) {
        changes.entry(uri).or_default().push(TextEdit { range, new_text: params.new_name.clone() });
    }
    Ok(Some(WorkspaceEdit { changes: Some(changes), ..Default::default() }))
}

fn call_item(snapshot: &Snapshot, Callable { name, place, range }: Callable) -> Option<CallHierarchyItem> {
    let Location { uri, range: selection_range } = snapshot.location(&place)?;
    let range = snapshot.location(&ide::Place { range, ..place })?.range;
    Some(CallHierarchyItem {
        name,
        kind: SymbolKind::Function,
        tags: None,
        detail: None,
        uri,
        range,
        selection_range,
        data: None,
    })
}

fn position_of(item: CallHierarchyItem) -> TextDocumentPositionParams {
    TextDocumentPositionParams {
        text_document: TextDocumentIdentifier { uri: item.uri },
        position: item.selection_range.start,
    }
}

pub fn prepare_calls(desk: &mut Desk, params: CallHierarchyPrepareParams) -> Answer<Option<Vec<CallHierarchyItem>>> {
    let (view, offset) = desk.view_at(&params.text_document_position_params)?;
    Ok(desk
        .analyzer
        .callable(view.document(), offset)
        .and_then(|it| call_item(desk.snapshot, it))
        .map(|item| vec![item]))
}

pub fn incoming_calls(
    desk: &mut Desk,
    params: CallHierarchyIncomingCallsParams,
) -> Answer<Option<Vec<CallHierarchyIncomingCall>>> {
    let (view, offset) = desk.view_at(&position_of(params.item))?;
    let (shaders, snapshot) = (Shaders::new(desk, params.work_done_progress_params), desk.snapshot);
    let call = |ide::Call { function, ranges }| {
        let lines = snapshot.lines(&normalized(&function.place.file))?;
        let from_ranges = ranges.into_iter().map(|range| lines.range(range)).collect();
        Some(CallHierarchyIncomingCall { from: call_item(snapshot, function)?, from_ranges })
    };
    Ok(desk
        .analyzer
        .callers(view.document(), offset, &shaders)
        .ok()
        .map(|calls| calls.into_iter().filter_map(call).collect()))
}

pub fn outgoing_calls(
    desk: &mut Desk,
    params: CallHierarchyOutgoingCallsParams,
) -> Answer<Option<Vec<CallHierarchyOutgoingCall>>> {
    let (view, offset) = desk.view_at(&position_of(params.item))?;
    let call = |ide::Call { function, ranges }| {
        let from_ranges = ranges.into_iter().map(|range| view.lines.range(range)).collect();
        Some(CallHierarchyOutgoingCall { to: call_item(desk.snapshot, function)?, from_ranges })
    };
    Ok(Some(desk.analyzer.callees(view.document(), offset).into_iter().filter_map(call).collect()))
}

pub fn symbols(desk: &mut Desk, params: WorkspaceSymbolParams) -> Answer<Option<WorkspaceSymbolResponse>> {
    let (snapshot, mut unsaved) = (desk.snapshot, Symbols::default());
    for (path, buffer) in snapshot.buffers.iter().filter(|(path, _)| snapshot.is_unsaved(path)) {
        let mut own =
            desk.view(&buffer.uri).map(|view| desk.analyzer.symbols(view.document(), &mut Default::default()))?;
        own.retain(|symbol| normalized(&symbol.place.file) == *path);
        unsaved.by_file.entry(path.clone()).or_default();
        unsaved.add(own, snapshot);
    }
    let saved = desk.index.symbols(PATIENCE);
    let files = saved.by_file.iter().filter(|(path, _)| !unsaved.by_file.contains_key(*path)).chain(&unsaved.by_file);
    let query = params.query.to_lowercase();
    let entries = files.flat_map(|(path, entries)| entries.iter().map(move |entry| (path, entry)));
    let mut found: Vec<_> = entries.filter_map(|(path, entry)| Some((rank(&query, entry)?, path, entry))).collect();
    found.compact_sort_by_key(|&(rank, _, entry)| (rank, entry.name.len()));
    let symbol = |(_, path, Entry { range, name, container, kind }): (_, &PathBuf, &Entry)| {
        let container = Some(container.clone()).filter(|it| !it.is_empty());
        let base = BaseSymbolInformation::new(name.clone(), symbol_kind(*kind), None, container);
        SymbolInformation::new(None, Location { uri: snapshot.uri(path), range: *range }, base)
    };
    Ok(Some(found.into_iter().take(MOST_SYMBOLS).map(symbol).collect::<Vec<_>>().into()))
}

/// How well a symbol matches a query in lower case, which may be qualified. The best has 0.
fn rank(query: &str, entry: &Entry) -> Option<u8> {
    let (container, query) = query.rsplit_once("::").unwrap_or(("", query));
    let mut letters = entry.name.chars().flat_map(char::to_lowercase);
    query.chars().all(|wanted| letters.any(|letter| letter == wanted)).then_some(())?;
    entry.container.to_lowercase().ends_with(container).then_some(())?;
    let name = entry.name.to_lowercase();
    [name == query, name.starts_with(query), name.contains(query), true]
        .iter()
        .position(|&is| is)
        .map(|rank| rank as u8)
}
