// Two engines, so that colours and completion never wait for an answer.

import { computed, signal } from "@preact/signals";
import { kindOf } from "../documents/document.ts";
import { files } from "../documents/shelf.ts";
import { remembered } from "../remembered.ts";
import { Engine, firstWorker } from "./engine.ts";
import { pinnedFiles } from "./pin.ts";
import type { Reads, Settings } from "./protocol.ts";

export const usualSettings: Settings = { method: "auto", effort: 1, seed: 0, samples: null, digits: null };

/** They last only as long as the tab, so that a forgotten seed or method cannot follow anyone home. */
export const settings = remembered("sessionStorage", "settings", usualSettings);

/** The assistant need only know that a picture is there. */
const withBlankPictures = computed(
  () => new Map([...files.value].map(([name, content]) => [name, kindOf(name) === "picture" ? "" : content])),
);

export const solver = new Engine(
  () => ({
    files: files.peek(),
    settings: settings.peek(),
    pinned: pinnedFiles.peek(),
  }),
  firstWorker,
);
export const assistant = new Engine(() => ({ files: withBlankPictures.peek(), settings: usualSettings, pinned: null }));

/** The documents that a script or a draft reads, or looks for in vain. It need not be open. */
export const reads = (name: string): Promise<Reads> =>
  assistant.ask("reads", { name }).catch(() => ({ files: [], complete: false }));

/** Set while work has gone on long enough to be worth showing. */
export const progress = signal<{ done: number | null; budgetUsed: number; stop(): void } | null>(null);
