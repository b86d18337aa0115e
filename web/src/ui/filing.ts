// Duplicating, renaming and deleting a document, with the files that it reads.

import { batch } from "@preact/signals";
import { baseName, type Doc, isCode } from "../documents/document.ts";
import { deleteFileOf } from "../documents/folders.ts";
import type { Shared } from "../documents/link.ts";
import type { Need } from "../documents/needs.ts";
import { add, change, keep, named, open, remove } from "../documents/shelf.ts";
import { reads } from "../engine/engines.ts";
import { tell } from "../notices.ts";

export interface Needs {
  found: Need[];
  /** False if slow work was cut short, which might have read more. */
  complete: boolean;
}

export async function needsOf(doc: Doc): Promise<Needs> {
  if (!isCode(doc.name)) return { found: [], complete: true };
  const { files, complete } = await reads(doc.name);
  const found = files.flatMap(({ name, tabs }) => {
    const needed = named(name);
    return needed && needed.id !== doc.id ? [{ doc: needed, tabs }] : [];
  });
  return { found, complete };
}

export async function duplicate(doc: Doc): Promise<void> {
  const { found } = await needsOf(doc);
  batch(() => {
    for (const { doc: needed } of found) if (named(needed.name)?.kept === false) keep(needed);
    open(add(doc.name, doc.content));
  });
}

/** `copies` are the files that it reads, under the names that it will look for. */
export function rename(doc: Doc, name: string, copies: Shared): void {
  batch(() => {
    for (const [place, content] of copies) add(place, content);
    change(doc.id, { name });
  });
  if (name !== doc.name) deleteFileOf(doc);
}

export function discard(doc: Doc): void {
  remove(doc);
  deleteFileOf(doc);
  const undo = { label: "Undo", run: () => open(add(doc.name, doc.content)) };
  if (doc.kept) tell({ text: `Deleted ${baseName(doc.name)}.`, action: undo });
}
