//! The words that the front end knows. They are interned first, so each has a constant [`Symbol`].

use super::ast::Modifiers;
use super::token::Kind;
use crate::source::{Interner, Symbol};

macro_rules! words {
    (
        named { $($constant:ident $word:literal $kind:ident,)* }
        keywords { $($keyword:literal $keyword_kind:ident,)* }
        modifiers { $($modifier:literal $modifier_kind:ident $($flag:ident)|+,)* }
    ) => {
        words!(@constants 1; $($constant)*);
        const WORDS: &[&str] = &[$($word,)* $($keyword,)* $($modifier,)*];
        const KINDS: &[Kind] = &[Kind::Ident, $(Kind::$kind,)* $(Kind::$keyword_kind,)* $(Kind::$modifier_kind,)*];
        const MODIFIERS: &[Modifiers] = &[$(Modifiers::empty()$(.union(Modifiers::$flag))+,)*];
    };
    (@constants $index:expr;) => {};
    (@constants $index:expr; $first:ident $($rest:ident)*) => {
        pub(super) const $first: Symbol = Symbol::from_index($index);
        words!(@constants $index + 1; $($rest)*);
    };
}

words! {
    named {
        TRUE "true" Bool, CLASS "class" Record, INTERFACE "interface" Record, UNION "union" Record,
        TBUFFER "tbuffer" Buffer, TEMPLATE "template" Template, SWITCH "switch" Switch,
        DEFINED "defined" Ident, VA_ARGS "__VA_ARGS__" Ident, VA_OPT "__VA_OPT__" Ident,
        AUTO "auto" Ident, VOID "void" Ident, INT "int" Ident, SAMPLER_STATE "sampler_state" Ident,
        VECTOR "vector" Ident, MATRIX "matrix" Ident, RAY_QUERY "RayQuery" Ident, LOAD "Load" Ident, STORE "Store" Ident,
        TECHNIQUE "technique" Ident, TECHNIQUE10 "technique10" Ident, TECHNIQUE11 "technique11" Ident,
        CAPITAL_TECHNIQUE "Technique" Ident, ATTRIBUTE "__attribute__" Ident, SHORT_ATTRIBUTE "__attribute" Ident,
        FIRST_EFFECT_TYPE "texture" Ident,
    }
    keywords {
        "Texture" Ident, "pixelshader" Ident, "PixelShader" Ident, "vertexshader" Ident, "VertexShader" Ident,
        "pixelfragment" Ident, "vertexfragment" Ident, "ComputeShader" Ident, "DomainShader" Ident,
        "GeometryShader" Ident, "HullShader" Ident, "BlendState" Ident, "DepthStencilState" Ident,
        "DepthStencilView" Ident, "RasterizerState" Ident, "RenderTargetView" Ident,
        "false" Bool, "struct" Record, "cbuffer" Buffer, "public" Access, "protected" Access, "private" Access,
        "break" Break, "case" Case, "continue" Continue, "default" Default, "discard" Discard, "do" Do, "else" Else,
        "for" For, "if" If, "return" Return, "while" While,
        "decltype" Decltype, "__decltype" Decltype, "__typeof" Decltype, "__typeof__" Decltype,
        "enum" Enum, "namespace" Namespace, "operator" Operator, "sizeof" Sizeof, "static_cast" StaticCast,
        "static_assert" StaticAssert, "_Static_assert" StaticAssert, "this" This,
        "typedef" Typedef, "typename" Typename, "using" Using,
    }
    modifiers {
        "const" Modifier CONST, "static" Modifier STATIC, "extern" Modifier EXTERN, "uniform" Modifier UNIFORM,
        "groupshared" Modifier GROUPSHARED, "volatile" Modifier VOLATILE, "inline" Modifier INLINE,
        "__const" Modifier CONST, "__const__" Modifier CONST, "__inline" Modifier INLINE, "__inline__" Modifier INLINE,
        "__volatile" Modifier VOLATILE, "__volatile__" Modifier VOLATILE,
        "in" Modifier IN, "out" Modifier OUT, "inout" Modifier IN | OUT,
        "row_major" Modifier ROW_MAJOR, "column_major" Modifier COLUMN_MAJOR,
        "snorm" Modifier SNORM, "unorm" Modifier UNORM, "nointerpolation" Modifier NOINTERPOLATION,
        "shared" Contextual SHARED, "precise" Contextual PRECISE, "export" Contextual EXPORT,
        "constexpr" Contextual CONSTEXPR,
        "globallycoherent" Contextual GLOBALLYCOHERENT, "reordercoherent" Contextual REORDERCOHERENT,
        "linear" Contextual LINEAR, "centroid" Contextual CENTROID, "noperspective" Contextual NOPERSPECTIVE,
        "sample" Contextual SAMPLE, "center" Contextual CENTER,
        "point" Contextual POINT, "line" Contextual LINE, "triangle" Contextual TRIANGLE,
        "lineadj" Contextual LINEADJ, "triangleadj" Contextual TRIANGLEADJ,
        "vertices" Contextual VERTICES, "indices" Contextual INDICES, "primitives" Contextual PRIMITIVES,
        "payload" Contextual PAYLOAD, "unsigned" Contextual UNSIGNED, "signed" Contextual SIGNED,
    }
}

/// An interner in which the constants of this module hold.
pub(crate) fn interner() -> Interner {
    let mut names = Interner::default();
    for word in WORDS {
        names.intern(word);
    }
    names
}

/// The kind that an identifier has for the parser.
#[inline]
pub(super) fn kind_of(word: Symbol) -> Kind {
    KINDS[std::hint::select_unpredictable(word.index() < KINDS.len(), word.index(), 0)]
}

/// What a modifier means; nothing for any other word.
#[inline]
pub(super) fn modifiers_of(word: Symbol) -> Modifiers {
    MODIFIERS.get(word.index().wrapping_sub(KINDS.len() - MODIFIERS.len())).copied().unwrap_or_default()
}

pub(super) const UNSIGNED: Symbol = Symbol::from_index(KINDS.len() - 2);
pub(super) const SIGNED: Symbol = Symbol::from_index(KINDS.len() - 1);

#[inline]
pub(super) fn is_technique(word: Symbol) -> bool {
    matches!(word, TECHNIQUE | TECHNIQUE10 | TECHNIQUE11 | CAPITAL_TECHNIQUE)
}

/// Whether a word is a type of the objects in effect files. They follow each other in the table, up to the first keyword.
#[inline]
pub(super) fn is_effect_type(word: Symbol) -> bool {
    const END: usize = {
        let mut end = FIRST_EFFECT_TYPE.index();
        while matches!(KINDS[end], Kind::Ident) {
            end += 1;
        }
        end
    };
    (FIRST_EFFECT_TYPE.index()..END).contains(&word.index())
}
