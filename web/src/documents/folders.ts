// Folders on the disk that the page saves into. The documents whose names start with a folder's are its files.

import { batch, effect, signal } from "@preact/signals";
import { tell } from "../notices.ts";
import { folderCopies } from "./copies.ts";
import {
  baseName,
  type Content,
  contentOf,
  type Doc,
  faultInName,
  freeName,
  MOST_BYTES,
  MOST_FILES,
  sameContent,
  topFolderOf,
} from "./document.ts";
import { filesIn, type Picked } from "./incoming.ts";
import { descends } from "./lineage.ts";
import { add, change, current, documents, inTurn, isTaken, named, open, remove, withId } from "./shelf.ts";
import { database } from "./storage.ts";

/** The parts of the File System Access API that only Chromium has. */
interface Handle extends FileSystemDirectoryHandle {
  queryPermission(wanted: typeof ACCESS): Promise<PermissionState>;
  requestPermission(wanted: typeof ACCESS): Promise<PermissionState>;
}
const picker = window as { showDirectoryPicker?(wanted: typeof ACCESS): Promise<Handle> };

const ACCESS = { mode: "readwrite" } as const;
const WRITE_AFTER_MS = 250;

export interface Folder {
  /** With its slash. */
  readonly name: string;
  readonly handle: Handle;
  /** Why nothing is being saved into it, if nothing is. */
  readonly trouble?: { needsLeave: true } | { needsLeave?: false; message: string };
}

export const canOpenFolders = picker.showDirectoryPicker !== undefined;
export const folders = signal<readonly Folder[]>([]);

export const folderHolding = (doc: Doc): Folder | undefined =>
  doc.kept ? folders.value.find(({ name }) => name === topFolderOf(doc.name)) : undefined;

const documentsIn = (folder: Folder) => documents.peek().filter((doc) => doc.kept && doc.name.startsWith(folder.name));

async function parentOf(folder: Folder, name: string, create: boolean): Promise<FileSystemDirectoryHandle> {
  let parent: FileSystemDirectoryHandle = folder.handle;
  for (const part of name.split("/").slice(1, -1)) parent = await parent.getDirectoryHandle(part, { create });
  return parent;
}

async function fileAt(folder: Folder, name: string): Promise<File | undefined> {
  try {
    return await (await (await parentOf(folder, name, false)).getFileHandle(baseName(name))).getFile();
  } catch (error) {
    if (error instanceof Error && error.name === "NotFoundError") return undefined;
    throw error;
  }
}

async function listed({ name, handle }: Folder): Promise<Picked[]> {
  const found = await filesIn(handle, name);
  if (found.length > MOST_FILES) throw new Error(`It holds more than the limit of ${MOST_FILES} documents.`);
  return found.filter(([name]) => !faultInName(name));
}

async function read(name: string, file: File): Promise<Content | undefined> {
  return file.size > MOST_BYTES ? undefined : contentOf(name, new Uint8Array(await file.arrayBuffer()));
}

async function write(folder: Folder, doc: Doc): Promise<void> {
  const handle = await (await parentOf(folder, doc.name, true)).getFileHandle(baseName(doc.name), { create: true });
  const stream = await handle.createWritable();
  await stream.write(doc.content);
  await stream.close();
  folderCopies.record(doc, (await handle.getFile()).lastModified);
}

/** Whichever of the document and its file has changed is copied to the other. If both have, both are kept. */
async function reconcile(folder: Folder, doc: Doc): Promise<void> {
  const copy = folderCopies.of(doc);
  const isChanged = !folderCopies.holds(doc);
  // Another tab has written a version that is still on its way to this one.
  if (copy && isChanged && descends(copy.lineage, doc.lineage)) return;
  const file = await fileAt(folder, doc.name);
  if (!file || (copy?.name === doc.name && copy.modified === file.lastModified)) {
    if (isChanged) await write(folder, doc);
    else if (!file && withId(doc.id) === doc) remove(doc);
    return;
  }
  const content = await read(doc.name, file);
  if (content === undefined) throw new Error(`Its ${baseName(doc.name)} is too large, or is not UTF-8 text.`);
  if (withId(doc.id) !== doc) return;
  batch(() => {
    if (!sameContent(content, doc.content)) {
      if (isChanged) {
        const mine = add(doc.name, doc.content);
        if (current.peek() === doc) open(mine);
        tell({
          text: `${baseName(doc.name)} was changed on the disk too. This page's version is ${baseName(mine.name)}.`,
          warning: true,
        });
      }
      change(doc.id, { content });
    }
    folderCopies.record(withId(doc.id) ?? doc, file.lastModified);
  });
}

async function writeChanges(folder: Folder): Promise<void> {
  for (const doc of documentsIn(folder)) if (!folderCopies.holds(doc)) await reconcile(folder, doc);
}

async function readAndWrite(folder: Folder): Promise<void> {
  // Listed first, so that a folder which has gone is not taken for an empty one.
  const all = await listed(folder);
  for (const doc of documentsIn(folder)) await reconcile(folder, doc);
  const found: [name: string, content: Content, modified: number][] = [];
  for (const [name, file] of all.filter(([name]) => !named(name))) {
    const content = await read(name, file);
    if (content !== undefined) found.push([name, content, file.lastModified]);
  }
  batch(() => {
    for (const [name, content, modified] of found) if (!named(name)) folderCopies.record(add(name, content), modified);
  });
}

/** One piece of work at a time, among all tabs. */
function attend(folder: Folder, work: (folder: Folder) => Promise<void>): Promise<void> {
  return navigator.locks.request("oddsmith folders", async () => {
    await inTurn(() => {});
    if (!folders.peek().some(({ name }) => name === folder.name)) return;
    let trouble: Folder["trouble"];
    try {
      if ((await folder.handle.queryPermission(ACCESS)) === "granted") await work(folder);
      else trouble = { needsLeave: true };
    } catch (error) {
      trouble = { message: error instanceof Error ? error.message : String(error) };
    }
    folders.value = folders.peek().map((one) => (one.name === folder.name ? { ...one, trouble } : one));
  });
}

/** Must be called straight after a click. */
export async function resume(folder: Folder): Promise<void> {
  await folder.handle.requestPermission(ACCESS);
  await attend(folder, readAndWrite);
}

/** Undefined if the user chose none. Rejects if it cannot be read. */
export async function chooseFolder(): Promise<Folder | undefined> {
  const handle = await picker.showDirectoryPicker?.(ACCESS).catch((error) => {
    if (error.name !== "AbortError") throw error;
  });
  if (!handle) return undefined;
  for (const known of folders.peek()) {
    if (await known.handle.isSameEntry(handle)) return attend(known, readAndWrite).then(() => known);
  }
  const isInUse = (name: string) => isTaken(name) || folders.peek().some((other) => other.name === name);
  const folder = { name: freeName(`${handle.name.replace(/[\\:*?"<>|]/g, "-")}/`, isInUse), handle };
  await listed(folder);
  await (await database()).put("folders", handle, folder.name);
  folders.value = [...folders.peek(), folder];
  await attend(folder, readAndWrite);
  return folder;
}

/** Its files stay on the disk. A document that could not be written stays in the browser. */
export async function closeFolder(folder: Folder): Promise<void> {
  await attend(folder, writeChanges);
  await (await database()).delete("folders", folder.name);
  batch(() => {
    folders.value = folders.peek().filter(({ name }) => name !== folder.name);
    for (const doc of documentsIn(folder)) {
      if (folderCopies.holds(doc)) remove(doc);
      folderCopies.forget(doc);
    }
  });
}

/** For a document that was deleted or renamed. A file that has been changed from outside is spared. */
export function deleteFileOf(doc: Doc): void {
  const folder = folderHolding(doc);
  if (!folder) return;
  const before = folderCopies.of(doc);
  void attend(folder, async () => {
    // A write that was already on its way may have gone under either name.
    const copy = [folderCopies.of(doc), before].find((one) => one?.name === doc.name);
    const file = await fileAt(folder, doc.name);
    await writeChanges(folder);
    if (!file || named(doc.name) || copy?.modified !== file.lastModified) return;
    await (await parentOf(folder, doc.name, false)).removeEntry(baseName(doc.name));
  });
}

async function lookAgain(): Promise<void> {
  const store = (await database()).transaction("folders").store;
  const [names, handles] = await Promise.all([store.getAllKeys(), store.getAll()]);
  const known = (name: string) => folders.peek().find((folder) => folder.name === name);
  folders.value = names.map((name, index) => known(name) ?? { name, handle: handles[index] as Handle });
  for (const folder of folders.peek()) await attend(folder, readAndWrite);
}

/** Changes are written as they are made, and a folder is read again whenever the user comes back to the page. */
export function followFolders(): void {
  if (!canOpenFolders) return;
  const look = () => void lookAgain().catch(() => {});
  look();
  addEventListener("focus", look);
  let isDue = false;
  effect(() => {
    documents.value;
    if (isDue) return;
    isDue = true;
    setTimeout(() => {
      isDue = false;
      for (const folder of folders.peek()) void attend(folder, writeChanges);
    }, WRITE_AFTER_MS);
  });
}
