//! Text for people, as Markdown if the client shows that. Whatever comes from a source stays text.

use crate::lsp::client::Client;
use gen_lsp_types::{Documentation, MarkupContent, MarkupKind};

pub struct Markup {
    is_markdown: bool,
    blocks: Vec<String>,
}

impl Markup {
    pub fn new(client: Client) -> Self {
        Markup { is_markdown: client.shows_markdown, blocks: Vec::new() }
    }

    pub fn code(&mut self, code: &str) {
        // A fence that is longer than any run of backticks in a macro keeps its text as text.
        let fence = "`".repeat(3 + code.matches('`').count());
        self.blocks.push(if self.is_markdown { format!("{fence}hlsl\n{code}\n{fence}") } else { code.into() });
    }

    /// Plain text, in which what stands between two backticks on a line is code.
    pub fn prose(&mut self, text: &str) {
        let lines = text.lines().map(|line| if self.is_markdown { escaped(line.trim()) } else { line.into() });
        let text = lines.collect::<Vec<_>>().join(if self.is_markdown { "  \n" } else { "\n" });
        self.blocks.extend((!text.is_empty()).then_some(text));
    }

    pub fn finish(self) -> MarkupContent {
        let kind = if self.is_markdown { MarkupKind::Markdown } else { MarkupKind::PlainText };
        MarkupContent { kind, value: self.blocks.join("\n\n") }
    }
}

pub fn documentation(client: Client, text: &str) -> Option<Documentation> {
    let mut markup = Markup::new(client);
    markup.prose(text);
    (!text.is_empty()).then(|| markup.finish().into())
}

fn escaped(line: &str) -> String {
    let has_spans = line.matches('`').count().is_multiple_of(2) && !line.contains("``");
    let (mut text, mut is_code) = (String::new(), false);
    for (at, character) in line.char_indices() {
        let starts_block = at == 0 && "-+=".contains(character)
            || ".)".contains(character) && at > 0 && line[..at].bytes().all(|it| it.is_ascii_digit());
        if character == '`' && has_spans {
            is_code = !is_code;
        } else if !is_code && (starts_block || "\\`*_[]<>#|~&$".contains(character)) {
            text.push('\\');
        }
        text.push(character);
    }
    text
}
