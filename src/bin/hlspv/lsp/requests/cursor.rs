//! Requests about one position.

use super::markup::{Markup, documentation};
use super::{Desk, KINDS};
use crate::lsp::snapshot::View;
use crate::lsp::transport::{Answer, failed};
use gen_lsp_types::*;
use hlspv::ide;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

pub fn hover(desk: &mut Desk, params: HoverParams) -> Answer<Option<Hover>> {
    let (view, offset) = desk.view_at(&params.text_document_position_params)?;
    Ok(desk.analyzer.hover(view.document(), offset).map(|hover| {
        let mut markup = Markup::new(desk.client);
        markup.code(&hover.code);
        hover.facts.iter().for_each(|fact| markup.prose(&format!("`{fact}`")));
        markup.prose(&hover.documentation);
        if let Some(expansion) = &hover.expansion {
            markup.prose(if expansion.is_empty() { "It expands to nothing." } else { "It expands to:" });
            (!expansion.is_empty()).then(|| markup.code(expansion));
        }
        Hover { contents: markup.finish().into(), range: Some(view.lines.range(hover.range)) }
    }))
}

pub fn completion(desk: &mut Desk, params: CompletionParams) -> Answer<Option<CompletionResponse>> {
    let (view, offset) = desk.view_at(&params.text_document_position_params)?;
    let before = &view.lines.text[..offset];
    // These are typed far more often as operators, or to open a comment.
    let is_idle = params.context.is_some_and(|it| it.trigger_character.is_some()) && before.ends_with(['<', '/', '"']);
    let list = match ide::include_prefix(&view.lines.text, offset) {
        Some(prefix) => CompletionList { items: include_paths(&view, &prefix), ..Default::default() },
        None if is_idle => CompletionList::default(),
        None => {
            let found = desk.analyzer.complete(view.document(), offset);
            let item = |(rank, it): (usize, ide::Completion)| CompletionItem {
                label: it.name,
                kind: Some(KINDS[it.kind as usize].1),
                detail: Some(it.detail).filter(|detail| !detail.is_empty()),
                documentation: documentation(desk.client, &it.documentation),
                sort_text: Some(format!("{rank:04}")),
                ..Default::default()
            };
            let items = found.items.into_iter().enumerate().map(item).collect();
            CompletionList { is_incomplete: found.is_partial, items, ..Default::default() }
        }
    };
    Ok(Some(list.into()))
}

fn include_paths(view: &View, prefix: &ide::IncludePrefix) -> Vec<CompletionItem> {
    let own = Path::new(view.document().name).parent().map(PathBuf::from);
    let folders = own.into_iter().chain(view.context.options.include_paths.iter().map(PathBuf::from));
    let entries = folders.flat_map(|folder| folder.join(prefix.folder).read_dir().into_iter().flatten().flatten());
    let on_disk = entries.map(|entry| (entry.file_name().to_string_lossy().into_owned(), entry.path().is_dir()));
    let names: BTreeSet<_> = on_disk.chain(prefix.built_in.iter().map(|it| (it.name.into(), it.is_folder))).collect();
    let item = |(label, is_folder)| {
        let kind = if is_folder { CompletionItemKind::Folder } else { CompletionItemKind::File };
        CompletionItem { label, kind: Some(kind), ..Default::default() }
    };
    names.into_iter().filter(|(name, _)| !name.starts_with('.')).map(item).collect()
}

pub fn signature_help(desk: &mut Desk, params: SignatureHelpParams) -> Answer<Option<SignatureHelp>> {
    let (view, offset) = desk.view_at(&params.text_document_position_params)?;
    let Some(ide::Signatures { forms, argument, .. }) = desk.analyzer.signatures(view.document(), offset) else {
        return Ok(None);
    };
    let active = forms.iter().position(|form| form.parameters.len() > argument).unwrap_or(0);
    let signature = |form: ide::Form| {
        let column = |at: usize| desk.client.encoding.width(&form.text[..at]);
        let label = |range: &std::ops::Range<usize>| match desk.client.takes_offsets {
            true => (column(range.start), column(range.end)).into(),
            false => form.text[range.clone()].to_owned().into(),
        };
        let parameters =
            form.parameters.iter().map(|range| ParameterInformation { label: label(range), documentation: None });
        let (parameters, documentation) = (Some(parameters.collect()), documentation(desk.client, &form.documentation));
        SignatureInformation { label: form.text, documentation, parameters, active_parameter: None }
    };
    let signatures = forms.into_iter().map(signature).collect();
    Ok(Some(SignatureHelp {
        signatures,
        active_signature: Some(active as u32),
        active_parameter: Some((argument as u32).into()),
    }))
}

pub fn definition(desk: &mut Desk, params: DefinitionParams) -> Answer<Option<DefinitionResponse>> {
    let (view, offset) = desk.view_at(&params.text_document_position_params)?;
    let found = desk.analyzer.definition(view.document(), offset).and_then(|place| desk.snapshot.location(&place));
    Ok(found.map(|location| Definition::Location(location).into()))
}

pub fn highlights(desk: &mut Desk, params: DocumentHighlightParams) -> Answer<Option<Vec<DocumentHighlight>>> {
    let (view, offset) = desk.view_at(&params.text_document_position_params)?;
    let highlight = |ide::Occurrence { range, is_written }| {
        let kind = if is_written { DocumentHighlightKind::Write } else { DocumentHighlightKind::Read };
        DocumentHighlight { range: view.lines.range(range), kind: Some(kind) }
    };
    Ok(Some(desk.analyzer.occurrences(view.document(), offset).into_iter().map(highlight).collect()))
}

pub fn prepare_rename(desk: &mut Desk, params: PrepareRenameParams) -> Answer<Option<PrepareRenameResult>> {
    let (view, offset) = desk.view_at(&params.text_document_position_params)?;
    let word = ide::word_at(&view.lines.text, offset);
    let name = &view.lines.text[word.clone()];
    if !ide::is_identifier(name) {
        return Ok(None);
    }
    let (analyzer, document) = (&mut *desk.analyzer, view.document());
    if analyzer.definition(document, offset).is_none() && analyzer.hover(document, offset).is_some() {
        return Err(failed(format!("no source declares `{name}`")));
    }
    Ok(Some(view.lines.range(word).into()))
}
