// A draft's latest reading, kept up to date with its text.

import type { EditorView } from "@codemirror/view";
import { batch, signal } from "@preact/signals";
import { applyFix, type Basis, basisOf } from "../editor/fixes.ts";
import { underline } from "../editor/problems.ts";
import { solver } from "../engine/engines.ts";
import { type Hold, held, release } from "../engine/holds.ts";
import type { Fix, Problem, Reading } from "../engine/protocol.ts";
import { submit } from "../engine/runner.ts";

/** Errors first, since they leave the rest unread. */
export const faults = ({ problems, failures }: Reading): Problem[] => [
  ...problems.filter(({ severity }) => severity === "error"),
  ...failures,
  ...problems.filter(({ severity }) => severity !== "error"),
];

export class Proof {
  readonly reading = signal<Reading | null>(null);
  readonly preview = signal<string | null>(null);
  readonly busy = signal(true);
  readonly halted = signal<Hold | null>(null);
  view!: EditorView;
  /** What `reading` is of. */
  private basis: Basis | undefined;
  private readonly id: string;

  constructor(readonly name: string) {
    this.id = `draft:${name}`;
  }

  run(): void {
    const basis = basisOf(this.name, this.view);
    this.halted.value = held.get(this.id) ?? null;
    this.busy.value = !held.has(this.id);
    if (held.has(this.id)) return;
    submit({
      start: async (listen, isLatest) => {
        const reading = await solver.ask("draft", { name: this.name, text: basis.doc.toString() }, listen);
        if (!reading || !isLatest()) return;
        this.basis = basis;
        underline(this.view, basis, faults(reading));
        batch(() => {
          this.reading.value = reading;
          this.preview.value = reading.preview ?? reading.page;
          this.busy.value = false;
        });
      },
      hear() {},
      working: () => this.id,
      halted: () => this.run(),
    });
  }

  retry(): void {
    release(this.id);
    this.run();
  }

  fix(fix: Fix | null | undefined): void {
    if (fix && this.basis) applyFix(this.view, this.basis, fix);
  }
}
