// A script's rows, kept up to date with the engine's answers.

import type { ChangeDesc } from "@codemirror/state";
import type { EditorView } from "@codemirror/view";
import { batch, type Signal, signal } from "@preact/signals";
import type { Doc } from "../documents/document.ts";
import { type Basis, basisOf } from "../editor/fixes.ts";
import { underline } from "../editor/problems.ts";
import { solver } from "../engine/engines.ts";
import { type Hold, held, hold, release } from "../engine/holds.ts";
import { looks, setLooks, USUAL_LOOK } from "../engine/looks.ts";
import type { Heard, Range } from "../engine/messages.ts";
import type { Cell, Look, Shown, SincePin, View, Wishes } from "../engine/protocol.ts";
import { type Job, submit } from "../engine/runner.ts";
import { matched, type Row, restored, savedLooks } from "./rows.ts";

const MOST_GONE = 100;

const isSame = (a: unknown, b: unknown) => JSON.stringify(a) === JSON.stringify(b);

/** Spares the page from drawing what has not changed. */
function update<T>(shown: Signal<T>, value: T): void {
  if (!isSame(shown.peek(), value)) shown.value = value;
}

export class Notebook {
  readonly rows = signal<Row[]>([]);
  readonly overlay = signal<Shown | null>(null);
  readonly overlayView = signal<View>("exactly");
  readonly sincePin = signal<SincePin | null>(null);
  readonly busy = signal(true);
  /** Why nothing at all is being worked out. */
  readonly halted = signal<Hold | null>(null);
  /** What the engine was last asked about. */
  basis!: Basis;
  view!: EditorView;
  width = 0;
  private gone: Row[] = [];
  /** The id of the work that belongs to no one statement. */
  private readonly whole: string;

  constructor(private readonly file: Pick<Doc, "id" | "name">) {
    this.whole = `script:${file.name}`;
  }

  start(view: EditorView): void {
    this.view = view;
    this.basis = basisOf(this.file.name, view);
    this.rows.value = restored(looks.peek().get(this.file.id) ?? [], view.state.doc.toString());
  }

  follow(changes: ChangeDesc): void {
    for (const row of this.rows.peek()) row.follow(changes);
    release(this.whole);
  }

  restyle(row: Row, changes: Partial<Look>): void {
    const look = { ...row.look.peek(), ...changes };
    row.look.value = isSame(look, USUAL_LOOK) ? USUAL_LOOK : look;
    setLooks(this.file.id, savedLooks(this.rows.peek()));
    this.run([row]);
  }

  retry(row?: Row): void {
    release(row?.cell.peek()?.id ?? this.whole);
    if (row) row.cell.value = null;
    this.run(row && [row]);
  }

  run(affected = this.rows.peek()): void {
    const basis = basisOf(this.file.name, this.view);
    this.basis = basis;
    batch(() => {
      for (const row of affected) row.state.value = "stale";
      this.halted.value = held.get(this.whole) ?? null;
      this.busy.value = !held.has(this.whole);
    });
    submit(held.has(this.whole) ? undefined : this.job(basis));
  }

  private job(basis: Basis): Job {
    const wishes = this.rows
      .peek()
      .filter((row) => row.hasWishes && row.to > row.from)
      .map(({ from, look, stopped }) => ({ at: from, look: look.peek(), stopped }));
    let working: { index: number | null; id: string } | undefined;
    const hear = (report: Heard) => {
      // A report is of no use once the text has changed, though the next run has not begun.
      if (this.basis !== basis || this.view.state.doc !== basis.doc) return;
      if (report.event === "outline") this.outline(report.statements, wishes);
      if (report.event === "overlay") update(this.overlay, report.shown);
      if (report.event === "working") {
        working = report;
        const row = this.rows.peek()[report.index ?? -1];
        if (row) row.state.value = "working";
      }
      if (report.event === "cell") {
        working = undefined;
        this.fill(report.index, report.cell);
      }
      if (report.event === "pin") {
        update(this.sincePin, report.all);
        this.rows.peek().forEach((row, index) => {
          const moved = report.each[index];
          update(row.moved, moved ? { ...moved, of: row.cell.peek()?.id ?? null } : null);
        });
      }
    };
    return {
      start: async (listen, isLatest) => {
        const request = { name: basis.name, text: basis.doc.toString(), width: this.width, held: [...held.keys()] };
        await solver.ask("script", { ...request, wishes, overlayView: this.overlayView.peek() }, listen);
        if (isLatest()) this.busy.value = false;
      },
      hear: (reports) =>
        batch(() => {
          reports.forEach(hear);
          if (reports.some(({ event }) => event === "cell" || event === "outline")) this.underline();
        }),
      working: () => working?.id ?? this.whole,
      halted: (why) => {
        if (why === "stopped") for (const row of this.rows.peek()) row.stopped = row.state.peek() !== "current";
        this.run([]);
      },
    };
  }

  private outline(statements: Range[], sent: Wishes[]): void {
    const old = this.rows.peek();
    const { rows, left } = matched(old, this.gone, statements, this.basis.doc);
    this.gone = left.filter((row) => row.hasWishes).slice(0, MOST_GONE);
    for (const row of left) row.state.value = "stale";
    if (rows.length !== old.length || rows.some((row, index) => row !== old[index])) this.rows.value = rows;
    setLooks(this.file.id, savedLooks(rows));

    // The wishes were sent by place, before it was known which statement had become which.
    const granted = new Map(sent.map((wishes) => [rows.find(({ to }) => to >= wishes.at), wishes]));
    const isGranted = (row: Row) => {
      const { look, stopped } = granted.get(row) ?? { look: USUAL_LOOK, stopped: false };
      return look === row.look.peek() && stopped === row.stopped;
    };
    if (!rows.every((row) => row.to === row.from || isGranted(row))) this.run();
  }

  private fill(index: number, cell: Cell): void {
    const row = this.rows.peek()[index];
    if (!row) return;
    if (cell.isHeld && cell.id !== null && row.stopped && !held.has(cell.id)) hold(cell.id, "stopped");
    if (!cell.isHeld && !cell.waitsFor) row.earlier = cell.answers;
    row.stopped = false;
    update(row.cell, cell);
    row.state.value = "current";
  }

  private underline(): void {
    const current = this.rows.peek().filter((row) => row.state.peek() === "current");
    const problems = current.flatMap((row) => row.cell.peek()?.problems ?? []);
    underline(this.view, this.basis, problems);
  }
}
