// LibreOffice Calc, to make workbooks as a user would and to read what the page copies.

import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { pathToFileURL } from "node:url";
import { root } from "./browser.ts";

/** Writes `content` at `path`, and gives it as Calc saves it with another ending. */
export function throughCalc(path: string, content: string | Uint8Array, ending: string): Buffer {
  writeFileSync(path, content);
  const profile = `-env:UserInstallation=${pathToFileURL(`${root}target/web/office`)}`;
  const filter = path.endsWith(".html") ? ["--infilter=HTML (StarCalc)"] : [];
  execFileSync("soffice", [profile, "--headless", ...filter, "--convert-to", ending, "--outdir", dirname(path), path]);
  return readFileSync(path.replace(/\w+$/, ending));
}

/** Each row of a flat ods, with a number for a cell that holds one, and else its text. */
export function cellsOf(flat: string): (number | string)[][] {
  const cell = ([, attributes = "", inside = ""]: RegExpMatchArray) => {
    const number = /office:value="([^"]*)"/.exec(attributes)?.[1];
    const kind = /office:value-type="(\w+)"/.exec(attributes)?.[1];
    const text = kind === "string" ? inside.replace(/<[^>]*>/g, "").trim() : `a ${kind}`;
    return Array(Number(/columns-repeated="(\d+)"/.exec(attributes)?.[1] ?? 1)).fill(number ? Number(number) : text);
  };
  const rows = Array.from(flat.matchAll(/<table:table-row.*?<\/table:table-row>/gs), ([row]) =>
    [...row.matchAll(/<table:table-cell([^>]*[^/])>(.*?)<\/table:table-cell>/gs)].flatMap(cell),
  );
  return rows.filter((row) => row.length > 0);
}
