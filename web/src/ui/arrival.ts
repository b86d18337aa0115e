// What a visit opens on: a shared link, a saved page's document, earlier work, or a short example.

import { batch, effect } from "@preact/signals";
import { welcome } from "embedded";
import { carried } from "../carried.ts";
import { forgetCopiesBut } from "../documents/copies.ts";
import { baseName, folderOf, fromStored, kindOf } from "../documents/document.ts";
import { followFolders } from "../documents/folders.ts";
import { carriedParcel } from "../documents/handout.ts";
import { isLink, LINK, PAGE, type Parcel, type Shared, unpack } from "../documents/link.ts";
import { add, current, documents, folded, hasUnsavedWork, loadShelf, open, visit } from "../documents/shelf.ts";
import { download } from "../documents/transfer.ts";
import { settings } from "../engine/engines.ts";
import { looks, setLooks, validLooks } from "../engine/looks.ts";
import { messageOf, tell, warn } from "../notices.ts";
import { remembered } from "../remembered.ts";
import { askToPersist } from "./Keeping.tsx";
import { validSettings } from "./Settings.tsx";

const forgetLink = () => history.replaceState(null, "", location.href.replace(/#.*/, ""));

function show(folder: string, parcel: Parcel): void {
  batch(() => {
    const doc = visit(folder, parcel.files);
    if (!doc) return;
    if (parcel.settings !== undefined) settings.value = validSettings(parcel.settings);
    if (parcel.looks !== undefined) setLooks(doc.id, validLooks(parcel.looks));
    open(doc);
  });
}

async function followLink(): Promise<void> {
  const hash = location.hash;
  if (!isLink(hash)) return;
  try {
    show("shared", await unpack(hash.slice(1), LINK));
  } catch (error) {
    warn(`${messageOf(error)} Your own documents are untouched.`);
    forgetLink();
    return;
  }
  // Until it is stored, the address is all that would bring it back after a reload.
  const id = current.peek()?.id;
  effect(() => {
    if (documents.value.find((doc) => doc.id === id)?.kept !== false && location.hash === hash) forgetLink();
  });
}

async function openCarried(packed: string): Promise<void> {
  try {
    const parcel = await unpack(packed, PAGE);
    show("shared", parcel);
    folded.value = ["script", "draft"].includes(kindOf(parcel.files[0]?.[0] ?? "") ?? "");
  } catch (error) {
    warn(messageOf(error));
  }
}

/** `path` is a file of the cookbook, or a folder with a rulebook in it. */
export function openExample(path: string): void {
  const examples: Shared = Object.entries(carried().examples).map(([name, stored]) => [name, fromStored(stored)]);
  const inside = examples.filter(([name]) => name.startsWith(`${path}/`));
  const first = examples.find(([name]) => name === path) ?? inside.findLast(([name]) => name.endsWith(".md"));
  if (!first) return;
  const folder = folderOf(first[0]);
  const party = new Set([first, ...inside.filter(([name]) => name.startsWith(folder))]);
  // The cookbook spells its files' names out, and the tests open every example.
  for (const [, content] of party) {
    for (const other of examples) {
      if (other[0].startsWith(folder) && String(content).includes(`${baseName(other[0])}"`)) party.add(other);
    }
  }
  const files: Shared = [...party].map(([name, content]) => [name.slice(folder.length), content]);
  show(inside.length > 0 ? path : "cookbook", { files });
}

/** A stored document opens with the views that it had. */
function rememberLooks(): void {
  const stored = remembered<Record<string, unknown>>("localStorage", "looks", {});
  for (const { id } of documents.peek()) setLooks(id, validLooks(stored.peek()[id]));
  let last = looks.peek();
  effect(() => {
    if (looks.value !== last) stored.value = Object.fromEntries(looks.value);
    last = looks.value;
  });
}

export async function arrive(): Promise<void> {
  const unreadable = await loadShelf();
  forgetCopiesBut(documents.peek());
  rememberLooks();
  if (unreadable.length > 0) {
    tell({
      text: "Some stored work is damaged, or comes from a later version of the workbench. It has been left as it is.",
      warning: true,
      action: { label: "Download it", run: () => download("oddsmith-unreadable.txt", unreadable.join("\n\n")) },
    });
  }
  addEventListener("hashchange", followLink);
  addEventListener("beforeunload", (event) => hasUnsavedWork() && event.preventDefault());
  const packed = carriedParcel();
  await (packed !== undefined && !isLink(location.hash) ? openCarried(packed) : followLink());
  if (documents.peek().length === 0) add("welcome.odds", welcome, false);
  askToPersist();
  followFolders();
}
