// A statement's identity. Its row goes with it through edits, and carries its answer, its look and its stopped state.

import type { ChangeDesc, Text } from "@codemirror/state";
import { type Signal, signal } from "@preact/signals";
import { type SavedLook, USUAL_LOOK } from "../engine/looks.ts";
import type { Range } from "../engine/messages.ts";
import type { Cell, Moved, Shown } from "../engine/protocol.ts";

let lastKey = 0;

export class Row implements Range {
  readonly key = ++lastKey;
  readonly cell: Signal<Cell | null> = signal(null);
  /** `stale` from an edit until the engine has spoken of this row again. */
  readonly state = signal<"current" | "stale" | "working">("stale");
  readonly look = signal(USUAL_LOOK);
  /** How far it has moved since the pin, and the id of the cell of which that was said. */
  readonly moved = signal<(Moved & { of: string | null }) | null>(null);
  /** It was stopped while it waited its turn, and the engine has not yet named its work. */
  stopped = false;
  /** The last answers that it had, to be shown faded while it waits for a broken line. */
  earlier: Shown[] = [];
  element: HTMLElement | null = null;

  constructor(
    public from: number,
    public to: number,
    /** As it was when the engine last read it. */
    public statement: string,
  ) {}

  get hasWishes(): boolean {
    return this.stopped || this.look.peek() !== USUAL_LOOK;
  }

  follow(changes: ChangeDesc): void {
    this.from = changes.mapPos(this.from, 1);
    this.to = Math.max(this.from, changes.mapPos(this.to, -1));
  }
}

export const savedLooks = (rows: Row[]): SavedLook[] =>
  rows.flatMap(({ from, statement, look }) =>
    look.peek() === USUAL_LOOK ? [] : [{ at: from, statement, look: look.peek() }],
  );

export function restored(saved: SavedLook[], text: string): Row[] {
  const rows = saved.flatMap(({ at, statement, look }) => {
    const near = [text.lastIndexOf(statement, at), text.indexOf(statement, at)].filter((from) => from >= 0);
    const [from] = near.sort((a, b) => Math.abs(a - at) - Math.abs(b - at));
    if (from === undefined) return [];
    const row = new Row(from, from + statement.length, statement);
    row.look.value = look;
    return [row];
  });
  return rows.sort((a, b) => a.from - b.from);
}

/**
 * The row of each statement, and the rows that are left over. `gone` has the rows of statements that were deleted
 * earlier, which Undo or a paste may bring back.
 */
export function matched(old: Row[], gone: Row[], statements: Range[], doc: Text): { rows: Row[]; left: Row[] } {
  const free = new Set([...old, ...gone]);
  let first = 0;
  const slots = statements.map(({ from, to }) => {
    while ((old[first]?.to ?? from) < from) first++;
    let end = first;
    while ((old[end]?.from ?? to + 1) <= to) end++;
    const shared = (row: Row) => Math.min(to, row.to) - Math.max(from, row.from);
    const touching = old.slice(first, end).sort((a, b) => shared(b) - shared(a));
    const overlapping = touching.filter((row) => shared(row) > 0);
    return { from, to, statement: doc.sliceString(from, to), touching, overlapping, row: undefined as Row | undefined };
  });
  const claim = (candidates: (slot: (typeof slots)[number]) => Row[]) => {
    for (const slot of slots) {
      slot.row ??= candidates(slot).find((row) => free.has(row));
      if (slot.row) free.delete(slot.row);
    }
  };
  // Unchanged; edited in place; moved or brought back; typed over.
  claim(({ overlapping, statement }) => overlapping.filter((row) => row.statement === statement));
  claim(({ overlapping }) => overlapping);
  const byText = new Map<string, Row[]>();
  for (const row of free) byText.set(row.statement, [...(byText.get(row.statement) ?? []), row]);
  claim(({ statement }) => byText.get(statement) ?? []);
  claim(({ touching }) => touching);
  const rows = slots.map(({ from, to, statement, row }) =>
    Object.assign(row ?? new Row(from, to, statement), { from, to, statement }),
  );
  return { rows, left: [...free] };
}
