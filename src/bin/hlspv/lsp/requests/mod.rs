//! Answers requests.

mod commands;
mod cursor;
mod document;
mod markup;
mod pages;
mod project;

pub use commands::{ActiveContext, ContextNotification, set_context};
pub use pages::Pages;

use super::client::Client;
use super::indexer::Index;
use super::position::Encoding;
use super::server::Server;
use super::snapshot::{Snapshot, View};
use super::transport::{Answer, cancelled, error, failed, respond};
use super::uri::path_of;
use gen_lsp_types::json_rpc::Id;
use gen_lsp_types::*;
use hlspv::ide::{Analyzer, ItemKind};
use serde::de::DeserializeOwned;
use serde_json::Value;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// A row for each [`ItemKind`], in its order: the protocol's token type, and its kinds for completion and for symbols.
const KINDS: [(&str, CompletionItemKind, SymbolKind); 9] = [
    ("namespace", CompletionItemKind::Module, SymbolKind::Namespace),
    ("type", CompletionItemKind::Struct, SymbolKind::Struct),
    ("parameter", CompletionItemKind::Variable, SymbolKind::Variable),
    ("variable", CompletionItemKind::Variable, SymbolKind::Variable),
    ("property", CompletionItemKind::Field, SymbolKind::Field),
    ("enumMember", CompletionItemKind::Constant, SymbolKind::Constant),
    ("function", CompletionItemKind::Function, SymbolKind::Function),
    ("macro", CompletionItemKind::Constant, SymbolKind::Constant),
    ("keyword", CompletionItemKind::Keyword, SymbolKind::Key),
];

fn symbol_kind(kind: ItemKind) -> SymbolKind {
    KINDS[kind as usize].2
}

/// Fields that the protocol requires and that simple clients leave out: the method, the object, the field and its default.
const OPTIONAL: [(&str, &str, &str, &str); 5] = [
    ("textDocument/didOpen", "/textDocument", "languageId", "\"hlsl\""),
    ("textDocument/didOpen", "/textDocument", "version", "0"),
    ("textDocument/didChange", "/textDocument", "version", "0"),
    ("textDocument/references", "", "context", r#"{"includeDeclaration": true}"#),
    (
        "textDocument/codeAction",
        "",
        "range",
        r#"{"start": {"line": 1, "character": 0}, "end": {"line": 1, "character": 0}}"#,
    ),
];

pub fn parse<T: DeserializeOwned>(method: &str, mut params: Value) -> Answer<T> {
    for (_, object, field, default) in OPTIONAL.into_iter().filter(|row| row.0 == method) {
        if let Some(object) = params.pointer_mut(object).and_then(Value::as_object_mut) {
            object.entry(field).or_insert_with(|| default.parse().unwrap_or_default());
        }
    }
    serde_json::from_value(params).map_err(|wrong| error(ErrorCodes::InvalidParams, wrong.to_string()))
}

/// What a request is answered from.
pub struct Desk<'a> {
    analyzer: &'a mut Analyzer,
    snapshot: &'a Snapshot,
    index: &'a Index,
    client: Client,
    is_cancelled: &'a AtomicBool,
}

impl<'a> Desk<'a> {
    fn view(&mut self, uri: &Uri) -> Answer<View<'a>> {
        let (path, snapshot) = (path_of(uri), self.snapshot);
        let context = snapshot.buffers.get(&path).and_then(|buffer| buffer.context.clone());
        let context = context.unwrap_or_else(|| super::context::choose(self.analyzer, snapshot, &path));
        snapshot.view(&path, context).ok_or_else(|| failed(format!("`{uri}` is neither open nor a file")))
    }

    fn view_at(&mut self, at: &TextDocumentPositionParams) -> Answer<(View<'a>, usize)> {
        let view = self.view(&at.text_document.uri)?;
        let offset = view.lines.offset(at.position);
        Ok((view, offset))
    }
}

/// A request on its way to its answer.
struct Pending<'a> {
    server: &'a mut Server,
    id: Id,
    method: &'a str,
    params: Value,
    is_cancelled: Arc<AtomicBool>,
}

type Handler<R> = fn(&mut Desk, <R as Request>::Params) -> Answer<<R as Request>::Result>;

impl Pending<'_> {
    /// Answers on this thread.
    fn now<R: Request>(self, handler: Handler<R>) {
        let params = parse(self.method, self.params);
        let (server, work) = Pending { params: Value::Null, ..self }.work(move |desk| handler(desk, params?));
        work(&mut server.analyzer);
    }

    /// Leaves the answer to the thread for long work.
    fn later<R: Request + 'static>(self, handler: Handler<R>) {
        let params = parse(self.method, self.params);
        Pending { params: Value::Null, ..self }.defer(move |desk| handler(desk, params?));
    }
}

impl<'a> Pending<'a> {
    fn defer<T: serde::Serialize + 'static>(self, handler: impl FnOnce(&mut Desk) -> Answer<T> + Send + 'static) {
        self.server.await_project();
        let (server, work) = self.work(handler);
        _ = server.worker.send(Box::new(work));
    }

    fn work<T: serde::Serialize, H: FnOnce(&mut Desk) -> Answer<T>>(
        self,
        handler: H,
    ) -> (&'a mut Server, impl FnOnce(&mut Analyzer) + use<T, H>) {
        let Pending { server, id, is_cancelled, .. } = self;
        let (snapshot, index, client) = (server.snapshot(), server.index.clone(), server.client);
        let work = move |analyzer: &mut Analyzer| {
            let mut desk = Desk { analyzer, snapshot: &snapshot, index: &index, client, is_cancelled: &is_cancelled };
            let goes_on = || (!is_cancelled.load(Ordering::Relaxed)).then_some(()).ok_or_else(cancelled);
            let answer = goes_on().and_then(|()| {
                let answer = catch_unwind(AssertUnwindSafe(|| handler(&mut desk)));
                answer.unwrap_or_else(|_| Err(error(ErrorCodes::InternalError, "hlspv failed on this request")))
            });
            respond(id, goes_on().and(answer));
        };
        (server, work)
    }
}

pub fn answer(server: &mut Server, id: Id, method: &str, params: Value, is_cancelled: Arc<AtomicBool>) {
    if let Some(uri) = params["textDocument"]["uri"].as_str() {
        let path = path_of(&uri.into());
        server.documents.note_use(&path);
        _ = catch_unwind(AssertUnwindSafe(|| server.settle(&path)));
    }
    let it = Pending { server, id, method, params, is_cancelled };
    match method {
        "textDocument/hover" => it.now::<HoverRequest>(cursor::hover),
        "textDocument/completion" => it.now::<CompletionRequest>(cursor::completion),
        "textDocument/signatureHelp" => it.now::<SignatureHelpRequest>(cursor::signature_help),
        "textDocument/definition" => it.now::<DefinitionRequest>(cursor::definition),
        "textDocument/documentHighlight" => it.now::<DocumentHighlightRequest>(cursor::highlights),
        "textDocument/prepareRename" => it.now::<PrepareRenameRequest>(cursor::prepare_rename),
        "textDocument/prepareCallHierarchy" => it.now::<CallHierarchyPrepareRequest>(project::prepare_calls),
        "textDocument/codeAction" => it.now::<CodeActionRequest>(commands::code_actions),
        "textDocument/codeLens" => it.now::<CodeLensRequest>(commands::code_lenses),
        "textDocument/documentSymbol" => it.now::<DocumentSymbolRequest>(document::symbols),
        "textDocument/semanticTokens/full" => it.now::<SemanticTokensRequest>(document::semantic_tokens),
        "textDocument/inlayHint" => it.now::<InlayHintRequest>(document::inlay_hints),
        "textDocument/foldingRange" => it.now::<FoldingRangeRequest>(document::folding_ranges),
        "textDocument/documentLink" => it.now::<DocumentLinkRequest>(document::links),
        "textDocument/references" => it.later::<ReferencesRequest>(project::references),
        "textDocument/rename" => it.later::<RenameRequest>(project::rename),
        "callHierarchy/incomingCalls" => it.later::<CallHierarchyIncomingCallsRequest>(project::incoming_calls),
        "callHierarchy/outgoingCalls" => it.later::<CallHierarchyOutgoingCallsRequest>(project::outgoing_calls),
        "workspace/symbol" => it.later::<WorkspaceSymbolRequest>(project::symbols),
        "workspace/executeCommand" => commands::execute(it),
        _ => respond::<()>(it.id, Err(error(ErrorCodes::MethodNotFound, format!("hlspv does not answer `{method}`")))),
    }
}

pub fn capabilities(client: Client) -> InitializeResult {
    let strings = |list: &[&str]| list.iter().map(|&it| it.to_owned()).collect::<Vec<_>>();
    let with_progress = WorkDoneProgressOptions { work_done_progress: Some(true) };
    let sync = TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(TextDocumentSyncKind::Incremental),
        save: Some(true.into()),
        ..Default::default()
    };
    let legend = SemanticTokensLegend { token_types: strings(&KINDS.map(|row| row.0)), token_modifiers: Vec::new() };
    let action_kinds = vec![CodeActionKind::QuickFix, CodeActionKind::Custom(commands::ACTION_KIND.into())];
    let folders = WorkspaceFoldersServerCapabilities { supported: Some(true), change_notifications: Some(true.into()) };
    let capabilities = ServerCapabilities {
        position_encoding: Encoding::ALL.into_iter().find(|it| it.0 == client.encoding).map(|it| it.1),
        text_document_sync: Some(sync.into()),
        hover_provider: Some(true.into()),
        completion_provider: Some(CompletionOptions {
            trigger_characters: Some(strings(&[".", ":", "[", "\"", "<", "/", "#"])),
            ..Default::default()
        }),
        signature_help_provider: Some(SignatureHelpOptions {
            trigger_characters: Some(strings(&["(", ","])),
            ..Default::default()
        }),
        definition_provider: Some(true.into()),
        references_provider: Some(ReferenceOptions { work_done_progress_options: with_progress }.into()),
        document_highlight_provider: Some(true.into()),
        rename_provider: Some(
            RenameOptions { prepare_provider: Some(true), work_done_progress_options: with_progress }.into(),
        ),
        call_hierarchy_provider: Some(true.into()),
        code_action_provider: Some(
            CodeActionOptions { code_action_kinds: Some(action_kinds), ..Default::default() }.into(),
        ),
        code_lens_provider: Some(CodeLensOptions::default()),
        document_symbol_provider: Some(true.into()),
        workspace_symbol_provider: Some(true.into()),
        semantic_tokens_provider: Some(
            SemanticTokensOptions { legend, full: Some(true.into()), ..Default::default() }.into(),
        ),
        inlay_hint_provider: Some(true.into()),
        folding_range_provider: Some(true.into()),
        document_link_provider: Some(DocumentLinkOptions::default()),
        execute_command_provider: Some(ExecuteCommandOptions {
            commands: strings(&commands::NAMES),
            ..Default::default()
        }),
        workspace: Some(WorkspaceOptions { workspace_folders: Some(folders), ..Default::default() }),
        ..Default::default()
    };
    let server_info = ServerInfo { name: "hlspv".into(), version: Some(env!("CARGO_PKG_VERSION").into()) };
    InitializeResult { capabilities, server_info: Some(server_info) }
}
