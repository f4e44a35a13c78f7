//! Requests about a whole document.

use super::{Desk, symbol_kind};
use crate::lsp::position::Lines;
use crate::lsp::transport::Answer;
use crate::lsp::uri::normalized;
use gen_lsp_types::*;
use hlspv::ide::{self, FoldKind, HintKind};

pub fn symbols(desk: &mut Desk, params: DocumentSymbolParams) -> Answer<Option<DocumentSymbolResponse>> {
    let view = desk.view(&params.text_document.uri)?;
    let declarations = desk.analyzer.declarations(view.document());
    Ok(Some(match desk.client.nests_symbols {
        true => nested(&view.lines, declarations).into(),
        false => flat(&params.text_document.uri, &view.lines, None, declarations).into(),
    }))
}

fn flat(uri: &Uri, lines: &Lines, container: Option<&str>, all: Vec<ide::Declaration>) -> Vec<SymbolInformation> {
    let symbols = |it: ide::Declaration| {
        let members = flat(uri, lines, Some(&it.name), it.members);
        let base = BaseSymbolInformation::new(it.name, symbol_kind(it.kind), None, container.map(String::from));
        let location = Location { uri: uri.clone(), range: lines.range(it.range) };
        [SymbolInformation::new(None, location, base)].into_iter().chain(members)
    };
    all.into_iter().flat_map(symbols).collect()
}

fn nested(lines: &Lines, declarations: Vec<ide::Declaration>) -> Vec<DocumentSymbol> {
    let symbol = |it: ide::Declaration| {
        let (range, selection, members) =
            (lines.range(it.range), lines.range(it.name_range), nested(lines, it.members));
        DocumentSymbol::new(it.name, None, symbol_kind(it.kind), None, None, range, selection, Some(members))
    };
    declarations.into_iter().map(symbol).collect()
}

pub fn semantic_tokens(desk: &mut Desk, params: SemanticTokensParams) -> Answer<Option<SemanticTokens>> {
    let (view, mut last) = (desk.view(&params.text_document.uri)?, Position::default());
    let token = |ide::Highlight { range, kind }| {
        let Range { start, end } = view.lines.range(range);
        let before = std::mem::replace(&mut last, start);
        SemanticToken {
            delta_line: start.line - before.line,
            delta_start: start.character - if start.line == before.line { before.character } else { 0 },
            length: end.character.saturating_sub(start.character),
            token_type: kind as u32,
            token_modifiers_bitset: 0,
        }
    };
    let data = desk.analyzer.highlights(view.document()).into_iter().map(token).collect();
    Ok(Some(SemanticTokens { result_id: None, data }))
}

pub fn inlay_hints(desk: &mut Desk, params: InlayHintParams) -> Answer<Option<Vec<InlayHint>>> {
    let view = desk.view(&params.text_document.uri)?;
    let range = view.lines.offset(params.range.start)..view.lines.offset(params.range.end);
    let hint = |offset, label: String, is_parameter: bool| {
        let (position, kind) = (view.lines.position(offset), is_parameter.then_some(InlayHintKind::Parameter));
        InlayHint::new(position, label.into(), kind, None, None, Some(!is_parameter), Some(is_parameter), None)
    };
    // Not every editor has a place of its own for the context.
    let is_plain = view.context.label == view.document().name.rsplit('/').next().unwrap_or_default();
    let context = (range.start == 0 && !is_plain && !desk.client.shows_context)
        .then(|| hint(view.lines.line(0).1.len(), format!("read as {}", view.context.label), false));
    let found = desk.analyzer.hints(view.document(), range).into_iter();
    Ok(Some(found.map(|it| hint(it.offset, it.label, it.kind == HintKind::Parameter)).chain(context).collect()))
}

pub fn folding_ranges(desk: &mut Desk, params: FoldingRangeParams) -> Answer<Option<Vec<FoldingRange>>> {
    let lines = desk.view(&params.text_document.uri)?.lines;
    let fold = |ide::Fold { range, kind }| {
        let Range { start, end } = lines.range(range);
        let kind = match kind {
            FoldKind::Block => None,
            FoldKind::Comment => Some(FoldingRangeKind::Comment),
            FoldKind::Includes => Some(FoldingRangeKind::Imports),
            FoldKind::Region => Some(FoldingRangeKind::Region),
        };
        FoldingRange { start_line: start.line, end_line: end.line, kind, ..Default::default() }
    };
    Ok(Some(ide::folds(&lines.text).into_iter().map(fold).collect()))
}

pub fn links(desk: &mut Desk, params: DocumentLinkParams) -> Answer<Option<Vec<DocumentLink>>> {
    let view = desk.view(&params.text_document.uri)?;
    let link = |ide::Link { range, file }| DocumentLink {
        range: view.lines.range(range),
        target: Some(desk.snapshot.uri(&normalized(file))),
        ..Default::default()
    };
    Ok(Some(desk.analyzer.links(view.document()).into_iter().map(link).collect()))
}
