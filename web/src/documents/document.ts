// A document is a plain file. Its name is its path, and tells its kind.

import type { StoredFile } from "../engine/protocol.ts";
import type { Lineage } from "./lineage.ts";

export type Content = string | Uint8Array<ArrayBuffer>;
export type Kind = "script" | "draft" | "docx" | "sheet" | "picture";

export interface Doc {
  readonly id: string;
  readonly name: string;
  readonly content: Content;
  /** An example or a shared document is not stored until it is changed or kept. */
  readonly kept: boolean;
  readonly lineage: Lineage;
}

/** The largest file that is opened. */
export const MOST_BYTES = 64 << 20;
/** The most that are taken from one folder. */
export const MOST_FILES = 1000;

const KINDS: [Kind, RegExp][] = [
  ["script", /\.odds$/i],
  ["draft", /\.(md|markdown)$/i],
  ["docx", /\.docx$/i],
  ["sheet", /\.(csv|tsv|txt|xlsx|ods)$/i],
  ["picture", /\.(png|jpe?g|gif|svg|webp|avif)$/i],
];

export const kindOf = (name: string): Kind | undefined => KINDS.find(([, ending]) => ending.test(name))?.[0];
/** Whether it is run, and so can read other files. */
export const isCode = (name: string): boolean => ["script", "draft", "docx"].includes(kindOf(name) ?? "");
export const baseName = (name: string): string => name.slice(name.lastIndexOf("/") + 1);
export const folderOf = (name: string): string => name.slice(0, name.lastIndexOf("/") + 1);
/** The outermost folder, with its slash. */
export const topFolderOf = (name: string): string => name.slice(0, name.indexOf("/") + 1);
export const stem = (name: string): string => baseName(name).replace(/\.[^.]*$/, "");

/** Why `name` cannot be a file's path, if it cannot. */
export function faultInName(name: string): string | undefined {
  if (name.length > 200) return "A name may have at most 200 characters.";
  if (/[\\:*?"<>|\p{Cc}\p{Cs}]/u.test(name)) return 'A name cannot hold any of \\ : * ? " < > |';
  if (name.split("/").some((part) => /^\.*$/.test(part.trim()))) return "Give it a name.";
  if (!kindOf(name)) return "End it with .odds for a script, .md for a rulebook, or .csv for a sheet.";
  return undefined;
}

/** Whether a file, or a folder with its slash, is worth taking from a folder or a zip: no tool's own, and no lock. */
export const isWanted = (path: string): boolean =>
  !/(^|\/)(\.|~\$|__MACOSX\/|node_modules\/)/.test(path) && (path.endsWith("/") || kindOf(path) !== undefined);

/** `name`, or else `name 2` and so on. */
export function freeName(name: string, isTaken: (name: string) => boolean): string {
  let free = name;
  for (let count = 2; isTaken(free); count++) free = name.replace(/(\.[^./]*|\/)?$/, ` ${count}$1`);
  return free;
}

export function toBase64(bytes: Uint8Array): string {
  let binary = "";
  for (let at = 0; at < bytes.length; at += 0x8000) binary += String.fromCharCode(...bytes.subarray(at, at + 0x8000));
  return btoa(binary);
}

export function fromBase64(base64: string): Uint8Array<ArrayBuffer> {
  const binary = atob(base64);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
  return bytes;
}

export const toStored = (content: Content): StoredFile =>
  typeof content === "string" ? { text: content } : { base64: toBase64(content) };

/** Throws if `stored` is not what `toStored` writes. */
export function fromStored(stored: { text?: unknown; base64?: unknown }): Content {
  if (typeof stored.text === "string") return stored.text;
  if (typeof stored.base64 === "string") return fromBase64(stored.base64);
  throw new Error("neither text nor bytes");
}

export const toBytes = (content: Content): Uint8Array<ArrayBuffer> =>
  typeof content === "string" ? new TextEncoder().encode(content) : content;

/** A sheet that is not UTF-8 stays as bytes, which the engine knows how to read. Other text must be UTF-8. */
export function contentOf(name: string, bytes: Uint8Array<ArrayBuffer>): Content | undefined {
  const kind = kindOf(name);
  if (kind === "picture" || kind === "docx" || /\.(xlsx|ods)$/i.test(name)) return bytes;
  try {
    const text = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
    if (!text.includes("\0")) return text;
  } catch {}
  return kind === "sheet" ? bytes : undefined;
}

export function sameContent(a: Content, b: Content): boolean {
  if (a === b || typeof a === "string" || typeof b === "string") return a === b;
  return a.length === b.length && a.every((byte, at) => byte === b[at]);
}

/** The editor knows neither byte-order marks nor Windows line ends. */
export const editable = (text: string): string => text.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");

/** Gives edited text the mark and the line ends of the file that it came from. */
export function inFormOf(original: string, edited: string): string {
  const lineEnd = /\r\n?|\n/.exec(original)?.[0] ?? "\n";
  return (
    (original.startsWith("\uFEFF") ? "\uFEFF" : "") + (lineEnd === "\n" ? edited : edited.replaceAll("\n", lineEnd))
  );
}
