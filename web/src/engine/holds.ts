// Work that is not started until the user asks again: it was stopped, or it brought the engine or the page down.

import { remembered } from "../remembered.ts";
import type { Failure } from "./messages.ts";

const MOST_REMEMBERED = 200;

export type Hold = Failure | "stopped" | "unfinished";

export const HOLDS: Record<Hold, string> = {
  stopped: "Stopped before this was worked out.",
  unfinished: "This was still running when the page closed, so it has not been started again.",
  stack: "This nests deeper than this browser allows. The engine has restarted, and nothing is lost.",
  memory: "This needs more memory than this browser allows. The engine has restarted, and nothing is lost.",
  fault: "The engine failed here, which is a fault in oddsmith. It has restarted, and nothing is lost.",
  stuck: "Stopped before this was worked out.",
};

const stored = remembered<[id: string, why: Hold][]>("localStorage", "held", []);
const holds = new Map(stored.peek());

/** By the id of the work. */
export const held: ReadonlyMap<string, Hold> = holds;

/** A failure may not come again in a later version or a roomier browser. */
function store(): void {
  stored.value = [...holds].filter(([, why]) => why === "stopped" || why === "unfinished").slice(-MOST_REMEMBERED);
}

export function hold(id: string, why: Hold): void {
  holds.set(id, why);
  store();
}

export function release(id: string): void {
  if (holds.delete(id)) store();
}

/** The id of this tab's long work. Other tabs learn of it only if this one closes, or crashes and is reloaded. */
export const underWay = remembered<string | null>("sessionStorage", "under-way", null);

function holdWhatIsUnderWay(): void {
  const id = underWay.peek();
  if (id !== null) hold(id, "unfinished");
  underWay.value = null;
}

holdWhatIsUnderWay();
addEventListener("pagehide", holdWhatIsUnderWay);
