// The documents as they were when the answers were pinned.

import { computed, signal } from "@preact/signals";
import { type Content, fromStored, kindOf, toStored } from "../documents/document.ts";
import { documents } from "../documents/shelf.ts";
import { remembered } from "../remembered.ts";
import type { StoredFile } from "./protocol.ts";

/** A larger workbook stays pinned only until the tab is reloaded. */
const MOST_BYTES_STORED = 500_000;

interface Pinned<Held> {
  id: string;
  name: string;
  content: Held;
}

const stored = remembered<Pinned<StoredFile>[] | null>("sessionStorage", "pin", null);

export const pinned = signal<Pinned<Content>[] | null>(
  stored.peek()?.map((one) => ({ ...one, content: fromStored(one.content) })) ?? null,
);

export function togglePin(): void {
  const read = documents.peek().filter(({ name }) => kindOf(name) !== "picture");
  const all = pinned.peek() ? null : read.map(({ id, name, content }) => ({ id, name, content }));
  const small = all?.filter(({ content }) => content.length <= MOST_BYTES_STORED);
  stored.value = small?.map((one) => ({ ...one, content: toStored(one.content) })) ?? null;
  pinned.value = all;
}

const namesNow = computed(() => {
  const now = (id: string) => documents.value.find((doc) => doc.id === id)?.name;
  return JSON.stringify(pinned.value?.map(({ id, name }) => now(id) ?? name) ?? []);
});

/** A document that has been renamed is there under its new name too. Other pinned files still use the old one. */
export const pinnedFiles = computed<ReadonlyMap<string, Content> | null>(() => {
  const names: string[] = JSON.parse(namesNow.value);
  const then = pinned.value?.map(({ name, content }) => [name, content] as const);
  return then ? new Map([...then, ...then.map(([name, content], at) => [names[at] ?? name, content] as const)]) : null;
});
