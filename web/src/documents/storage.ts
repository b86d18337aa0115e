// The stored form, which docs/workbench.md describes.
//
// Documents live in IndexedDB, whose writes a closing tab may drop. So each change to a text is first noted in
// `localStorage`, at once, and the note is removed when the database has it. Version 1 kept whole documents in the form
// of those notes, so one path both recovers a last key and migrates.

import { type DBSchema, type IDBPDatabase, openDB } from "idb";
import { type Content, type Doc, fromStored } from "./document.ts";
import { descends, type Lineage, THIS_TAB } from "./lineage.ts";

const VERSION = 2;
const NOTE_VERSION = 1;
const NOTE_KEY = /^oddsmith:(?:document|unsaved:[^:]*):(.*)$/;

interface Stored {
  version: number;
  id: string;
  name: string;
  lineage: Lineage;
  content: Content;
}

interface Stores extends DBSchema {
  documents: { key: string; value: Stored };
  folders: { key: string; value: FileSystemDirectoryHandle };
}

let connection: Promise<IDBPDatabase<Stores>> | undefined;

/** Rejects if storage is forbidden. */
export async function database(): Promise<IDBPDatabase<Stores>> {
  connection ??= openDB<Stores>("oddsmith", 1, {
    upgrade(database) {
      database.createObjectStore("documents", { keyPath: "id" });
      database.createObjectStore("folders");
    },
    // A later version of the page wants to change the database's shape.
    blocking: () => void connection?.then((open) => open.close()),
    terminated() {
      connection = undefined;
    },
  });
  return connection;
}

/** The writes that have yet to hear what is stored. */
const undecided = new Set<{ abort(): void }>();

// WebKit freezes a page that is left, and a transaction that awaits that page would block the next one for good.
addEventListener("pagehide", () => {
  void connection?.then((open) => open.close()).catch(() => {});
  connection = undefined;
  for (const transaction of undecided) transaction.abort();
  undecided.clear();
});

function parsed(record: Stored | undefined): Doc | undefined {
  if (record?.version !== VERSION) return undefined;
  const { id, name, lineage, content } = record;
  const isWhole = typeof name === "string" && Array.isArray(lineage) && lineage.every((one) => one?.length === 2);
  const hasContent = typeof content === "string" || content instanceof Uint8Array;
  return isWhole && hasContent ? { id, name, lineage, content, kept: true } : undefined;
}

export async function load(id: string): Promise<Doc | undefined> {
  return parsed(await (await database()).get("documents", id));
}

/** Every document, and as text the records that are damaged or come from a later version. */
export async function loadAll(): Promise<{ docs: Doc[]; unreadable: string[] }> {
  const records = await (await database()).getAll("documents");
  return {
    docs: records.flatMap((record) => parsed(record) ?? []),
    unreadable: records.filter((record) => !parsed(record)).map((record) => JSON.stringify(record)),
  };
}

/** Gives the stored version in place of writing over it, if `doc` did not grow from that. Rejects if storage fails. */
export async function save({ id, name, lineage, content }: Doc): Promise<Doc | undefined> {
  const transaction = (await database()).transaction("documents", "readwrite", { durability: "strict" });
  const { store, done } = transaction;
  const write = async () => {
    undecided.add(transaction);
    const stored = parsed(await store.get(id).finally(() => undecided.delete(transaction)));
    const theirs = stored && !descends(lineage, stored.lineage) ? stored : undefined;
    const written = theirs ? undefined : store.put({ version: VERSION, id, name, lineage, content });
    transaction.commit();
    await written;
    return theirs;
  };
  return (await Promise.all([write(), done]))[0];
}

export async function erase(id: string): Promise<void> {
  for (const key of noteKeys()) if (NOTE_KEY.exec(key)?.[1] === id) localStorage.removeItem(key);
  await (await database()).delete("documents", id);
}

export interface Note {
  /** Undefined if the note is damaged, or comes from a later version. */
  doc: Doc | undefined;
  text: string;
  /** Removes it, unless it has been written again since. */
  drop(): void;
}

function noteAt(key: string, text: string, doc: Doc | undefined): Note {
  return { doc, text, drop: () => localStorage.getItem(key) === text && localStorage.removeItem(key) };
}

/** Undefined if there is no room for it, or it is no text. */
export function note(doc: Doc): Note | undefined {
  if (typeof doc.content !== "string") return undefined;
  const key = `oddsmith:unsaved:${THIS_TAB}:${doc.id}`;
  const text = JSON.stringify({ version: NOTE_VERSION, name: doc.name, lineage: doc.lineage, text: doc.content });
  try {
    localStorage.setItem(key, text);
    return noteAt(key, text, doc);
  } catch {
    return undefined;
  }
}

function noteKeys(): string[] {
  try {
    return Object.keys(localStorage).filter((key) => NOTE_KEY.test(key));
  } catch {
    return [];
  }
}

/** What closed tabs, and version 1, have left outside the database. */
export function leftNotes(): Note[] {
  return noteKeys().map((key) => {
    const [text, id = ""] = [localStorage.getItem(key) ?? "", NOTE_KEY.exec(key)?.[1]];
    try {
      const fields = JSON.parse(text);
      const record = { ...fields, version: VERSION, id, content: fromStored(fields) };
      return noteAt(key, text, fields.version === NOTE_VERSION ? parsed(record) : undefined);
    } catch {
      return noteAt(key, text, undefined);
    }
  });
}
