// Completion, signatures and help on hover, all in the engine's words.

import {
  acceptCompletion,
  autocompletion,
  type CompletionContext,
  moveCompletionSelection,
  selectedCompletion,
} from "@codemirror/autocomplete";
import { type EditorState, type Extension, StateEffect, StateField } from "@codemirror/state";
import { EditorView, hoverTooltip, keymap, showTooltip, type Tooltip, tooltips } from "@codemirror/view";
import { assistant } from "../engine/engines.ts";

/** Text with its `backticked` parts as code. */
export function prose(text: string): HTMLElement {
  const paragraph = Object.assign(document.createElement("p"), { className: "prose" });
  const code = (part: string) => Object.assign(document.createElement("code"), { textContent: part });
  paragraph.append(...text.split("`").map((part, index) => (index % 2 ? code(part) : part)));
  return paragraph;
}

function card(signature: string, about = ""): HTMLElement {
  const dom = Object.assign(document.createElement("div"), { className: "help" });
  dom.append(Object.assign(document.createElement("code"), { className: "signature", textContent: signature }));
  if (about) dom.append(prose(about));
  return dom;
}

const setHint = StateEffect.define<Tooltip | null>();

const hint = StateField.define<Tooltip | null>({
  create: () => null,
  update(old, { effects, docChanged, selection, changes }) {
    const set = effects.find((effect) => effect.is(setHint));
    if (set) return set.value;
    return old && (docChanged || !selection) ? { ...old, pos: changes.mapPos(old.pos) } : null;
  },
  provide: (field) => showTooltip.from(field),
});

/** The one that is picked, or else the first. */
function takeCompletion(view: EditorView): boolean {
  if (!selectedCompletion(view.state)) moveCompletionSelection(true)(view);
  return acceptCompletion(view);
}

export function assistance(name: string): Extension {
  const cursor = (state: EditorState, at: number) => ({ name, text: state.doc.toString(), at });
  const helpAt = (state: EditorState, at: number) => assistant.ask("help", cursor(state, at)).catch(() => null);

  async function complete({ state, pos, explicit }: CompletionContext) {
    const found = await assistant.ask("complete", cursor(state, pos)).catch(() => null);
    // After a whole word, the arrow keys must move the cursor.
    if (!found || (!explicit && found.options.some(({ label }) => label === state.sliceDoc(found.place.from, pos))))
      return null;
    const options = found.options.map(({ label, kind, detail, about }) => ({
      label,
      type: kind,
      detail,
      ...(about ? { info: () => prose(about) } : {}),
    }));
    return { from: found.place.from, options, filter: false };
  }

  const hover = hoverTooltip(async ({ state }, at, side) => {
    const help = await helpAt(state, side < 0 ? Math.max(0, at - 1) : at);
    return (
      help && {
        pos: help.place.from,
        end: help.place.to,
        above: true,
        create: () => ({ dom: card(help.signature, help.about) }),
      }
    );
  });

  function show(view: EditorView, pos: number, signature: string | null, about?: string): void {
    const tooltip = signature === null ? null : { pos, above: true, create: () => ({ dom: card(signature, about) }) };
    if (tooltip || view.state.field(hint)) view.dispatch({ effects: setHint.of(tooltip) });
  }

  let typing: number | undefined;
  const signatures = EditorView.updateListener.of(({ view, state, transactions, focusChanged }) => {
    if (focusChanged && !view.hasFocus) queueMicrotask(() => show(view, 0, null));
    if (!transactions.some((one) => one.isUserEvent("input.type") || one.isUserEvent("delete"))) return;
    clearTimeout(typing);
    typing = window.setTimeout(async () => {
      const { head } = state.selection.main;
      const signature = await assistant.ask("signature", cursor(state, head)).catch(() => null);
      if (view.state.doc === state.doc && view.state.selection.main.head === head) show(view, head, signature);
    }, 80);
  });

  function helpAtCursor(view: EditorView): boolean {
    const { state } = view;
    void helpAt(state, state.wordAt(state.selection.main.head)?.from ?? state.selection.main.head).then((help) => {
      if (!help || view.state.doc !== state.doc) return;
      show(view, help.place.from, help.signature, help.about);
      view.dispatch({ effects: EditorView.announce.of(`${help.signature}. ${help.about}`) });
    });
    return true;
  }

  function closeHint(view: EditorView): boolean {
    const wasOpen = view.state.field(hint) !== null;
    show(view, 0, null);
    return wasOpen;
  }

  return [
    hint,
    hover,
    signatures,
    tooltips({ parent: document.querySelector("main") ?? document.body }),
    // Nothing is picked until the user picks it, so that Enter starts a new line.
    autocompletion({ override: [complete], icons: false, selectOnOpen: false }),
    keymap.of([
      { key: "Tab", run: takeCompletion },
      { key: "F1", run: helpAtCursor },
      { key: "Escape", run: closeHint },
    ]),
  ];
}
