// Where files go when they are opened or dropped.

import { batch } from "@preact/signals";
import { reads } from "../engine/engines.ts";
import { tell, warn } from "../notices.ts";
import { looseCopies } from "./copies.ts";
import { baseName, type Doc, folderOf, freeName, isCode, sameContent } from "./document.ts";
import { canOpenFolders, chooseFolder } from "./folders.ts";
import { fromFolder, type Incoming, type Picked, readPicked } from "./incoming.ts";
import { add, change, current, documents, isTaken, keep, named, open, remove, withId } from "./shelf.ts";

const ending = (name: string) => name.slice(name.lastIndexOf(".")).toLowerCase();

function added(name: string, { content }: Incoming): Doc {
  const doc = add(name, content);
  looseCopies.record(doc);
  return doc;
}

/** What was there stays beside it, unless it is read by the open document and can be had again from elsewhere. */
function replace(old: Doc, file: Incoming, reader?: Doc): Doc {
  if (sameContent(old.content, file.content)) return old.kept ? old : keep(old);
  const isSpare = reader && (!old.kept || looseCopies.holds(old));
  const earlier = isSpare
    ? undefined
    : add(freeName(old.name.replace(/\.[^.]*$/, " (earlier)$&"), isTaken), old.content);
  const doc = keep({ ...old, content: file.content });
  looseCopies.record(doc);
  const undo = () => {
    change(old.id, { content: old.content });
    if (earlier && withId(earlier.id) === earlier) remove(earlier);
  };
  const done =
    reader && reader.id !== old.id
      ? `${baseName(reader.name)} now reads your ${baseName(file.name)}.`
      : `${baseName(old.name)} has been replaced.`;
  const text = earlier ? `${done} The old one is ${baseName(earlier.name)}.` : done;
  tell({ text, action: { label: "Undo", run: undo } });
  return doc;
}

function put(name: string, file: Incoming, reader?: Doc): Doc {
  const old = named(name);
  return old ? replace(old, file, reader) : added(name, file);
}

/** A sheet under another name may be meant for the only one of its kind that the script reads. */
function offerInPlace(doc: Doc, file: Incoming, reader: Doc, read: string[]): void {
  const [only, ...others] = read.filter((name) => ending(name) === ending(doc.name));
  if (only === undefined || others.length > 0 || !/\.(csv|tsv|txt|xlsx|ods)/.test(ending(only))) return;
  const run = () => {
    put(only, file, reader);
    open(reader);
  };
  const text = `${baseName(reader.name)} reads ${baseName(only)}.`;
  tell({ text, action: { label: `Put ${baseName(doc.name)} in its place`, run } });
}

function openFirst(docs: readonly Doc[]): void {
  const first = docs.find(({ name }) => isCode(name)) ?? docs[0];
  if (first) open(first);
}

export async function openPicked(picked: Picked[]): Promise<void> {
  const incoming = await readPicked(picked);
  const shown = current.peek();
  const isAllLoose = incoming.length > 0 && incoming.every(({ isLoose }) => isLoose);
  const asked = shown && isAllLoose && isCode(shown.name) ? (await reads(shown.name)).files : [];
  // A sheet or a word processor's file is written elsewhere, so the open one is replaced by its next version too.
  const isWrittenElsewhere = shown && (!isCode(shown.name) || typeof shown.content !== "string");
  const read = [...(isWrittenElsewhere ? [shown.name] : []), ...asked.map(({ name }) => name)];
  const placeOf = ({ name }: Incoming) => read.find((one) => baseName(one).toLowerCase() === name.toLowerCase());
  // Files that come with a script of their own are not meant for the open one.
  const reader =
    shown && isAllLoose && incoming.every((file) => placeOf(file) || !isCode(file.name)) && withId(shown.id);
  batch(() => {
    if (!reader) return openFirst(incoming.map((file) => put(file.name, file)));
    if (!reader.kept) keep(reader);
    const docs = incoming.map((file) => {
      const place = placeOf(file);
      return place ? put(place, file, reader) : put(folderOf(reader.name) + file.name, file);
    });
    if (incoming.some(placeOf)) return;
    if (incoming.length === 1 && docs[0] && incoming[0] && isCode(reader.name))
      offerInPlace(docs[0], incoming[0], reader, read);
    openFirst(docs);
  });
}

export const openFiles = (files: Iterable<File>): Promise<void> =>
  openPicked(Array.from(files, (file) => [file.name, file]));

/** For a browser that cannot save into a folder. */
function copyFolder(): void {
  const input = Object.assign(document.createElement("input"), { type: "file", webkitdirectory: true });
  input.onchange = async () => {
    const picked = Array.from(input.files ?? [], (file): Picked => [file.webkitRelativePath, file]);
    const wanted = fromFolder(picked[0]?.[0].split("/")[0] ?? "", picked);
    await openPicked(wanted);
    if (wanted.length > 0) tell({ text: "These are copies. This browser cannot save into the folder itself." });
  };
  input.click();
}

export async function openFolder(): Promise<void> {
  if (!canOpenFolders) return copyFolder();
  try {
    const folder = await chooseFolder();
    if (!folder) return;
    const inside = documents.peek().filter(({ name }) => name.startsWith(folder.name));
    openFirst(inside.length > 0 ? inside : [add(`${folder.name}rules.odds`, "")]);
  } catch (error) {
    warn(`The folder was not opened. ${error instanceof Error ? error.message : error}`);
  }
}
