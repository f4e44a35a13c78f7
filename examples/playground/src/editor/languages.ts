// Colors for HLSL and for the two kinds of assembly.

import type { StringStream } from "@codemirror/language";
import { StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { clike } from "@codemirror/legacy-modes/mode/clike";
import { simpleMode } from "@codemirror/legacy-modes/mode/simple-mode";
import { EditorView } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";

const words = (text: string) => Object.fromEntries(text.split(/\s+/).map((word) => [word, true]));

const KEYWORDS = `auto break case cbuffer centroid class column_major const constexpr continue decltype default discard do
  else enum export extern for globallycoherent groupshared if in inline inout namespace nointerpolation noperspective
  operator out packoffset precise register return row_major sizeof static static_assert struct switch tbuffer template
  this typedef typename uniform using while`;
const NUMERIC =
  /^(bool|u?int|half|float|double|dword|min1[026](float|u?int)|(u?int|float)(16|32|64)_t)([1-4](x[1-4])?)?$/;
const OBJECT = /^(void|vector|matrix|\w*Buffer|(RW)?Texture([123]D|Cube)\w*|Sampler\w*State|RayQuery|RayDesc)$/;

export const hlsl = StreamLanguage.define(
  clike({
    name: "hlsl",
    keywords: words(KEYWORDS),
    blockKeywords: words("case cbuffer class do else for if struct switch while"),
    atoms: words("true false"),
    types: ((word: string) => NUMERIC.test(word) || OBJECT.test(word)) as never,
    hooks: { "#": (stream: StringStream) => (stream.match(/\s*\w+/) ? "meta" : false) },
  }),
);

// Most words are ids, and an edit renumbers them all. So they get their color from the listing and have no elements of
// their own, which leaves a fraction as many to make anew.
export const spirv = [
  EditorView.contentAttributes.of({ class: "ids" }),
  StreamLanguage.define(
    simpleMode({
      start: [
        { regex: /(?:[\s=]|%\w+)+/, token: null },
        { regex: /;.*/, token: "comment" },
        { regex: /"(?:[^"\\]|\\.)*"?/, token: "string" },
        { regex: /Op\w+/, token: "keyword" },
        { regex: /[A-Za-z_]\w*|[123]D/, token: "variable" },
        { regex: /[-!]?\d[\w.+-]*/, token: "number" },
      ],
    }),
  ),
];

export const genAssembly = StreamLanguage.define(
  simpleMode({
    start: [
      { regex: /\{.*\}|\([^)]*\)|<[^>]*>/, token: "comment" },
      { regex: /(?:r|f|a|acc)\d+(?:\.\d+)?|null/, token: "type" },
      { regex: /:\w+/, token: "comment" },
      { regex: /[A-Za-z][\w.]*/, token: "keyword" },
      { regex: /-?\d[\w.+-]*/, token: "number" },
    ],
  }),
);

export const colors = syntaxHighlighting(classHighlighter);
