// A CodeMirror editor that is tied to one document.

import { defaultKeymap, history, historyField, historyKeymap } from "@codemirror/commands";
import { defineLanguageFacet, Language, syntaxHighlighting } from "@codemirror/language";
import { lintKeymap } from "@codemirror/lint";
import { search, searchKeymap } from "@codemirror/search";
import { Annotation, type ChangeSpec, EditorState, type Extension } from "@codemirror/state";
import { EditorView, highlightSpecialChars, keymap, lineNumbers, placeholder } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { GFM, parser } from "@lezer/markdown";
import { effect } from "@preact/signals";
import { editable, inFormOf, kindOf } from "../documents/document.ts";
import { change, documents, named, open } from "../documents/shelf.ts";
import type { Place } from "../engine/protocol.ts";
import { assistance } from "./assistance.ts";
import { brackets } from "./brackets.ts";
import { colouring } from "./colouring.ts";
import { pastingProse, pastingRows } from "./pasting.ts";
import { stepping } from "./steppers.ts";

const fromShelf = Annotation.define<true>();
const FIELDS = { history: historyField };
/** Each document's selection and history, while another is open. */
const setAside = new Map<string, { doc: string }>();

const markdown = new Language(defineLanguageFacet(), parser.configure(GFM), [], "markdown");

function extensionsFor(name: string): Extension {
  const code = [colouring(name), stepping, assistance(name)];
  switch (kindOf(name)) {
    case "script": {
      const data = [{ commentTokens: { line: "#" } }];
      return [
        code,
        EditorView.lineWrapping,
        EditorState.languageData.of(() => data),
        brackets,
        placeholder("Type a roll, such as 2d6 or d8 vs d10"),
      ];
    }
    case "draft":
      return [code, EditorView.lineWrapping, markdown, syntaxHighlighting(classHighlighter), pastingProse];
    default:
      return [placeholder("Paste cells from a spreadsheet, with their headings"), pastingRows(name)];
  }
}

/** The least that turns `old` into `text`, so that the cursor and the answers keep their places. */
function difference(old: string, text: string): ChangeSpec {
  const most = Math.min(old.length, text.length);
  let [from, tail] = [0, 0];
  while (from < most && old[from] === text[from]) from++;
  while (tail < most - from && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
  return { from, to: old.length - tail, insert: text.slice(from, text.length - tail) };
}

function reveal(view: EditorView, at: number): void {
  const anchor = Math.min(at, view.state.doc.length);
  view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
  view.focus();
}

/** Where to put the cursor in the document that is being opened. */
let destination: Place | undefined;

/** Puts the cursor at a place: in this editor, whose document is `name`, or in that of another. */
export function goTo(place: Place, view: EditorView, name: string): void {
  const other = place.file === name ? undefined : named(place.file);
  destination = other && place;
  if (other) open(other);
  else if (place.file === name) reveal(view, place.from);
}

export function mountEditor(parent: Element, id: string, more: Extension): { view: EditorView; unmount(): void } {
  const stored = () => documents.value.find((doc) => doc.id === id);
  const { name = "", content = "" } = stored() ?? {};
  let saved = String(content);

  const extensions = [
    more,
    extensionsFor(name),
    lineNumbers(),
    history(),
    highlightSpecialChars(),
    search({ top: true }),
    keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap, ...lintKeymap]),
    EditorView.contentAttributes.of({ "aria-label": name, tabindex: "0" }),
    // A dropped file is a document, and no part of this one.
    EditorView.domEventHandlers({ drop: (event) => event.dataTransfer?.types.includes("Files") ?? false }),
    EditorView.updateListener.of(({ docChanged, transactions, state }) => {
      if (!docChanged || transactions.every((transaction) => transaction.annotation(fromShelf))) return;
      saved = inFormOf(saved, state.doc.toString());
      change(id, { content: saved });
    }),
  ];
  const earlier = setAside.get(id);
  const state =
    earlier?.doc === editable(saved)
      ? EditorState.fromJSON(earlier, { extensions }, FIELDS)
      : EditorState.create({ doc: editable(saved), extensions });
  const view = new EditorView({ parent, state });
  // By its line, since the stored text may have other line ends.
  if (destination?.file === name) reveal(view, state.doc.line(Math.min(destination.line, state.doc.lines)).from);
  destination = undefined;

  const stopFollowing = effect(() => {
    const latest = stored()?.content;
    if (typeof latest !== "string" || latest === saved) return;
    saved = latest;
    view.dispatch({
      changes: difference(view.state.doc.toString(), editable(latest)),
      annotations: fromShelf.of(true),
    });
  });
  return {
    view,
    unmount() {
      stopFollowing();
      setAside.set(id, view.state.toJSON(FIELDS));
      view.destroy();
    },
  };
}
