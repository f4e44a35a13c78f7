//! Finds where a token that is missing between two others belongs in the text. The rest of a macro's use, comments and
//! branches of `#if` may lie between them.

use crate::source::{ExpansionId, Origin, SourceMap};
use crate::syntax::lexer::{Aside, asides};

/// A stretch of text is its directives and its code. The numbers are the offsets of their ends.
enum Piece<'a> {
    If,
    Else,
    Endif(usize),
    Include,
    Code(usize, &'a [u8]),
}

fn pieces(text: &str) -> Vec<Piece<'_>> {
    let (mut found, mut from) = (Vec::new(), 0);
    let last = Aside { range: text.len()..text.len(), is_directive: false };
    for Aside { range, is_directive } in asides(text).into_iter().chain([last]) {
        let code = text[from..range.start].trim_ascii_end();
        found.extend((!code.is_empty()).then(|| Piece::Code(from + code.len(), code.trim_ascii_start().as_bytes())));
        from = range.end;
        match if is_directive { text[range.start + 1..range.end].trim_start() } else { "" } {
            name if name.starts_with("if") => found.push(Piece::If),
            name if name.starts_with("el") => found.push(Piece::Else),
            name if name.starts_with("endif") => found.push(Piece::Endif(text[..range.end].trim_ascii_end().len())),
            name if name.starts_with("include") => found.push(Piece::Include),
            _ => {}
        }
    }
    found
}

/// The byte after which to write what is missing after the token `last`, unless that would be a guess. `first` starts
/// the statement or the block that it is a part of. Only the `}` of a block has its `own_line`.
pub(super) fn after(map: &SourceMap, first: usize, last: usize, own_line: bool) -> Option<Origin> {
    let own = map.origin(last as u32)?;
    let written = map.outermost(own);
    let (file, base) = map.file_at(written.position);
    let offset_of = |origin: Option<Origin>| {
        let position = map.outermost(origin?).position;
        (map.file_at(position).1 == base).then(|| (position - base) as usize)
    };
    let start = (written.position + written.len - base) as usize;
    // The next token comes earlier if one use of a macro gives both.
    let next = offset_of(map.traces.origin(map.original_index(last as u32)));
    let gap = file.text.get(start..next.unwrap_or(file.text.len()))?;
    let mut end = end_of_use(gap, own.expansion != ExpansionId::NONE)?;

    let head = offset_of(map.origin(first as u32)).and_then(|first| file.text.get(first..start));
    let entered = pieces(head.unwrap_or_default()).iter().fold(0_usize, |depth, piece| match piece {
        Piece::If => depth + 1,
        Piece::Endif(_) => depth.saturating_sub(1),
        _ => depth,
    });
    end += past_branches(&gap[end..], entered, own_line)?;
    if own_line {
        let rest = &gap[end..];
        let is_beside = |it: &&Aside| !it.is_directive && rest[..it.range.start].trim_matches([' ', '\t']).is_empty();
        end += asides(rest).first().filter(is_beside).map_or(0, |it| rest[..it.range.end].trim_ascii_end().len());
    }
    Some(Origin { position: base + (start + end) as u32 - 1, len: 1, expansion: ExpansionId::NONE })
}

/// How much of a gap belongs to the uses of macros that the token before it comes from. That is `in_body` of one, or else
/// may be an argument. There is no answer if the token after the gap is an argument of the same use.
fn end_of_use(gap: &str, in_body: bool) -> Option<usize> {
    let code = pieces(gap).into_iter().map_while(|piece| match piece {
        Piece::Code(end, code) => Some((end - code.len()..).zip(code)),
        _ => None,
    });
    let mut bytes = code.flatten().filter(|(_, byte)| !byte.is_ascii_whitespace()).peekable();
    let mut is_inside = in_body && bytes.next_if(|(_, byte)| **byte == b'(').is_some();
    let (mut depth, mut end) = (0, 0);
    for (at, byte) in bytes {
        match byte {
            b'(' => depth += 1,
            b')' if depth > 0 => depth -= 1,
            b')' => (end, is_inside) = (at + 1, false),
            b',' if depth == 0 => is_inside = true,
            _ => {}
        }
    }
    (!is_inside).then_some(end)
}

/// How much of a gap to pass, if what is being ended has `entered` some conditionals that are still open. Code that is
/// left out may belong before the missing token or after it, and another branch may have that token already.
fn past_branches(gap: &str, mut entered: usize, is_block: bool) -> Option<usize> {
    let (mut depth, mut braces, mut end, mut is_leaving) = (0, 0_isize, 0, false);
    for piece in pieces(gap) {
        match piece {
            Piece::If => depth += 1,
            Piece::Endif(_) if depth > 0 => depth -= 1,
            Piece::Else | Piece::Endif(_) if depth == 0 && entered == 0 => break,
            Piece::Else | Piece::Endif(_) if depth == 0 && !is_block => return None,
            Piece::Else => is_leaving |= depth == 0,
            Piece::Endif(at) => (end, entered, is_leaving) = (at, entered - 1, false),
            Piece::Code(_, code) if is_leaving => {
                braces += code.iter().map(|&it| isize::from(it == b'{') - isize::from(it == b'}')).sum::<isize>()
            }
            Piece::Code(..) | Piece::Include if depth > 0 && !is_leaving => return None,
            Piece::Include if !is_leaving => break,
            Piece::Code(..) | Piece::Include => {}
        }
    }
    (braces == 0 && (entered == 0 || !is_block)).then_some(end)
}
