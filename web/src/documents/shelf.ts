// The user's documents, saved at every change and kept in step with other tabs.

import { batch, computed, signal } from "@preact/signals";
import { tell } from "../notices.ts";
import { remembered } from "../remembered.ts";
import { baseName, type Content, type Doc, folderOf, freeName, sameContent, topFolderOf } from "./document.ts";
import { advanced, descends, newId } from "./lineage.ts";
import * as storage from "./storage.ts";

export const documents = signal<readonly Doc[]>([]);
export const files = computed(() => new Map(documents.value.map((doc) => [doc.name, doc.content])));

const lastOpened = remembered<string | null>("localStorage", "open", null);
const openId = remembered("sessionStorage", "open", lastOpened.peek());
/** The name of the open document that was deleted elsewhere, since another may be put in its place. */
const awaitedName = signal<string | null>(null);
export const current = computed(
  () =>
    documents.value.find((doc) => doc.id === openId.value) ??
    documents.value.find((doc) => doc.name === awaitedName.value) ??
    documents.value[0],
);

/** The documents whose latest changes could not be stored, by id, and why. */
export const refused = signal<ReadonlyMap<string, "full" | "forbidden">>(new Map());

/** Whether the page is showing a saved page's answers alone. Its steppers then leave nothing in the browser. */
export const folded = signal(false);

/** The versions that the database has yet to take, each with the note that stands in for it meanwhile. */
const unsaved = new Map<string, { doc: Doc; note: storage.Note | undefined; isTried?: boolean }>();
/** The ids of the documents that came on a visit with each one, and that it may need. */
const companions = new Map<string, string[]>();
const otherTabs = new BroadcastChannel("oddsmith");

let queue: Promise<void> = Promise.resolve();
/** Runs after all the storing and fetching that has been asked for so far. */
export function inTurn(work: () => void | Promise<void>): Promise<void> {
  queue = queue.then(work).catch(reportError);
  return queue;
}

export const withId = (id: string): Doc | undefined => documents.peek().find((doc) => doc.id === id);
export const named = (name: string): Doc | undefined => documents.peek().find((doc) => doc.name === name);
export const isTaken = (name: string): boolean =>
  documents.peek().some((doc) => doc.name === name || (name.endsWith("/") && doc.name.startsWith(name)));
export const hasUnsavedWork = (): boolean => [...unsaved.values()].some(({ note }) => !note);

export function open(doc: Doc): void {
  openId.value = doc.id;
  if (doc.kept) lastOpened.value = doc.id;
}

const { compare } = new Intl.Collator(undefined, { numeric: true });

function put(doc: Doc): void {
  const others = documents.peek().filter((other) => other.id !== doc.id);
  const isAfter = ({ name }: Doc) => (compare(folderOf(name), folderOf(doc.name)) || compare(name, doc.name)) > 0;
  const place = others.findIndex(isAfter);
  documents.value = others.toSpliced(place < 0 ? others.length : place, 0, doc);
}

function setRefusal(id: string, why?: "full" | "forbidden"): void {
  if (refused.peek().get(id) === why) return;
  const others = [...refused.peek()].filter(([other]) => other !== id);
  refused.value = new Map(why ? [...others, [id, why]] : others);
}

/** Each is stored by itself and tried once, so that one which does not fit neither stops nor slows the others. */
async function saveAll(): Promise<void> {
  const waiting = [...unsaved.values()].filter(({ isTried }) => !isTried);
  const save = async (version: (typeof waiting)[number]) => {
    const { doc, note } = version;
    version.isTried = true;
    try {
      const theirs = await storage.save(doc);
      if (unsaved.get(doc.id) === version) unsaved.delete(doc.id);
      if (theirs && withId(doc.id)) merge(theirs);
      note?.drop();
      setRefusal(doc.id);
    } catch (error) {
      const why = error instanceof Error && error.name === "QuotaExceededError" ? "full" : "forbidden";
      if (withId(doc.id)) setRefusal(doc.id, note ? undefined : why);
    }
  };
  await Promise.all(waiting.map(save));
  if (waiting.length > 0) otherTabs.postMessage(waiting.map(({ doc }) => doc.id));
}

function store(changed: Doc): Doc {
  const doc = { ...changed, kept: true, lineage: advanced(changed.lineage) };
  unsaved.set(doc.id, { doc, note: storage.note(doc) });
  put(doc);
  void inTurn(saveAll);
  return doc;
}

/** Stores a document, with the visitors that came with it. */
export function keep(doc: Doc): Doc {
  return batch(() => {
    const wasOpen = current.peek()?.id === doc.id;
    for (const other of companions.get(doc.id)?.map(withId) ?? []) {
      if (other && !other.kept && other.id !== doc.id) store(other);
    }
    const kept = store(doc);
    if (wasOpen) open(kept);
    return kept;
  });
}

export function change(id: string, changes: { name?: string; content?: Content }): void {
  const doc = withId(id);
  if (doc && !doc.kept && folded.peek()) put({ ...doc, ...changes });
  else if (doc) keep({ ...doc, ...changes });
}

/** Never replaces a document: a name that is taken gets a number. */
export function add(name: string, content: Content, kept = true): Doc {
  const doc = { id: newId(), name: freeName(name, isTaken), content, kept, lineage: [] };
  if (kept) return store(doc);
  put(doc);
  return doc;
}

/** Shows someone else's files in a folder of their own, unless they are here already. Gives the first. */
export function visit(folder: string, visitors: [name: string, content: Content][]): Doc | undefined {
  const clashes = (folder: string) =>
    visitors.some(([name, content]) => !sameContent(named(folder + name)?.content ?? content, content));
  const free = freeName(`${folder}/`, clashes);
  return batch(() => {
    const party = visitors.map(([name, content]) => named(free + name) ?? add(free + name, content, false));
    const ids = party.map(({ id }) => id);
    for (const id of ids) companions.set(id, ids);
    return party[0];
  });
}

function forget(id: string): void {
  if (current.peek()?.id === id) awaitedName.value = current.peek()?.name ?? null;
  documents.value = documents.peek().filter((doc) => doc.id !== id);
  unsaved.delete(id);
  setRefusal(id);
}

export function remove(doc: Doc): void {
  forget(doc.id);
  if (!doc.kept) return;
  void inTurn(async () => {
    await storage.erase(doc.id).catch(() => {});
    otherTabs.postMessage([doc.id]);
    // There may be room now.
    for (const version of unsaved.values()) version.isTried = false;
    await saveAll();
  });
}

/** Takes in a version from elsewhere. If both have changed, this tab's goes on under another name. */
function merge(theirs: Doc): void {
  const mine = withId(theirs.id);
  if (mine && descends(mine.lineage, theirs.lineage)) return;
  batch(() => {
    const wasOpen = current.peek()?.id === theirs.id;
    unsaved.get(theirs.id)?.note?.drop();
    unsaved.delete(theirs.id);
    put(theirs);
    if (!mine || descends(theirs.lineage, mine.lineage) || sameContent(mine.content, theirs.content)) return;
    const copy = add(mine.name, mine.content);
    if (wasOpen) open(copy);
    const text = `Another tab changed ${baseName(mine.name)} too. The other version is ${baseName(theirs.name)}, and this one is ${baseName(copy.name)}.`;
    tell({ text, warning: true });
  });
}

/** Two tabs can give one name to two documents. The older keeps it, and visitors make way together. */
function partNamesakes(): void {
  const owners = new Map<string, Doc>();
  const byClaim = documents.peek().toSorted((a, b) => Number(b.kept) - Number(a.kept) || (a.id < b.id ? -1 : 1));
  for (const doc of byClaim.flatMap(({ id }) => withId(id) ?? [])) {
    const [owner, folder] = [owners.get(doc.name), topFolderOf(doc.name)];
    if (!owner) {
      owners.set(doc.name, doc);
    } else if (!doc.kept && folder !== "") {
      const free = freeName(folder, isTaken);
      const party = documents.peek().filter((other) => !other.kept && other.name.startsWith(folder));
      for (const one of party) put({ ...one, name: free + one.name.slice(folder.length) });
      partNamesakes();
      return;
    } else if (!doc.kept || sameContent(owner.content, doc.content)) {
      remove(doc);
    } else {
      change(doc.id, { name: freeName(doc.name, isTaken) });
    }
  }
}

async function changedElsewhere(ids: string[]): Promise<void> {
  const stored = await Promise.all(ids.map(storage.load));
  batch(() => {
    ids.forEach((id, index) => {
      const [mine, theirs] = [withId(id), stored[index]];
      if (theirs) merge(theirs);
      if (theirs || !mine?.kept || unsaved.has(id)) return;
      if (current.peek()?.id === id) tell({ text: `${baseName(mine.name)} was deleted in another tab.` });
      forget(id);
    });
    partNamesakes();
  });
}

/** Gives the records that could not be read. They are left as they are. */
export async function loadShelf(): Promise<string[]> {
  // Notes first: another tab drops one only once the database has what it held.
  const notes = storage.leftNotes();
  const unreadable = notes.filter(({ doc }) => !doc).map(({ text }) => text);
  otherTabs.onmessage = ({ data }: MessageEvent<string[]>) => inTurn(() => changedElsewhere(data).catch(() => {}));
  await inTurn(async () => {
    const stored = await storage.loadAll().catch(() => ({ docs: [], unreadable: [] }));
    unreadable.push(...stored.unreadable);
    batch(() => {
      stored.docs.forEach(put);
      for (const note of notes) recover(note);
      partNamesakes();
    });
  });
  void inTurn(saveAll);
  return unreadable;
}

function recover(note: storage.Note): void {
  if (!note.doc) return;
  merge(note.doc);
  if (withId(note.doc.id) !== note.doc) note.drop();
  else unsaved.set(note.doc.id, { doc: note.doc, note });
}
