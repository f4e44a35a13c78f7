//! Notifications, and the client's answers.

use super::client::{apply_settings, tell_user};
use super::requests::{parse, set_context};
use super::server::{Question, Server};
use super::transport::{Answer, notify, request};
use super::uri::path_of;
use super::{checker, indexer, progress, project};
use gen_lsp_types::json_rpc::Id;
use gen_lsp_types::*;
use serde_json::Value;

impl Server {
    /// A notification has no answer, so a malformed one goes to the client's log.
    pub fn notice(&mut self, method: &str, params: Value) {
        if let Err(error) = self.obey(method, params) {
            let message = format!("`{method}` is ignored: {}", error.message);
            notify::<LogMessageNotification>(LogMessageParams { kind: MessageType::Error, message });
        }
    }

    fn obey(&mut self, method: &str, params: Value) -> Answer<()> {
        match method {
            "initialized" => self.greet(),
            "textDocument/didOpen" => {
                let DidOpenTextDocumentParams { text_document } = parse(method, params)?;
                self.documents.open(&path_of(&text_document.uri), text_document, self.client.encoding);
            }
            "textDocument/didChange" => self.change(parse(method, params)?),
            "textDocument/didSave" => {
                let path = path_of(&parse::<DidSaveTextDocumentParams>(method, params)?.text_document.uri);
                self.reload_after_save(path);
            }
            "textDocument/didClose" => {
                let uri = parse::<DidCloseTextDocumentParams>(method, params)?.text_document.uri;
                let path = path_of(&uri);
                let was_unsaved = self.snapshot().is_unsaved(&path);
                self.documents.all.remove(&path);
                self.documents.touch(&path);
                self.board.close(&path);
                if was_unsaved {
                    let graph = &self.project.graph;
                    self.documents.reconsider(|other| graph.includers(other).contains(&&*path));
                    self.survey(path.clone());
                }
                self.board.publish(&path, uri, None);
            }
            "workspace/didChangeWatchedFiles" => self.reload(),
            "workspace/didChangeConfiguration" => match &params["settings"] {
                Value::Null => self.ask_for_settings(),
                // Some clients only say that there is news.
                Value::Object(all) if all.is_empty() && self.client.gives_settings => self.ask_for_settings(),
                settings => self.change_settings(settings),
            },
            "workspace/didChangeWorkspaceFolders" => {
                let WorkspaceFoldersChangeEvent { added, removed } =
                    parse::<DidChangeWorkspaceFoldersParams>(method, params)?.event;
                self.plan.roots.retain(|root| removed.iter().all(|folder| path_of(&folder.uri) != *root));
                self.plan
                    .roots
                    .extend(added.iter().map(|folder| path_of(&folder.uri)).filter(|root| root.is_absolute()));
                self.reload();
            }
            "window/workDoneProgress/cancel" => match params["token"].as_str().unwrap_or_default() {
                token if token.starts_with(indexer::TOKEN) => _ = self.indexer.send(indexer::Order::Cancel),
                token if token.starts_with(checker::TOKEN) => _ = self.checker.send(checker::Order::Cancel),
                _ => {}
            },
            _ => {}
        }
        Ok(())
    }

    fn greet(&mut self) {
        self.ask_for_settings();
        if self.client.watches_files {
            let watchers = vec![FileSystemWatcher { glob_pattern: project::watched_files().into(), kind: None }];
            let register_options = serde_json::to_value(DidChangeWatchedFilesRegistrationOptions { watchers }).ok();
            let method = DidChangeWatchedFilesNotification::METHOD.to_string();
            let registrations = vec![Registration { id: "files".into(), method, register_options }];
            request::<RegistrationRequest>(RegistrationParams { registrations });
        }
    }

    fn change(&mut self, DidChangeTextDocumentParams { text_document, content_changes }: DidChangeTextDocumentParams) {
        let path = path_of(&text_document.text_document_identifier.uri);
        for change in content_changes {
            let edited = self.documents.edit(&path, change, self.client.encoding);
            edited.into_iter().for_each(|(range, new_lines)| self.board.shift(&path, range, new_lines));
        }
        self.documents.all.get_mut(&path).into_iter().for_each(|open| open.version = text_document.version);
        self.documents.touch(&path);
        // The editor may have read the file anew, and then no save follows.
        if self.board.failing().next().is_some() && !self.snapshot().is_unsaved(&path) {
            self.survey(path);
        }
    }

    fn ask_for_settings(&mut self) {
        if self.client.gives_settings {
            let items = vec![ConfigurationItem { scope_uri: None, section: Some("hlspv".into()) }];
            self.questions.insert(request::<ConfigurationRequest>(ConfigurationParams { items }), Question::Settings);
        }
    }

    fn change_settings(&mut self, settings: &Value) {
        let old = self.plan.clone();
        apply_settings(settings, &self.initial_plan, &mut self.plan);
        if self.plan != old {
            self.reload();
            self.await_project();
        }
    }

    pub fn hear(&mut self, id: &Id, result: Option<Value>) {
        let (question, Some(result)) = (self.questions.remove(id), result) else { return };
        match question {
            Some(Question::Settings) => self.change_settings(&result[0]),
            Some(Question::Context(path, offered)) => {
                let picked = offered.into_iter().find(|(label, _)| result["title"] == *label);
                if let Some(Err(error)) = picked.map(|(_, key)| set_context(self, &path, Some(key))) {
                    tell_user(MessageType::Error, error.message);
                }
            }
            None => progress::grant(id),
        }
    }
}
