// Files on their way out.

import { zipSync } from "fflate";
import { looseCopies } from "./copies.ts";
import { baseName, type Content, type Doc, toBytes } from "./document.ts";
import { documents } from "./shelf.ts";

export function download(name: string, content: Content | Blob): void {
  const link = document.createElement("a");
  // As mere bytes, so that no browser chooses to show it.
  link.href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  link.download = baseName(name);
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}

export function downloadDocument(doc: Doc): void {
  download(doc.name, doc.content);
  if (doc.kept) looseCopies.record(doc);
}

export function downloadAll(): void {
  // Workbooks and pictures are packed already.
  const entry = ({ name, content }: Doc) => [name, [toBytes(content), { level: typeof content === "string" ? 6 : 0 }]];
  download("oddsmith.zip", zipSync(Object.fromEntries(documents.peek().map(entry))) as Uint8Array<ArrayBuffer>);
  for (const doc of documents.peek()) if (doc.kept) looseCopies.record(doc);
}
