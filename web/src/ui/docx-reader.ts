// A word processor's document as the solver last read it, and the copies that are made of it.

import { batch, signal } from "@preact/signals";
import { fromBase64 } from "../documents/document.ts";
import { solver } from "../engine/engines.ts";
import type { Hold } from "../engine/holds.ts";
import type { DocxCopy, DocxReading, Tie } from "../engine/protocol.ts";
import { submit } from "../engine/runner.ts";
import { warn } from "../notices.ts";

export class DocxReader {
  readonly reading = signal<DocxReading | null>(null);
  /** How it would read with the comment that is being typed. */
  readonly trial = signal<{ tie: Tie; reading: DocxReading } | null>(null);
  readonly busy = signal(true);
  readonly saving = signal(false);
  readonly halted = signal<Hold | null>(null);

  constructor(readonly name: string) {}

  run(): void {
    batch(() => {
      this.busy.value = true;
      this.trial.value = null;
    });
    this.ask(null, (reading) => {
      this.reading.value = reading;
      this.busy.value = false;
    });
  }

  attempt(tie: Tie): void {
    // It would take the place of the reading that is under way.
    if (!this.busy.peek()) this.ask(tie, (reading) => (this.trial.value = { tie, reading }));
  }

  private ask(tie: Tie | null, take: (reading: DocxReading) => void): void {
    this.halted.value = null;
    submit({
      start: async (listen, isLatest) => {
        const reading = await solver.ask("docx", { name: this.name, tie }, listen);
        if (reading && isLatest()) batch(() => take(reading));
      },
      hear() {},
      working: () => undefined,
      halted: (why) => (this.halted.value = why),
    });
  }

  /** Undefined after a failure, of which the user has been told. */
  async copy(copy: DocxCopy, tie: Tie | null = null): Promise<Uint8Array<ArrayBuffer> | undefined> {
    this.saving.value = true;
    const saved = await solver
      .ask("saveDocx", { request: { name: this.name, tie }, copy })
      .catch((error: Error) => ({ problem: error.message }));
    this.saving.value = false;
    if ("base64" in saved) return fromBase64(saved.base64);
    warn(`The document is as it was: ${saved.problem}.`);
    return undefined;
  }
}
