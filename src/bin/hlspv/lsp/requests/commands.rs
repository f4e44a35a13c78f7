//! The server's commands, and the code actions and the lens that lead to them.
//!
//! The first argument of each is a document's URI. Without it, a command is for the document that was last used.

use super::{Desk, Pending, pages, parse};
use crate::lsp::client::tell_user;
use crate::lsp::context::{self, Context, ContextKey};
use crate::lsp::diagnostics;
use crate::lsp::server::{Question, Server};
use crate::lsp::snapshot::Snapshot;
use crate::lsp::transport::{Answer, error, failed, request, respond};
use crate::lsp::uri::{path_of, uri_of};
use gen_lsp_types::*;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::path::Path;
use std::sync::Arc;

const CONTEXTS: &str = "hlspv.contexts";
const SET_CONTEXT: &str = "hlspv.setContext";
const PICK_CONTEXT: &str = "hlspv.pickContext";
const SHOW_SPIRV: &str = "hlspv.showSpirv";
const SHOW_GEN_COST: &str = "hlspv.showGenCost";
const EXPAND_MACRO: &str = "hlspv.expandMacro";
pub const NAMES: [&str; 6] = [CONTEXTS, SET_CONTEXT, PICK_CONTEXT, SHOW_SPIRV, SHOW_GEN_COST, EXPAND_MACRO];

pub const ACTION_KIND: &str = "source.hlspv";

/// How many contexts are listed, and how many of those become code actions.
const LISTED: usize = 1000;
const OFFERED: usize = 16;

/// `hlspv/context`, which says how a document is read whenever that changes.
pub enum ContextNotification {}

impl Notification for ContextNotification {
    type Params = ActiveContext;
    const METHOD: LspNotificationMethod<'static> = LspNotificationMethod::Custom("hlspv/context");
    const MESSAGE_DIRECTION: MessageDirection = MessageDirection::ServerToClient;
}

#[derive(Serialize, Deserialize)]
pub struct ActiveContext {
    pub uri: Uri,
    pub shader: Uri,
    pub label: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Offer {
    label: String,
    shader: Uri,
    is_active: bool,
    /// The second argument of [`SET_CONTEXT`].
    key: ContextKey,
}

/// The other permutations of the active shader, and then the other shaders that may read a file.
fn offers(snapshot: &Snapshot, path: &Path, active: &Arc<Context>, most: usize) -> Vec<Offer> {
    let project = &snapshot.project;
    let own = project.shader(&active.key.shader).into_iter().flat_map(|shader| {
        shader.alternatives(active.key.permutation).into_iter().filter_map(|index| Context::new(project, shader, index))
    });
    let others = context::candidates(snapshot, path).filter(|it| it.key.shader != active.key.shader);
    let mut offers = Vec::<Offer>::new();
    for context in [active.clone()].into_iter().chain(own).chain(others) {
        if offers.len() == most {
            break;
        } else if offers.iter().all(|offer| offer.key != context.key) {
            // Files in different folders may have one name.
            let twins = offers.iter().filter(|offer| offer.label.split(" #").next() == Some(&context.label)).count();
            let label = if twins == 0 { context.label.clone() } else { format!("{} #{}", context.label, twins + 1) };
            let shader = uri_of(&context.key.shader.file);
            offers.push(Offer { label, shader, is_active: context.key == active.key, key: context.key.clone() });
        }
    }
    offers
}

fn command(title: String, name: &str, uri: &Uri, argument: Option<impl Serialize>) -> Command {
    let arguments = [uri.0.clone().into()].into_iter().chain(argument.and_then(|it| serde_json::to_value(it).ok()));
    Command { title, tooltip: None, command: name.into(), arguments: Some(arguments.collect()) }
}

pub fn code_lenses(desk: &mut Desk, params: CodeLensParams) -> Answer<Option<Vec<CodeLens>>> {
    let uri = &params.text_document.uri;
    let title = format!("Read as {}", desk.view(uri)?.context.label);
    Ok(Some(vec![CodeLens { command: Some(command(title, PICK_CONTEXT, uri, None::<()>)), ..Default::default() }]))
}

/// Quick fixes. Where there is none, the commands are offered on the first line and on conditionals.
pub fn code_actions(desk: &mut Desk, params: CodeActionParams) -> Answer<Option<Vec<CodeActionResponse>>> {
    let (uri, CodeActionContext { diagnostics, only, .. }) = (&params.text_document.uri, params.context);
    let is_asked = |kind: &str| only.iter().flatten().any(|asked| format!("{kind}.").starts_with(&format!("{asked}.")));
    let is_left_out =
        diagnostics.iter().any(|it| it.tags.iter().flatten().any(|tag| *tag == DiagnosticTag::Unnecessary));
    let fixes = diagnostics.into_iter().filter_map(|diagnostic| diagnostics::quick_fix(uri, diagnostic));
    let wants_fixes = desk.client.takes_actions && (only.is_none() || is_asked("quickfix"));
    let mut actions: Vec<_> = fixes.filter(|_| wants_fixes).collect();
    let view = desk.view(uri)?;
    let line = view.lines.line(params.range.start.line).1.trim_start();
    let is_about_context =
        params.range.start.line == 0 || is_left_out || line.starts_with("#if") || line.starts_with("#el");
    if is_asked(ACTION_KIND) || only.is_none() && actions.is_empty() && is_about_context {
        let offers =
            offers(desk.snapshot, &path_of(uri), &view.context, OFFERED + 1).into_iter().filter(|it| !it.is_active);
        let switches = offers.map(|it| command(format!("Read as {}", it.label), SET_CONTEXT, uri, Some(it.key)));
        let shows = [("SPIR-V", SHOW_SPIRV), ("Gen cost", SHOW_GEN_COST)]
            .map(|(what, name)| command(format!("Show the {what} of {}", view.context.label), name, uri, None::<()>));
        actions.extend(shows.into_iter().chain(switches).map(|command| CodeAction {
            title: command.title.clone(),
            kind: Some(CodeActionKind::Custom(ACTION_KIND.into())),
            command: Some(command),
            ..Default::default()
        }));
    }
    let form = |action: CodeAction| match desk.client.takes_actions {
        true => Some(action.into()),
        false => action.command.map(Into::into),
    };
    Ok(Some(actions.into_iter().filter_map(form).collect()))
}

pub fn execute(pending: Pending) {
    let (name, uri, argument) = match read_arguments(pending.server, pending.params.clone()) {
        Ok(all) => all,
        Err(error) => return respond::<()>(pending.id, Err(error)),
    };
    let (path, pages) = (path_of(&uri), pending.server.pages.clone());
    pending.server.settle(&path);
    match name {
        SET_CONTEXT => {
            respond(pending.id, parse(name, argument).and_then(|key| set_context(pending.server, &path, key)))
        }
        PICK_CONTEXT => respond(pending.id, pick_context(pending.server, &path)),
        CONTEXTS => pending.defer(move |desk| Ok(offers(desk.snapshot, &path, &desk.view(&uri)?.context, LISTED))),
        SHOW_SPIRV => pending.defer(move |desk| pages.show(desk.client, pages::spirv(&desk.view(&uri)?)?)),
        SHOW_GEN_COST => pending.defer(move |desk| pages.show(desk.client, pages::gen_cost(&desk.view(&uri)?)?)),
        _ => pending.defer(move |desk| {
            let view = desk.view(&uri)?;
            let hover = desk.analyzer.hover(view.document(), view.lines.offset(parse(name, argument)?));
            let text = hover.and_then(|hover| hover.expansion).ok_or_else(|| failed("no macro is used here"))?;
            pages.show(desk.client, pages::Page::new("expansion.txt", text))
        }),
    }
}

fn read_arguments(server: &Server, params: Value) -> Answer<(&'static str, Uri, Value)> {
    let invalid = |message| error(ErrorCodes::InvalidParams, message);
    let ExecuteCommandParams { command, arguments, .. } = parse("", params)?;
    let name = NAMES
        .into_iter()
        .find(|name| *name == command)
        .ok_or_else(|| invalid(format!("there is no command `{command}`")))?;
    let mut arguments = arguments.into_iter().flatten();
    let uri = match arguments.next() {
        Some(uri) => parse(name, uri)?,
        None => server.documents.latest().ok_or_else(|| invalid("no document is open".into()))?.buffer.uri.clone(),
    };
    Ok((name, uri, arguments.next().unwrap_or_default()))
}

/// Without a key, the choice is the server's again.
pub fn set_context(server: &mut Server, path: &Path, key: Option<ContextKey>) -> Answer<()> {
    let snapshot = server.snapshot();
    server.documents.all.get(path).ok_or_else(|| failed("the document is not open"))?;
    let mut context = match &key {
        Some(key) => {
            Context::find(&server.project, key).ok_or_else(|| failed("the project has no such permutation"))?
        }
        None => context::choose(&mut server.analyzer, &snapshot, path),
    };
    if !context::check(&mut server.analyzer, &snapshot, path, &mut context, hlspv::ide::Depth::Document).is_read {
        return Err(failed(format!("{} does not read this file", context.label)));
    }
    // Such a client goes on showing the old context until the next edit.
    if !server.client.shows_context && !server.client.refreshes_hints {
        tell_user(MessageType::Info, format!("the file is now read as {}", context.label));
    }
    server.set_context(path, context, key.is_some());
    server.documents.invalidate(|other, _| other == path);
    Ok(())
}

fn pick_context(server: &mut Server, path: &Path) -> Answer<()> {
    let active = server.documents.all.get(path).and_then(|open| open.buffer.context.clone());
    let active = active.ok_or_else(|| failed("the document is not open"))?;
    let offers = offers(&server.snapshot(), path, &active, LISTED);
    let actions = offers.iter().map(|it| MessageActionItem { title: it.label.clone(), ..Default::default() }).collect();
    let question = ShowMessageRequestParams {
        kind: MessageType::Info,
        message: "Read this file as:".into(),
        actions: Some(actions),
    };
    let offered = offers.into_iter().map(|offer| (offer.label, offer.key)).collect();
    server.questions.insert(request::<ShowMessageRequest>(question), Question::Context(path.into(), offered));
    Ok(())
}
