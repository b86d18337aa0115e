// Turns what the user picks or drops, zips and folders included, into named contents.

import { unzipSync } from "fflate";
import { warn } from "../notices.ts";
import { type Content, contentOf, faultInName, isWanted, kindOf, MOST_BYTES, MOST_FILES } from "./document.ts";

/** A file, with its path if it came in a folder. */
export type Picked = [path: string, file: File];

export interface Incoming {
  name: string;
  content: Content;
  /** Whether it came by itself, and not in a zip or a folder. */
  isLoose: boolean;
}

const TAKEN = "The workbench takes .odds, .md, .docx, .csv, .tsv, .txt, .xlsx, .ods, pictures and .zip.";

function adviceFor(name: string): string {
  if (/\.gdoc$/i.test(name))
    return "It is only a link. In Google Docs, choose File > Download > Microsoft Word (.docx).";
  if (/\.(doc|odt|rtf|pages|pdf)$/i.test(name))
    return "In the word processor that made it, save or export it as .docx.";
  return TAKEN;
}

/** Whether a text is what a spreadsheet saves with tabs, and no script that is indented or lined up with them. */
function isTabbed(content: Content): boolean {
  // A script must be UTF-8, and Excel's text is not.
  if (typeof content !== "string") return true;
  const lines = content
    .replace(/"[^"]*"/g, "cell")
    .split(/\r\n?|\n/)
    .filter((line) => line.trim() !== "");
  const rows = lines.filter((line) => /\S\t/.test(line) && !/^\s*[^\t]+\s=\s|\t#\s/.test(line));
  return rows.length > 1 && rows.length > lines.length / 2;
}

function taken(path: string, bytes: Uint8Array<ArrayBuffer>, isLoose: boolean): Incoming[] {
  const name = path.replace(/[\\:*?"<>|]/g, "-");
  const content = faultInName(name) ? undefined : contentOf(name, bytes);
  if (content === undefined) {
    const why = kindOf(name)
      ? (faultInName(name) ?? "It is not UTF-8 text: save it as UTF-8, and try again.")
      : adviceFor(name);
    warn(`${path} was not opened. ${why}`);
    return [];
  }
  // Notepad and mail programs add this ending to scripts.
  const isScript = /\.odds\.txt$/i.test(name) || (isLoose && /\.txt$/i.test(name) && !isTabbed(content));
  if (!isScript && /\.txt$/i.test(name) && !isTabbed(content)) return [];
  return isScript ? taken(name.replace(/(\.odds)?\.txt$/i, ".odds"), bytes, isLoose) : [{ name, content, isLoose }];
}

function unzipped(bytes: Uint8Array): Incoming[] {
  let [size, count] = [0, 0];
  const filter = ({ name, originalSize }: { name: string; originalSize: number }) => {
    if (name.endsWith("/") || !isWanted(name)) return false;
    [size, count] = [size + originalSize, count + 1];
    if (size > MOST_BYTES) throw new Error("it unpacks to more than the limit of 64 MB");
    if (count > MOST_FILES) throw new Error(`it holds more than the limit of ${MOST_FILES} documents`);
    return true;
  };
  const entries = Object.entries(unzipSync(bytes, { filter }));
  // Windows has been known to write its own slashes.
  const inside = entries.flatMap(([name, data]) => taken(name.replaceAll("\\", "/"), new Uint8Array(data), false));
  if (inside.length === 0) throw new Error("it holds no script, rulebook, sheet or picture");
  return inside;
}

export async function readPicked(picked: Picked[]): Promise<Incoming[]> {
  const incoming: Incoming[] = [];
  for (const [path, file] of picked) {
    try {
      if (file.size > MOST_BYTES) throw new Error("it is larger than the limit of 64 MB");
      const bytes = new Uint8Array(await file.arrayBuffer());
      incoming.push(...(/\.zip$/i.test(path) ? unzipped(bytes) : taken(path, bytes, !path.includes("/"))));
    } catch (error) {
      warn(`${path} was not opened: ${error instanceof Error ? error.message : error}.`);
    }
  }
  return incoming;
}

/** Says so if there are none, or too many. */
export function fromFolder(name: string, picked: Picked[]): Picked[] {
  const wanted = picked.filter(([path]) => isWanted(path.slice(path.indexOf("/") + 1)));
  if (wanted.length === 0) warn(`The folder ${name} was not opened: it holds no script, rulebook, sheet or picture.`);
  if (wanted.length <= MOST_FILES) return wanted;
  warn(`The folder ${name} was not opened: it holds more than the limit of ${MOST_FILES} documents.`);
  return [];
}

type Listed = { name: string } & ({ file(): Promise<File> } | { inside: AsyncIterable<Listed> });

/** Chromium's entries fail in a page that was opened from the disk, and the other browsers have no handles. */
async function* byHandle(folder: FileSystemDirectoryHandle): AsyncIterable<Listed> {
  for await (const one of folder.values()) {
    yield one.kind === "file"
      ? { name: one.name, file: () => one.getFile() }
      : { name: one.name, inside: byHandle(one) };
  }
}

async function* byEntry(folder: FileSystemDirectoryEntry): AsyncIterable<Listed> {
  const reader = folder.createReader();
  const next = () => new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
  for (let entries = await next(); entries.length > 0; entries = await next()) {
    for (const one of entries) {
      const file = () => new Promise<File>((resolve, reject) => (one as FileSystemFileEntry).file(resolve, reject));
      yield one.isFile
        ? { name: one.name, file }
        : { name: one.name, inside: byEntry(one as FileSystemDirectoryEntry) };
    }
  }
}

/** Stops just past the limit. */
async function walk(path: string, inside: AsyncIterable<Listed>, found: Picked[] = []): Promise<Picked[]> {
  for await (const one of inside) {
    if (found.length > MOST_FILES) break;
    if ("inside" in one && isWanted(`${one.name}/`)) await walk(`${path}${one.name}/`, one.inside, found);
    if ("file" in one && isWanted(one.name)) found.push([path + one.name, await one.file()]);
  }
  return found;
}

/** The documents in a folder and in those below it, each with `path` before its own. */
export const filesIn = (folder: FileSystemDirectoryHandle, path: string): Promise<Picked[]> =>
  walk(path, byHandle(folder));

type Dropped = DataTransferItem & { getAsFileSystemHandle?(): Promise<FileSystemDirectoryHandle> };

/** Must be called while the drop's event lasts. */
export async function fromDrop(items: DataTransferItemList): Promise<Picked[]> {
  const each = Array.from(items, async (item: Dropped): Promise<Picked[]> => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    if (!entry?.isDirectory) return file ? [[file.name, file]] : [];
    try {
      const handle = await item.getAsFileSystemHandle?.();
      const inside = handle ? byHandle(handle) : byEntry(entry as FileSystemDirectoryEntry);
      return fromFolder(entry.name, await walk(`${entry.name}/`, inside));
    } catch {
      warn(`This browser would not read the folder ${entry.name}. Use Open a folder, or drop a zip of it.`);
      return [];
    }
  });
  return (await Promise.all(each)).flat();
}
