// Buttons beside a plain definition, which write its next value into the source.

import { type EditorState, type Extension, Prec, StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, keymap, ViewPlugin, WidgetType } from "@codemirror/view";
import type { Stepper } from "../engine/protocol.ts";

export type Direction = "down" | "up";

export const setSteppers = StateEffect.define<Stepper[]>();

/** `fresh` is false from an edit until the engine has read it. */
export const steppers = StateField.define<{ list: Stepper[]; fresh: boolean }>({
  create: () => ({ list: [], fresh: false }),
  update(old, { effects, changes, docChanged }) {
    const list = effects.find((effect) => effect.is(setSteppers))?.value;
    if (list) return { list, fresh: true };
    if (!docChanged) return old;
    const moved = (one: Stepper) => ({ ...one, from: changes.mapPos(one.from, -1), to: changes.mapPos(one.to, 1) });
    return { list: old.list.map(moved), fresh: false };
  },
});

/** Clicks can come faster than the engine says what the next value is. */
const backlog = ViewPlugin.define((view) => {
  const steps: [number, Direction][] = [];
  const drain = () => {
    while (view.state.field(steppers).fresh) {
      const [index, direction] = steps.shift() ?? [];
      if (index === undefined || !direction) return;
      const stepper = view.state.field(steppers).list[index];
      const insert = stepper?.[direction];
      if (stepper && insert)
        view.dispatch({ changes: { from: stepper.from, to: stepper.to, insert }, userEvent: "input.step" });
    }
  };
  return { steps, drain, update: () => steps.length > 0 && queueMicrotask(drain) };
});

export function step(view: EditorView, index: number, direction: Direction): void {
  view.plugin(backlog)?.steps.push([index, direction]);
  view.plugin(backlog)?.drain();
}

class Buttons extends WidgetType {
  constructor(private readonly index: number) {
    super();
  }

  override eq(other: Buttons): boolean {
    return other.index === this.index;
  }

  /** For the pointer only. The keyboard has Alt and an arrow, and a screen reader has the dials. */
  toDOM(view: EditorView): HTMLElement {
    const pair = Object.assign(document.createElement("span"), { className: "stepper", ariaHidden: "true" });
    for (const direction of ["down", "up"] as const) {
      const button = pair.appendChild(document.createElement("span"));
      button.className = `stepper-${direction}`;
      button.title = direction === "up" ? "Step up (Alt+↑)" : "Step down (Alt+↓)";
      button.onmousedown = (event) => event.preventDefault();
      button.onclick = () => step(view, this.index, direction);
    }
    return pair;
  }
}

function onCursorLine(state: EditorState): number {
  const { head } = state.selection.main;
  const line = state.doc.lineAt(head);
  const { list } = state.field(steppers);
  const ahead = list.findIndex(({ to }) => head <= to && to <= line.to);
  return ahead >= 0 ? ahead : list.findLastIndex(({ from }) => line.from <= from && from <= line.to);
}

const byKey = (direction: Direction) => (view: EditorView) => {
  const index = onCursorLine(view.state);
  if (index >= 0) step(view, index, direction);
  return index >= 0;
};

export const stepping: Extension = [
  steppers,
  backlog,
  EditorView.decorations.from(steppers, ({ list }) =>
    Decoration.set(
      list.map(({ to }, index) => Decoration.widget({ widget: new Buttons(index), side: 1 }).range(to)),
      true,
    ),
  ),
  Prec.high(
    keymap.of([
      { key: "Alt-ArrowUp", run: byKey("up") },
      { key: "Alt-ArrowDown", run: byKey("down") },
    ]),
  ),
];
