// Which version of each document is known to lie in a file. Every tab shares the record.

import { signal } from "@preact/signals";
import type { Doc } from "./document.ts";
import { type Lineage, sameVersion } from "./lineage.ts";

export interface Copy {
  name: string;
  lineage: Lineage;
  /** The file's time, by which a change from outside is noticed. */
  modified?: number;
}

const PREFIX = "oddsmith:copy:";

const revision = signal(0);
addEventListener("storage", ({ key }) => key?.startsWith(PREFIX) && revision.value++);

class Copies {
  /** For a browser that will not store them. */
  private readonly unstored = new Map<string, Copy>();

  constructor(private readonly kind: string) {}

  private key(doc: Doc): string {
    return `${PREFIX}${this.kind}:${doc.id}`;
  }

  of(doc: Doc): Copy | undefined {
    revision.value;
    try {
      return this.unstored.get(doc.id) ?? JSON.parse(localStorage.getItem(this.key(doc)) ?? "null") ?? undefined;
    } catch {
      return undefined;
    }
  }

  /** Whether the file holds the document as it is now. */
  holds(doc: Doc): boolean {
    const copy = this.of(doc);
    return copy !== undefined && sameVersion(copy.lineage, doc.lineage);
  }

  record(doc: Doc, modified?: number): void {
    const copy = { name: doc.name, lineage: doc.lineage, modified };
    try {
      localStorage.setItem(this.key(doc), JSON.stringify(copy));
      this.unstored.delete(doc.id);
    } catch {
      this.unstored.set(doc.id, copy);
    }
    revision.value = revision.peek() + 1;
  }

  forget(doc: Doc): void {
    try {
      localStorage.removeItem(this.key(doc));
    } catch {}
  }
}

/** Drops the records of documents that are gone. */
export function forgetCopiesBut(docs: readonly Doc[]): void {
  const ids = new Set(docs.map(({ id }) => id));
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
    for (const key of keys) if (!ids.has(key.slice(key.lastIndexOf(":") + 1))) localStorage.removeItem(key);
  } catch {}
}

/** Files that a document was opened from, or downloaded as. */
export const looseCopies = new Copies("loose");
/** Files in a folder that the page saves into. */
export const folderCopies = new Copies("folder");
