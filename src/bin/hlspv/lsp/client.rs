//! What the client can do, and what its user has set.

use super::position::Encoding;
use super::project::{Plan, anchored};
use super::transport::notify;
use gen_lsp_types::{MessageType, PositionEncodingKind, ShowMessageNotification, ShowMessageParams};
use hlspv::Options;
use serde::Deserialize;
use serde_json::Value;
use std::path::PathBuf;

#[derive(Clone, Copy, Default)]
pub struct Client {
    pub encoding: Encoding,
    pub shows_progress: bool,
    pub shows_documents: bool,
    pub shows_markdown: bool,
    /// Whether it wants `hlspv/context`.
    pub shows_context: bool,
    pub nests_symbols: bool,
    /// Whether the label of a parameter may be offsets, and a code action more than a command.
    pub takes_offsets: bool,
    pub takes_actions: bool,
    pub gives_settings: bool,
    pub watches_files: bool,
    pub refreshes_hints: bool,
    pub refreshes_lenses: bool,
    pub refreshes_tokens: bool,
}

impl Client {
    /// Each capability is read by itself, so that one in an odd form does not cost the others.
    pub fn new(params: &Value) -> Self {
        let capabilities = &params["capabilities"];
        let has = |path| capabilities.pointer(path) == Some(&Value::Bool(true));
        let list = |path| capabilities.pointer(path).and_then(Value::as_array);
        let known = |offered: &Value| {
            let kind = PositionEncodingKind::deserialize(offered).ok()?;
            Encoding::ALL.into_iter().find(|(_, own)| *own == kind).map(|(encoding, _)| encoding)
        };
        Client {
            encoding: list("/general/positionEncodings").into_iter().flatten().find_map(known).unwrap_or_default(),
            shows_progress: has("/window/workDoneProgress"),
            // Helix does, without saying so.
            shows_documents: has("/window/showDocument/support") || params["clientInfo"]["name"] == "helix",
            shows_markdown: list("/textDocument/hover/contentFormat")
                .is_none_or(|all| all.contains(&"markdown".into())),
            shows_context: has("/experimental/hlspvContext"),
            nests_symbols: has("/textDocument/documentSymbol/hierarchicalDocumentSymbolSupport"),
            takes_offsets: has(
                "/textDocument/signatureHelp/signatureInformation/parameterInformation/labelOffsetSupport",
            ),
            takes_actions: capabilities["textDocument"]["codeAction"]["codeActionLiteralSupport"].is_object(),
            gives_settings: has("/workspace/configuration"),
            watches_files: has("/workspace/didChangeWatchedFiles/dynamicRegistration"),
            refreshes_hints: has("/workspace/inlayHint/refreshSupport"),
            refreshes_lenses: has("/workspace/codeLens/refreshSupport"),
            refreshes_tokens: has("/workspace/semanticTokens/refreshSupport"),
        }
    }
}

pub fn tell_user(kind: MessageType, message: String) {
    notify::<ShowMessageNotification>(ShowMessageParams { kind, message: format!("hlspv: {message}") });
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Settings {
    flags: Option<Vec<String>>,
    compile_commands: Option<PathBuf>,
}

/// Puts the settings that are given in a plan, by themselves or under `hlspv`. The others become as in the `initial` one.
/// The user is told of wrong ones.
pub fn apply_settings(given: &Value, initial: &Plan, plan: &mut Plan) {
    let root = plan.roots.first().cloned().unwrap_or_default();
    let own = given.get("hlspv").unwrap_or(given);
    let mut apply = || -> Result<(), crate::Failure> {
        let Settings { flags, compile_commands } =
            if own.is_object() { Settings::deserialize(own)? } else { Settings::default() };
        plan.commands = match compile_commands {
            Some(path) => (!path.as_os_str().is_empty()).then(|| super::uri::normalized(root.join(path))),
            None => initial.commands.clone(),
        };
        plan.options = match flags {
            Some(flags) => anchored(Options::from_args(flags)?, &root),
            None => initial.options.clone(),
        };
        Ok(())
    };
    if let Err(failure) = apply() {
        tell_user(MessageType::Error, format!("a setting is wrong: {failure}"));
    }
}
