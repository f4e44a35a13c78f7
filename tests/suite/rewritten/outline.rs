//! Enough of the structure of preprocessed HLSL to rewrite it: tokens, brackets and function definitions.

use std::ops::Range;

pub struct Outline<'a> {
    text: &'a str,
    /// Where each token is. Comments and directives are not tokens.
    spans: Vec<Range<usize>>,
    /// For each bracket, the token that pairs with it.
    partners: Vec<usize>,
    /// All but the `constexpr` ones, which a rewrite would keep from being evaluated.
    pub functions: Vec<Definition>,
}

/// The positions of a function's tokens.
#[derive(Clone, Copy)]
pub struct Definition {
    pub first: usize,
    /// The first after its attributes.
    pub result: usize,
    /// The token before its parameters.
    pub name: usize,
    /// Its opening brace.
    pub body: usize,
}

pub struct Edit {
    pub tokens: Range<usize>,
    pub replacement: String,
}

impl Edit {
    pub fn before(token: usize, text: impl Into<String>) -> Self {
        Edit { tokens: token..token, replacement: text.into() }
    }
}

fn spans(text: &str) -> Vec<Range<usize>> {
    let (mut spans, mut at) = (Vec::new(), 0);
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
        let is_line = first == '#' || rest.starts_with("//");
        let length = match first {
            _ if is_line => rest.find('\n'),
            '"' | '\'' => {
                let mut is_escaped = false;
                let ends = |letter| {
                    let ends = letter == first && !is_escaped;
                    is_escaped = letter == '\\' && !is_escaped;
                    ends
                };
                rest[1..].find(ends).map(|end| end + 2)
            }
            _ if is_word(first) => rest.find(|letter| !is_word(letter)),
            _ => Some(first.len_utf8()),
        };
        let end = length.map_or(text.len(), |length| at + length);
        spans.extend((!is_line && !first.is_whitespace()).then_some(at..end));
        at = end;
    }
    spans
}

impl<'a> Outline<'a> {
    pub fn new(text: &'a str) -> Self {
        let spans = spans(text);
        let mut outline = Outline { text, partners: vec![0; spans.len()], spans, functions: Vec::new() };
        let mut open = Vec::new();
        for at in 0..outline.spans.len() {
            match outline.token(at) {
                "(" | "[" | "{" => open.push(at),
                ")" | "]" | "}" => {
                    let first = open.pop().expect("brackets come in pairs");
                    (outline.partners[first], outline.partners[at]) = (at, first);
                }
                _ => {}
            }
        }
        let mut at = 0;
        while at < outline.spans.len() {
            let definition = outline.definition_with_body(at);
            at = definition.map_or(at, |_| outline.partner(at)) + 1;
            let is_constexpr = |own: &Definition| (own.result..own.name).any(|at| outline.token(at) == "constexpr");
            outline.functions.extend(definition.filter(|own| !is_constexpr(own)));
        }
        outline
    }

    fn definition_with_body(&self, body: usize) -> Option<Definition> {
        let mut last = body.checked_sub(1).filter(|_| self.token(body) == "{")?;
        while self.token(last) == "const" || self.token(last.checked_sub(1)?) == ":" {
            last -= if self.token(last) == "const" { 1 } else { 2 };
        }
        let name = self.partner(last).checked_sub(1).filter(|_| self.token(last) == ")")?;
        let first = (0..name).rfind(|&at| matches!(self.token(at), ";" | "{" | "}")).map_or(0, |at| at + 1);
        (self.token(name) != "register").then(|| Definition { first, result: self.after_attributes(first), name, body })
    }

    pub fn after_attributes(&self, at: usize) -> usize {
        if self.token(at) == "[" { self.after_attributes(self.partner(at) + 1) } else { at }
    }

    /// Empty past the end.
    pub fn token(&self, at: usize) -> &'a str {
        self.spans.get(at).map_or("", |span| &self.text[span.clone()])
    }

    pub fn partner(&self, bracket: usize) -> usize {
        self.partners[bracket]
    }

    pub fn text(&self, tokens: Range<usize>) -> &'a str {
        if tokens.is_empty() { "" } else { &self.text[self.spans[tokens.start].start..self.spans[tokens.end - 1].end] }
    }

    /// The tokens of each parameter, without its attributes.
    pub fn parameters(&self, function: Definition) -> Vec<Range<usize>> {
        let (mut parameters, mut depth) = (Vec::new(), 0);
        let (mut first, close) = (function.name + 2, self.partner(function.name + 1));
        for at in function.name + 2..=close {
            match self.token(at) {
                token if at == close || token == "," && depth == 0 => {
                    parameters.push(self.after_attributes(first)..at);
                    first = at + 1;
                }
                "<" | "(" | "[" => depth += 1,
                ">" | ")" | "]" => depth -= 1,
                _ => {}
            }
        }
        parameters.retain(|tokens| !matches!(self.text(tokens.clone()), "" | "void"));
        parameters
    }

    /// The tokens in a block before which a statement may be put.
    pub fn statement_starts(&self, open: usize) -> Vec<usize> {
        let (mut starts, mut at) = (Vec::new(), open);
        while at < self.partner(open) {
            let next = self.token(at + 1);
            match self.token(at) {
                "{" if at > open => {
                    if matches!(self.token(at - 1), ")" | "else" | "do" | ";" | "{" | "}" | ":") {
                        starts.extend(self.statement_starts(at));
                    }
                    at = self.partner(at);
                }
                "(" => at = self.partner(at),
                "{" | ";" if !matches!(next, "else" | "while" | "case" | "default") => starts.push(at + 1),
                _ => {}
            }
            at += 1;
        }
        starts
    }

    /// The text after edits that do not overlap.
    pub fn edited(&self, mut edits: Vec<Edit>) -> String {
        edits.sort_by_key(|edit| edit.tokens.start);
        let (mut text, mut copied) = (String::new(), 0);
        for Edit { tokens, replacement } in edits {
            let start = self.spans.get(tokens.start).map_or(self.text.len(), |span| span.start);
            text.extend([&self.text[copied..start], &replacement]);
            copied = start + self.text(tokens).len();
        }
        text + &self.text[copied..]
    }
}
