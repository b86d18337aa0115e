// Underlines mistakes, and offers their fixes.

import { type Diagnostic, diagnosticCount, forEachDiagnostic, setDiagnostics } from "@codemirror/lint";
import type { Extension } from "@codemirror/state";
import { type EditorView, keymap } from "@codemirror/view";
import type { Problem } from "../engine/protocol.ts";
import { prose } from "./assistance.ts";
import { applyFix, type Basis, rewriting } from "./fixes.ts";

/** Those that lie in other documents are passed over. */
export function underline(view: EditorView, basis: Basis, problems: Problem[]): void {
  const { doc } = view.state;
  if (doc !== basis.doc || problems.length + diagnosticCount(view.state) === 0) return;
  const diagnostic = ({ place: { from, to }, severity, message, help, fixes }: Problem): Diagnostic => ({
    // Something missing is marked on the character before the gap.
    from: from === to && from > doc.lineAt(from).from ? from - 1 : from,
    to,
    severity,
    message,
    renderMessage: () => prose(help ? `${message}\n${help}` : message),
    actions: fixes.map((fix) => ({ name: fix.label.replaceAll("`", ""), apply: () => applyFix(view, basis, fix) })),
  });
  // Every statement that uses a faulty definition meets the same problem.
  const own = problems.filter(({ place }) => place.file === basis.name);
  const distinct = new Map(own.map((one) => [`${one.place.from} ${one.place.to} ${one.message}`, one]));
  view.dispatch(setDiagnostics(view.state, [...distinct.values()].map(diagnostic)));
}

function fixOnCursorLine(view: EditorView): boolean {
  const line = view.state.doc.lineAt(view.state.selection.main.head);
  let fix: (() => void) | undefined;
  forEachDiagnostic(view.state, ({ actions }, from, to) => {
    const first = actions?.[0];
    if (first && from <= line.to && to >= line.from) fix ??= () => first.apply(view, from, to);
  });
  fix?.();
  return fix !== undefined;
}

export const fixing: Extension = [rewriting, keymap.of([{ key: "Mod-.", run: fixOnCursorLine }])];
