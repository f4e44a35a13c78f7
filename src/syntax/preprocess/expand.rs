//! Macro expansion.
//!
//! A replacement is pushed on the pending tokens above a [`Kind::MacroEnd`], and so is rescanned together with the
//! text after it. Arguments and unfinished replacements live on one stack, so an expansion allocates nothing.

use super::Preprocessor;
use super::macros::{Body, Macro, MacroId, Meaning, expands_argument};
use super::memo::Memo;
use super::stretch::Tally;
use crate::diagnostic::Code;
use crate::limits::{EXPANDED_TOKENS, MACRO_DEPTH, SPELLED_BYTES, TOKENS};
use crate::source::{Expansion, ExpansionId};
use crate::syntax::lexer::first_token;
use crate::syntax::literal;
use crate::syntax::token::{Flags, Kind, Token};
use std::ops::Range;

/// Expansions nested deeper than this are left out of a diagnostic's trail of macros.
const TRAIL_DEPTH: usize = 6;

/// What a token among a call's arguments does to the depth of parentheses, and the depth under which it needs attention.
#[derive(Clone, Copy)]
struct Nesting {
    step: i32,
    matters_below: i32,
}

/// By kind. It leaves one test for each token, where a match has several that are hard to predict.
static NESTING: [Nesting; 1 << u8::BITS] = {
    let mut table = [Nesting { step: 0, matters_below: 0 }; _];
    table[Kind::LParen as usize].step = 1;
    table[Kind::RParen as usize].step = -1;
    table[Kind::Comma as usize].matters_below = 1;
    table[Kind::MacroEnd as usize].matters_below = i32::MAX;
    table[Kind::End as usize].matters_below = i32::MAX;
    table
};

#[derive(Default)]
pub(super) struct Expander {
    work: Vec<Token>,
    arguments: Vec<Argument>,
    /// How many replacements are being read.
    active: usize,
    /// How many calls are waiting for their arguments to be expanded.
    depth: usize,
    pub tally: Tally,
    text: String,
    pub memo: Memo,
}

/// Ranges of [`Expander::work`].
#[derive(Clone)]
struct Argument {
    written: Range<usize>,
    /// Known at once for an argument without macros, and otherwise on first use.
    expanded: Option<Range<usize>>,
}

/// A use of a macro whose replacement is being built.
struct Call {
    name: Token,
    body: Body,
    /// The index of its first argument.
    arguments: usize,
    /// `None` if it is too deep to record, so that its tokens are located at `name`.
    expansion: Option<ExpansionId>,
}

impl Call {
    /// A token of the macro's body, as this use produces it.
    #[inline]
    fn locate(&self, token: Token) -> Token {
        let Token { position, len, expansion, .. } = self.name;
        match self.expansion {
            Some(expansion) => Token { expansion, ..token },
            None => Token { position, len, expansion, ..token },
        }
    }
}

impl Preprocessor<'_> {
    /// Replaces the macro use that starts with `name`, and returns whether it is one.
    pub(super) fn expand(&mut self, name: &mut Token) -> bool {
        let id = self.use_macro(name.symbol);
        let entry = &self.macros.list[id.index()];
        if entry.active || name.flags.contains(Flags::PAINTED) || self.stopped {
            name.flags |= Flags::PAINTED;
            return false;
        }
        let body = match entry.meaning {
            Meaning::Replacement(body) => body,
            Meaning::Builtin(builtin) => return self.nested(*name, |this| this.expand_builtin(builtin, *name)),
        };
        if body.params.is_some() && !self.take_open_paren() {
            return false;
        }
        let (work, arguments) = (self.expander.work.len(), self.expander.arguments.len());
        let mut call = Call { name: *name, body, arguments, expansion: None };
        if body.params.is_none() || self.read_arguments(&call) {
            if self.expander.active + self.expander.depth < TRAIL_DEPTH {
                call.expansion =
                    Some(self.map.traces.add_expansion(Expansion { name: name.symbol, call: name.origin() }));
            }
            self.replace(id, &call);
        }
        self.expander.work.truncate(work);
        self.expander.arguments.truncate(arguments);
        true
    }

    #[inline]
    pub(super) fn leave_macro(&mut self, end: Token) {
        self.macros.list[end.symbol.index()].active = false;
        self.expander.active -= 1;
        self.expander.memo.leave();
    }

    /// Runs `action`, which may expand macros, unless that would nest too deeply.
    fn nested(&mut self, name: Token, action: impl FnOnce(&mut Self)) -> bool {
        if self.expander.depth >= MACRO_DEPTH {
            let message = format!("macro calls are nested deeper than the limit of {MACRO_DEPTH}");
            self.fatal(Code::LimitExceeded, name.origin(), message);
            return false;
        }
        self.expander.depth += 1;
        action(self);
        self.expander.depth -= 1;
        true
    }

    #[inline]
    pub(super) fn leave_ended_macros(&mut self) {
        while let Some(end) = self.pending.pop_if(|token| token.kind == Kind::MacroEnd) {
            self.leave_macro(end);
        }
    }

    #[inline]
    pub(super) fn take_open_paren(&mut self) -> bool {
        self.leave_ended_macros();
        let found = self.pending.last().or(self.run.get(self.cursor)).is_some_and(|next| next.kind == Kind::LParen);
        if found && self.pending.pop().is_none() {
            self.cursor += 1;
        }
        found
    }

    /// Moves the pending tokens from `first` on to the work stack.
    #[inline]
    fn move_to_work(&mut self, first: usize) {
        self.expander.work.extend(self.pending[first..].iter().rev());
        self.pending.truncate(first);
    }

    /// Moves the tokens up to the call's `)` to the work stack, and returns how many arguments they are.
    /// Returns nothing if there is no `)`. Commas from number `splits` on belong to the last argument.
    fn split_arguments(&mut self, splits: usize) -> Option<usize> {
        let (mut count, mut depth, mut has_macro) = (0, 0, false);
        let mut start = self.expander.work.len();
        while depth >= 0 {
            if self.pending.last().is_none_or(|next| matches!(next.kind, Kind::MacroEnd | Kind::End)) {
                let next = self.next_unexpanded();
                self.pending.push(next);
                if next.kind == Kind::End {
                    return None;
                }
            }
            // Tokens are examined where they lie, and then moved together.
            let (pending, macros) = (&mut self.pending[..], &self.macros);
            let (mut next, end) = (pending.len(), self.expander.work.len() + pending.len());
            while let [before @ .., token] = &mut pending[..next] {
                let Nesting { step, matters_below } = NESTING[token.kind as usize];
                (next, depth) = (next - 1, depth + step);
                if depth < matters_below {
                    if matches!(token.kind, Kind::MacroEnd | Kind::End) {
                        next += 1;
                        break;
                    } else if depth < 0 || count < splits {
                        let written = start..end - next - 1;
                        (start, count) = (written.end + 1, count + 1);
                        let expanded = (!std::mem::take(&mut has_macro)).then(|| written.clone());
                        self.expander.arguments.push(Argument { written, expanded });
                    }
                    if depth < 0 {
                        break;
                    }
                } else if macros.is_defined(token.symbol) {
                    let Some(id) = macros.used(token.symbol) else {
                        has_macro = true;
                        continue;
                    };
                    let Macro { active, meaning, .. } = &macros.list[id.index()];
                    let takes_arguments = matches!(meaning, Meaning::Replacement(Body { params: Some(_), .. }));
                    let stands_alone =
                        before.last().is_some_and(|next| matches!(next.kind, Kind::Comma | Kind::RParen));
                    has_macro |= !(active | takes_arguments & stands_alone);
                    if *active {
                        token.flags |= Flags::PAINTED;
                    }
                }
            }
            self.move_to_work(next);
        }
        Some(count)
    }

    /// Reads up to the call's `)`, and returns whether the arguments fit the parameters.
    fn read_arguments(&mut self, call: &Call) -> bool {
        let params = usize::from(call.body.params.unwrap_or(0));
        let splits = if call.body.variadic { params - 1 } else { usize::MAX };
        let Some(count) = self.split_arguments(splits) else {
            let message = format!("the arguments of `{}` are never closed", call.name.spelling(self.names));
            self.error(Code::MacroArguments, call.name.origin(), message);
            return false;
        };
        if count == splits {
            self.expander.arguments.push(Argument { written: 0..0, expanded: Some(0..0) });
        } else if count != params
            && !(count == 1 && self.expander.arguments[call.arguments].written.is_empty() && params == 0)
        {
            let (name, least) = (call.name.spelling(self.names), if call.body.variadic { "at least " } else { "" });
            let (wanted, plural) = (params.min(splits), if params.min(splits) == 1 { "" } else { "s" });
            let message = format!("macro `{name}` takes {least}{wanted} argument{plural}, not {count}");
            self.error(Code::MacroArguments, call.name.origin(), message);
            return false;
        }
        true
    }

    fn replace(&mut self, id: MacroId, call: &Call) {
        let body = call.body.start as usize..call.body.end as usize;
        for index in body.end..body.end + usize::from(call.body.expanded) {
            let argument = call.arguments + self.macros.bodies[index].symbol.index();
            if self.expander.arguments[argument].expanded.is_none() {
                self.expand_argument(call, argument);
            }
        }
        self.pending.push(Token::marker(Kind::MacroEnd, id.index()));
        let below = self.pending.len();
        if call.body.plain {
            self.push_plain(call, body);
        } else {
            let start = self.expander.work.len();
            self.substitute(call, body);
            self.pending.extend(self.expander.work[start..].iter().rev());
        }
        self.expander.tally.produced += self.pending.len() - below + 1;
        if let Some(first) = self.pending[below..].last_mut() {
            first.flags.set(Flags::SPACE, call.name.has_space());
        }
        self.macros.list[id.index()].active = true;
        self.expander.active += 1;
        self.expander.memo.enter(id);
        if self.expander.tally.produced > EXPANDED_TOKENS {
            let message = format!("macros expand to more than the limit of {EXPANDED_TOKENS} tokens");
            self.fatal(Code::LimitExceeded, call.name.origin(), message);
        }
    }

    /// Pushes a replacement that has no operators straight on the pending tokens.
    fn push_plain(&mut self, call: &Call, body: Range<usize>) {
        let arguments = &self.expander.arguments[call.arguments..];
        for &token in self.macros.bodies[body].iter().rev() {
            if token.kind != Kind::Param {
                self.pending.push(call.locate(token));
            } else if let Some(expanded) = arguments[token.symbol.index()].expanded.clone()
                && let [first, rest @ ..] = &self.expander.work[expanded]
            {
                if !rest.is_empty() {
                    if self.pending.len() + rest.len() > TOKENS {
                        return self.too_many_tokens(call);
                    }
                    self.pending.extend(rest.iter().rev());
                }
                self.pending.push(Token { flags: (first.flags - Flags::SPACE) | token.flags, ..*first });
            }
        }
    }

    #[cold]
    fn too_many_tokens(&mut self, call: &Call) {
        let message = format!("a macro expands to more than the limit of {TOKENS} tokens");
        self.fatal(Code::LimitExceeded, call.name.origin(), message);
    }

    fn expand_argument(&mut self, call: &Call, argument: usize) {
        let (written, start) = (self.expander.arguments[argument].written.clone(), self.expander.work.len());
        let Expander { work, memo, tally, .. } = &mut self.expander;
        let before = (tally.produced, memo.effects);
        if let Some(result) = memo.recall(&work[written.clone()], &self.macros) {
            let Token { position, len, expansion, .. } = call.name;
            work.extend(result.iter().map(|&token| Token { position, len, expansion, ..token }));
        } else {
            self.nested(call.name, |this| {
                this.pending.push(Token::END);
                this.pending.extend(this.expander.work[written.clone()].iter().rev());
                this.expand_pending(call);
            });
            let Expander { work, memo, tally, .. } = &mut self.expander;
            if memo.effects == before.1 {
                memo.offer(&work[written], &work[start..], tally.produced - before.0, &mut self.macros);
            }
        }
        self.expander.arguments[argument].expanded = Some(start..self.expander.work.len());
    }

    /// Moves the pending tokens to the work stack with their macros expanded, up to a [`Kind::End`].
    fn expand_pending(&mut self, call: &Call) {
        loop {
            let is_special = |token: &Token| {
                matches!(token.kind, Kind::MacroEnd | Kind::End) || self.macros.is_defined(token.symbol)
            };
            let Some(special) = self.pending.iter().rposition(is_special) else { return };
            if self.expander.work.len() + (self.pending.len() - special) > TOKENS {
                self.too_many_tokens(call);
                self.pending.truncate(special + 1);
            }
            self.move_to_work(special + 1);
            let mut token = self.pending.swap_remove(special);
            match token.kind {
                Kind::End => return,
                Kind::MacroEnd => self.leave_macro(token),
                _ => {
                    if !self.expand(&mut token) {
                        self.expander.work.push(token);
                    }
                }
            }
        }
    }

    /// Appends the tokens `body` to the work stack, with the arguments in place of the parameters.
    fn substitute(&mut self, call: &Call, mut body: Range<usize>) {
        // Where the operands pasted so far begin; they may all be empty.
        let mut pasted = self.expander.work.len();
        while let Some(index) = body.next() {
            let token = call.locate(self.macros.bodies[index]);
            let start = self.expander.work.len();
            match token.kind {
                Kind::Param => {
                    let argument = &self.expander.arguments[call.arguments + token.symbol.index()];
                    let expanded = argument
                        .expanded
                        .as_ref()
                        .filter(|_| expands_argument(token, self.input.options.legacy_macro_expansion));
                    let tokens = expanded.unwrap_or(&argument.written).clone();
                    if start + tokens.len() > TOKENS {
                        return self.too_many_tokens(call);
                    }
                    self.expander.work.extend_from_within(tokens);
                    if let Some(first) = self.expander.work.get_mut(start) {
                        first.flags.set(Flags::SPACE, token.has_space());
                    }
                }
                Kind::VaOpt => {
                    let optional = body.start..body.start + token.symbol.index();
                    body.start = optional.end;
                    let rest = self.expander.arguments.last().and_then(|rest| rest.expanded.as_ref());
                    if rest.is_some_and(|rest| !rest.is_empty()) {
                        self.substitute(call, optional);
                    }
                }
                _ => self.expander.work.push(Token { flags: token.flags & Flags::SPACE, ..token }),
            }
            if token.flags.contains(Flags::STRINGIZE) {
                self.stringize(start, token);
            }
            if !token.flags.contains(Flags::PASTE_LEFT) {
                pasted = start;
            } else if pasted < start {
                let is_rest = token.kind == Kind::Param
                    && call.body.variadic
                    && Some(token.symbol.index() as u16 + 1) == call.body.params;
                self.paste(start, is_rest);
            }
        }
    }

    /// Counts `bytes` against the limit, since a token's length can double at each step.
    fn may_spell(&mut self, bytes: usize, at: Token) -> bool {
        self.expander.tally.spelled += bytes;
        if self.expander.tally.spelled > SPELLED_BYTES {
            let message = format!("`#` and `##` spell more than the limit of {SPELLED_BYTES} bytes");
            self.fatal(Code::LimitExceeded, at.origin(), message);
        }
        !self.stopped
    }

    /// Replaces the work stack from `start` on by one string, located at `param`.
    fn stringize(&mut self, start: usize, param: Token) {
        let mut text = String::new();
        let length = self.expander.work[start..].iter().map(|token| token.spelling(self.names).len()).sum();
        if !self.may_spell(length, param) {
            return;
        }
        for token in self.expander.work.drain(start..) {
            if token.has_space() && !text.is_empty() {
                text.push(' ');
            }
            match token.kind {
                Kind::Str | Kind::Char => text += &literal::escape(token.spelling(self.names)),
                _ => text += token.spelling(self.names),
            }
        }
        let symbol = self.names.intern(&format!("\"{text}\""));
        self.expander.work.push(Token { kind: Kind::Str, symbol, flags: param.flags & Flags::SPACE, ..param });
    }

    /// Joins the tokens before and at `right` on the work stack. `is_rest` says that the second is `__VA_ARGS__`.
    fn paste(&mut self, right: usize, is_rest: bool) {
        let Expander { work, text, .. } = &mut self.expander;
        let left = work[right - 1];
        // GNU's `, ## __VA_ARGS__` pastes nothing, and drops the comma before an empty list.
        if is_rest && left.kind == Kind::Comma {
            work.truncate(if work.len() == right { right - 1 } else { work.len() });
            return;
        }
        let Some(&second) = work.get(right) else { return };
        text.clear();
        text.push_str(left.spelling(self.names));
        text.push_str(second.spelling(self.names));
        if !self.may_spell(self.expander.text.len(), left) {
            return;
        }
        let Expander { work, text, .. } = &mut self.expander;
        let lexed = match (left.kind, second.kind) {
            (Kind::Ident, Kind::Ident) => Some((Kind::Ident, text.len())),
            _ => first_token(text),
        };
        match lexed {
            Some((kind, len)) if len == text.len() => {
                let symbol = self.names.intern(text);
                work[right - 1] = Token { kind, symbol, flags: left.flags & Flags::SPACE, ..left };
                work.remove(right);
                self.note(|recorder, macros| recorder.note_name(symbol, macros));
            }
            _ => {
                let message = format!("pasting gives `{text}`, which is not one token; both are kept");
                self.warning(Code::InvalidPaste, left.origin(), message);
            }
        }
    }
}
