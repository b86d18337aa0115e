// Cuts a workbook down to the tabs that a script read, before it is sent to someone else.
//
// Only what is listed here is kept. So other tabs go, and with them comments, formulas, pictures, the author's name and
// the folder that it was saved in.

import { strFromU8, strToU8, type Unzipped, unzipSync, type Zippable, zipSync } from "fflate";

/** A tab's name, or null for the one that a script gets when it names none. */
export type WantedTabs = readonly (string | null)[];

const MOST_UNPACKED_BYTES = 256 << 20;

export const isWorkbook = (bytes: Uint8Array): boolean => strFromU8(bytes.subarray(0, 4), true) === "PK\x03\x04";

const all = (within: Document | Element, name: string) => Array.from(within.getElementsByTagNameNS("*", name));
const attribute = (element: Element, name: string) => [...element.attributes].find((one) => one.localName === name);
const value = (element: Element, name: string) => attribute(element, name)?.value ?? "";

function keepOnly(elements: Iterable<Element>, isKept: (element: Element, index: number) => boolean): void {
  [...elements].forEach((element, index) => {
    if (!isKept(element, index)) element.remove();
  });
}

const keepChildren = (parent: Element, names: string[]) =>
  keepOnly(parent.children, ({ localName }) => names.includes(localName));

/** As the engine finds them. */
function chosen(tabs: Element[], wanted: WantedTabs, isHidden: (tab: Element) => boolean): Element[] {
  const plain = (name: string) => name.trim().toLowerCase();
  const found = (name: string | null) => {
    if (name === null) return tabs.filter((tab) => tabs.length === 1 || !isHidden(tab));
    const exact = tabs.find((tab) => value(tab, "name") === name);
    return exact ?? tabs.find((tab) => plain(value(tab, "name")) === plain(name)) ?? [];
  };
  return [...new Set(wanted.flatMap(found))];
}

class Parts {
  private readonly kept = new Map<string, Document>();

  constructor(private readonly entries: Unzipped) {}

  private nameOf(path: string): string | undefined {
    return Object.keys(this.entries).find((name) => name.replaceAll("\\", "/").toLowerCase() === path.toLowerCase());
  }

  has(path: string): boolean {
    return this.nameOf(path) !== undefined;
  }

  isKept(path: string): boolean {
    return this.kept.has(path);
  }

  /** Its root element, whose changes are written. */
  keep(path: string): Element {
    const text = strFromU8(this.entries[this.nameOf(path) ?? path] ?? new Uint8Array());
    const part = new DOMParser().parseFromString(text, "application/xml");
    if (all(part, "parsererror").length > 0) throw new Error(`its part ${path} cannot be read`);
    this.kept.set(path, part);
    return part.documentElement;
  }

  zipped(first: Zippable = {}): Uint8Array<ArrayBuffer> {
    const written = [...this.kept].map(([path, part]) => [path, strToU8(new XMLSerializer().serializeToString(part))]);
    return new Uint8Array(zipSync({ ...first, ...Object.fromEntries(written) }));
  }
}

function xlsx(parts: Parts, wanted: WantedTabs): Uint8Array<ArrayBuffer> {
  const pathOf = (link: Element, folder: string) => {
    const target = value(link, "Target");
    return target.startsWith("/") ? target.slice(1) : folder + target;
  };
  const book = parts.keep("xl/workbook.xml");
  const links = all(parts.keep("xl/_rels/workbook.xml.rels"), "Relationship");
  keepChildren(book, ["workbookPr", "sheets", "calcPr"]);
  // Its formulas may hold 0 for want of a value, which the engine must still be able to tell.
  const isUncalculated = all(book, "calcPr").some((settings) => /^(1|true)$/.test(value(settings, "fullCalcOnLoad")));
  const tabs = chosen(all(book, "sheet"), wanted, (tab) => /hidden/i.test(value(tab, "state")));
  keepOnly(all(book, "sheet"), (tab) => tabs.includes(tab));

  const usedTexts = new Set<number>();
  for (const link of links.filter((link) => tabs.some((tab) => value(tab, "id") === value(link, "Id")))) {
    const sheet = parts.keep(pathOf(link, "xl/"));
    keepChildren(sheet, ["dimension", "cols", "sheetData", "mergeCells"]);
    for (const cell of all(sheet, "c")) {
      const [stored] = all(cell, "v");
      if (value(cell, "t") === "s") usedTexts.add(Number(stored?.textContent));
      if (stored?.textContent && !(isUncalculated && Number(stored.textContent) === 0)) keepChildren(cell, ["v"]);
    }
  }
  if (parts.has("xl/styles.xml")) parts.keep("xl/styles.xml");
  if (parts.has("xl/sharedStrings.xml")) {
    all(parts.keep("xl/sharedStrings.xml"), "si").forEach((text, index) => {
      if (!usedTexts.has(index)) text.replaceChildren();
    });
  }
  keepOnly(links, (link) => parts.isKept(pathOf(link, "xl/")));
  keepOnly(all(parts.keep("_rels/.rels"), "Relationship"), (link) => parts.isKept(pathOf(link, "")));
  keepOnly(all(parts.keep("[Content_Types].xml"), "Override"), (type) =>
    parts.isKept(value(type, "PartName").slice(1)),
  );
  return parts.zipped();
}

function ods(parts: Parts, wanted: WantedTabs, mimetype: Uint8Array): Uint8Array<ArrayBuffer> {
  const content = parts.keep("content.xml");
  const hiding = all(content, "table-properties").filter((properties) => value(properties, "display") === "false");
  const isHidden = (tab: Element) =>
    hiding.some(({ parentElement: style }) => style && value(style, "name") === value(tab, "style-name"));
  for (const book of all(content, "spreadsheet")) {
    const tabs = [...book.children].filter(({ localName }) => localName === "table");
    const kept = chosen(tabs, wanted, isHidden);
    keepOnly(book.children, (child) => kept.includes(child) || child.localName === "calculation-settings");
  }
  for (const name of ["annotation", "shapes", "frame", "named-expressions", "table-source", "scripts"]) {
    keepOnly(all(content, name), () => false);
  }
  for (const cell of all(content, "table-cell")) {
    const formula = attribute(cell, "formula");
    if (formula && attribute(cell, "value-type")) cell.removeAttributeNode(formula);
  }
  const isListed = (path: string) => path === "/" || parts.isKept(path);
  keepOnly(all(parts.keep("META-INF/manifest.xml"), "file-entry"), (entry) => isListed(value(entry, "full-path")));
  return parts.zipped({ mimetype: [mimetype, { level: 0 }] });
}

/** Throws if it is no xlsx or ods that can be read. */
export function withOnlyTabs(bytes: Uint8Array, wanted: WantedTabs): Uint8Array<ArrayBuffer> {
  let size = 0;
  const entries = unzipSync(bytes, {
    filter({ name, originalSize }) {
      const isRead = /\.(xml|rels)$|^mimetype$/i.test(name);
      size += isRead ? originalSize : 0;
      if (size > MOST_UNPACKED_BYTES) throw new Error("it is too large");
      return isRead;
    },
  });
  return entries.mimetype ? ods(new Parts(entries), wanted, entries.mimetype) : xlsx(new Parts(entries), wanted);
}
