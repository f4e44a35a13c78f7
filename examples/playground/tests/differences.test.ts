import assert from "node:assert/strict";
import { test } from "node:test";
import { ChangeSet, Text } from "@codemirror/state";
import { differences } from "../src/editor/differences";

test("a listing's changes give the new text, whichever lines are drawn", () => {
  const texts = ["", "a", "\n", "aa\nb\nc", "a\n\nbb\nc\nd", "c\nb\naba\n\n\nd\n"];
  for (const [old, text] of texts.flatMap((old) => texts.map((text) => [old, text] as const))) {
    const doc = Text.of(old.split("\n"));
    for (let from = 0; from <= doc.length; from++) {
      for (let to = from; to <= doc.length; to++) {
        const changes = ChangeSet.of(differences(doc, { from, to }, text.split("\n")), doc.length);
        assert.equal(changes.apply(doc).toString(), text);
        assert.equal(changes.empty, old === text);
      }
    }
  }
});
