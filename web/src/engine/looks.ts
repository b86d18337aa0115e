// How each document's statements are to be shown, as plain JSON that can be stored and shared.

import { signal } from "@preact/signals";
import type { AsideKind, Look, View } from "./protocol.ts";

export const USUAL_LOOK: Look = { view: "exactly", figures: null, asides: [], seed: 0, overlaid: false };

export const VIEWS: Record<View, string> = { exactly: "Exactly", atLeast: "At least", atMost: "At most" };

/** What each is called, and the button that asks for it. */
export const ASIDES: Record<AsideKind, { title: string; action: string }> = {
  explanation: { title: "Explanation", action: "Explain" },
  levers: { title: "Levers", action: "What matters?" },
  throw: { title: "Throw", action: "Roll" },
  lookup: { title: "Table", action: "As one throw" },
};

/** It belongs to the statement with this text that is nearest to `at`. */
export interface SavedLook {
  at: number;
  statement: string;
  look: Look;
}

/** By document id. Statements that look as usual are left out. */
export const looks = signal<ReadonlyMap<string, SavedLook[]>>(new Map());

export function setLooks(id: string, list: SavedLook[]): void {
  if (JSON.stringify(list) === JSON.stringify(looks.peek().get(id) ?? [])) return;
  const all = new Map(looks.peek());
  if (list.length > 0) all.set(id, list);
  else all.delete(id);
  looks.value = all;
}

/** What can be used of a list that was stored, or that came from a stranger. */
export function validLooks(list: unknown): SavedLook[] {
  const valid = ({ view, figures, asides, seed, overlaid }: Partial<Look>): Look => ({
    view: typeof view === "string" && Object.hasOwn(VIEWS, view) ? view : "exactly",
    figures: typeof figures === "boolean" ? figures : null,
    asides: (Object.keys(ASIDES) as AsideKind[]).filter((kind) => Array.isArray(asides) && asides.includes(kind)),
    seed: typeof seed === "number" ? seed >>> 0 : 0,
    overlaid: overlaid === true,
  });
  return (Array.isArray(list) ? list : [])
    .filter((one) => Number.isInteger(one?.at) && typeof one.statement === "string" && one.statement && one.look)
    .map(({ at, statement, look }) => ({ at, statement, look: valid(look) }));
}
