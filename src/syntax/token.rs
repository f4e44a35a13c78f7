//! The kinds of token, as logos recognizes them and as later passes retag them.

use super::ast::BinaryOp;
use super::lexer::{block_comment, identifier, line_comment, number};
use crate::source::{ExpansionId, Origin, Symbol};
use logos::Logos;

macro_rules! kinds {
    (punctuation { $($punctuator:ident $text:tt,)* } $($rest:tt)*) => {
        #[derive(Logos, Clone, Copy, Debug, PartialEq, Eq, Hash)]
        // Over bytes, a step needs no check for the boundary of a character.
        #[logos(utf8 = false)]
        #[logos(skip r"[ \t\r\x0B\x0C\x1A\u{A0}\u{FEFF}]+")]
        pub(crate) enum Kind {
            $(#[token($text)] $punctuator,)*
            $($rest)*
        }

        impl Kind {
            /// The text of a punctuator. Other tokens carry theirs as a symbol.
            pub fn punctuation(self) -> Option<&'static str> {
                match self {
                    $(Kind::$punctuator => Some($text),)*
                    Kind::TemplateOpen => Some("<"),
                    Kind::TemplateClose => Some(">"),
                    Kind::CastOpen => Some("("),
                    Kind::AttributeOpen => Some("["),
                    Kind::RootScope => Some("::"),
                    _ => None,
                }
            }
        }
    };
}

kinds! {
    punctuation {
        LParen "(", RParen ")", LBracket "[", RBracket "]", LBrace "{", RBrace "}",
        Comma ",", Semi ";", Colon ":", Scope "::", Dot ".", Ellipsis "...", Arrow "->", Question "?",
        Plus "+", Minus "-", Star "*", Slash "/", Percent "%", Amp "&", Pipe "|", Caret "^", Shl "<<", Shr ">>",
        Bang "!", Tilde "~", PlusPlus "++", MinusMinus "--", AmpAmp "&&", PipePipe "||",
        Lt "<", Gt ">", Le "<=", Ge ">=", EqEq "==", Ne "!=",
        Eq "=", PlusEq "+=", MinusEq "-=", StarEq "*=", SlashEq "/=", PercentEq "%=",
        AmpEq "&=", PipeEq "|=", CaretEq "^=", ShlEq "<<=", ShrEq ">>=",
        Hash "#", HashHash "##",
    }

    #[regex(r"[a-zA-Z_$\u{C0}-\u{1FFF}\u{3040}-\u{D7FF}]", identifier)]
    Ident,
    #[regex(r"\.?[0-9]", number)]
    Number,
    #[regex(r#""([^"\\\n]|\\[^\r]|\\\r\n)*""#)]
    Str,
    #[regex(r"'([^'\\\n]|\\[^\n])+'")]
    Char,
    /// A character that starts no token. It is an error only if it reaches the parser.
    Invalid,

    // What the lexer consumes itself.
    #[regex(r"\n[ \t]*")]
    Newline,
    #[regex(r"\\[ \t]*\r?\n")]
    Splice,
    #[token("//", line_comment)]
    #[token("/*", block_comment)]
    Comment,

    // What lives only inside the preprocessor.
    /// A macro's parameter, to be replaced by the expanded argument. The symbol's index is its number.
    Param,
    /// `__VA_OPT__(`. The symbol's index is the number of tokens up to its `)`.
    VaOpt,
    /// The end of a macro's replacement, after which it may expand again. The symbol's index is the macro's.
    MacroEnd,
    /// A `#pragma` that a later stage may know. The symbol is the rest of its line.
    Pragma,
    /// The end of the input, of a directive, or of an argument being expanded.
    End,

    // Keywords, which are identifiers until preprocessing is over.
    Access, Bool, Break, Buffer, Case, Continue, Decltype, Default, Discard, Do, Else, Enum, For, If, Modifier,
    Namespace, Operator, Record, Return, Sizeof, StaticAssert, StaticCast, Switch, Template, This, Typedef, Typename,
    Using, While,

    // What the classifier assigns.
    /// An identifier that is a modifier in some places, until the classifier decides.
    Contextual,
    TemplateOpen,
    TemplateClose,
    CastOpen,
    /// The first bracket of `[[`.
    AttributeOpen,
    /// A `::` that starts a name.
    RootScope,
    /// `unsigned` or `signed` before an integer type.
    Signedness,
    /// `sizeof` without parentheses.
    BareSizeof,
    /// A slot that the parser skips.
    Padding,
}

/// A token for the parser. The source map knows where it came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Lexeme {
    pub kind: Kind,
    pub symbol: Symbol,
}

/// A preprocessing token.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Token {
    pub kind: Kind,
    pub flags: Flags,
    /// The length of the source text, saturated; it only sizes the carets of a diagnostic.
    pub len: u16,
    pub symbol: Symbol,
    pub position: u32,
    pub expansion: ExpansionId,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub(crate) struct Flags: u8 {
        /// White space comes before the token.
        const SPACE = 1;
        /// It named a macro during that macro's own expansion, and so never expands.
        const PAINTED = 2;
        /// In a macro's body: `#` comes before it.
        const STRINGIZE = 4;
        /// In a macro's body: `##` comes before it.
        const PASTE_LEFT = 8;
        /// In a macro's body: `##` comes after it.
        const PASTE_RIGHT = 16;
    }
}

impl Token {
    pub const END: Token = Token::marker(Kind::End, 0);

    /// A token that stands for no text.
    pub const fn marker(kind: Kind, index: usize) -> Token {
        let symbol = Symbol::from_index(index);
        Token { kind, flags: Flags::empty(), len: 0, symbol, position: 0, expansion: ExpansionId::NONE }
    }

    pub fn origin(self) -> Origin {
        Origin { position: self.position, len: self.len.into(), expansion: self.expansion }
    }

    pub fn has_space(self) -> bool {
        self.flags.contains(Flags::SPACE)
    }

    pub fn is(self, word: Symbol) -> bool {
        self.kind == Kind::Ident && self.symbol == word
    }

    pub fn spelling(self, names: &crate::source::Interner) -> &str {
        self.kind.punctuation().unwrap_or_else(|| names.resolve(self.symbol))
    }
}

impl Kind {
    /// The kind that stands for this one in the grammar, which does not tell apart what parses alike.
    #[inline]
    pub fn terminal(self) -> Kind {
        use Kind::*;
        match self {
            Slash | Percent | Amp | Pipe | Caret | Shl | Shr | AmpAmp | PipePipe | Lt | Gt | Le | Ge | EqEq | Ne => {
                Star
            }
            PlusEq | MinusEq | StarEq | SlashEq | PercentEq | AmpEq | PipeEq | CaretEq | ShlEq | ShrEq => Star,
            Minus => Plus,
            Tilde | BareSizeof => Bang,
            MinusMinus => PlusPlus,
            Char | Bool | This => Number,
            Continue | Discard => Break,
            Hash | HashHash => Invalid,
            other => other,
        }
    }

    pub fn binary_op(self) -> Option<BinaryOp> {
        Some(match self {
            Kind::Star => BinaryOp::Mul,
            Kind::Slash => BinaryOp::Div,
            Kind::Percent => BinaryOp::Rem,
            Kind::Plus => BinaryOp::Add,
            Kind::Minus => BinaryOp::Sub,
            Kind::Shl => BinaryOp::Shl,
            Kind::Shr => BinaryOp::Shr,
            Kind::Lt => BinaryOp::Lt,
            Kind::Gt => BinaryOp::Gt,
            Kind::Le => BinaryOp::Le,
            Kind::Ge => BinaryOp::Ge,
            Kind::EqEq => BinaryOp::Eq,
            Kind::Ne => BinaryOp::Ne,
            Kind::Amp => BinaryOp::BitAnd,
            Kind::Caret => BinaryOp::BitXor,
            Kind::Pipe => BinaryOp::BitOr,
            Kind::AmpAmp => BinaryOp::And,
            Kind::PipePipe => BinaryOp::Or,
            _ => return None,
        })
    }

    /// The operator of a compound assignment.
    pub fn compound_op(self) -> Option<BinaryOp> {
        Some(match self {
            Kind::StarEq => BinaryOp::Mul,
            Kind::SlashEq => BinaryOp::Div,
            Kind::PercentEq => BinaryOp::Rem,
            Kind::PlusEq => BinaryOp::Add,
            Kind::MinusEq => BinaryOp::Sub,
            Kind::ShlEq => BinaryOp::Shl,
            Kind::ShrEq => BinaryOp::Shr,
            Kind::AmpEq => BinaryOp::BitAnd,
            Kind::CaretEq => BinaryOp::BitXor,
            Kind::PipeEq => BinaryOp::BitOr,
            _ => return None,
        })
    }
}
