// Makes the engine's fixes, each in the document that it names. One Undo takes a whole fix back.

import { invertedEffects, isolateHistory } from "@codemirror/commands";
import { type Extension, StateEffect, type Text } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { type Content, toBytes } from "../documents/document.ts";
import { change, files, named } from "../documents/shelf.ts";
import type { Edit, Fix } from "../engine/protocol.ts";
import { tell } from "../notices.ts";

/** What the engine was shown. Its places hold for nothing else. */
export interface Basis {
  name: string;
  doc: Text;
  files: ReadonlyMap<string, Content>;
}

export const basisOf = (name: string, view: EditorView): Basis => ({ name, doc: view.state.doc, files: files.peek() });

const rewrite = StateEffect.define<{ file: string; before: Content; after: Content }>();

/** Lets the editor's history hold changes to other documents. */
export const rewriting: Extension = [
  invertedEffects.of(({ effects }) =>
    effects.flatMap((effect) =>
      effect.is(rewrite)
        ? [rewrite.of({ ...effect.value, before: effect.value.after, after: effect.value.before })]
        : [],
    ),
  ),
  EditorView.updateListener.of(({ transactions }) => {
    for (const effect of transactions.flatMap(({ effects }) => effects)) {
      const doc = effect.is(rewrite) ? named(effect.value.file) : undefined;
      if (!doc || doc.content !== effect.value.before) continue;
      change(doc.id, { content: effect.value.after });
      tell({ text: `That changed ${doc.name}.` });
    }
  }),
];

function edited(content: Content, edits: Edit[]): string {
  const text = new TextDecoder("utf-8", { ignoreBOM: true }).decode(toBytes(content));
  return edits
    .toSorted((a, b) => a.from - b.from || a.to - b.to)
    .reduceRight((text, { from, to, insert }) => text.slice(0, from) + insert + text.slice(to), text);
}

/** Does nothing if any text that it would change is no longer the one that it was worked out from. */
export function applyFix(view: EditorView, basis: Basis, { edits }: Fix): void {
  const editsOf = (name: string) => edits.filter(({ file }) => file === name);
  const others = [...new Set(edits.map(({ file }) => file))].filter((file) => file !== basis.name);
  if (view.state.doc !== basis.doc || others.some((file) => named(file)?.content !== basis.files.get(file))) return;
  const effects = others.map((file) => {
    const before = basis.files.get(file) ?? "";
    return rewrite.of({ file, before, after: edited(before, editsOf(file)) });
  });
  view.dispatch({ changes: editsOf(basis.name), effects, annotations: isolateHistory.of("full") });
  // So that Undo reaches it.
  view.focus();
}
