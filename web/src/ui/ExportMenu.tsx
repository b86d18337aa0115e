// Copies or saves an answer.

import { Download } from "lucide-preact";
import { stem } from "../documents/document.ts";
import { current } from "../documents/shelf.ts";
import { download } from "../documents/transfer.ts";
import { solver } from "../engine/engines.ts";
import type { ExportRequest, Format } from "../engine/protocol.ts";
import { tell, warn } from "../notices.ts";
import { Menu, type MenuItem } from "./controls.tsx";

type Subject = Omit<ExportRequest, "format">;

/** Twice the size, which prints well. */
const PNG_SCALE = 2;

async function written(subject: Subject, format: Format): Promise<string> {
  const text = await solver.ask("export", { ...subject, format });
  if (text === null) throw new Error("The engine has restarted since this was worked out. Run it again first.");
  return text;
}

async function png(subject: Subject): Promise<Blob> {
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(await written(subject, "svg"))}`;
  await image.decode();
  const canvas = new OffscreenCanvas(image.width * PNG_SCALE, image.height * PNG_SCALE);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob({ type: "image/png" });
}

const item = (label: string, work: () => Promise<void>): MenuItem => ({
  label,
  run: () => void work().catch((error) => warn(`That did not work. ${error instanceof Error ? error.message : error}`)),
});

/** Every answer of the script, with those that are too many to show. */
export function ExportAllMenu({ disabled }: { disabled: boolean }) {
  const save = (label: string, ending: string, format: Format) =>
    item(`Save as ${label}`, async () => {
      const text = await written({ cell: null, answer: null, view: "exactly" }, format);
      download(`${stem(current.peek()?.name ?? "")}-answers.${ending}`, text);
    });
  const items = [save("Markdown", "md", "markdown"), save("JSON", "json", "json")];
  return <Menu icon={Download} label="Save all the answers" items={items} disabled={disabled} />;
}

export function ExportMenu({ subject, name, disabled }: { subject: Subject; name: string; disabled: boolean }) {
  const text = async (format: Format, type = "text/plain") => new Blob([await written(subject, format)], { type });
  // The clipboard is handed promises, since Safari allows a copy only straight after the click.
  const copy = (label: string, parts: () => Record<string, Promise<Blob>>) =>
    item(`Copy as ${label}`, async () => {
      await navigator.clipboard.write([new ClipboardItem(parts())]);
      tell({ text: `Copied as ${label}.` });
    });
  const save = (label: string, ending: string, content: () => Promise<Blob>) =>
    item(`Save as ${label}`, async () =>
      download(`${stem(current.peek()?.name ?? "")}-${name}.${ending}`, await content()),
    );
  const items = [
    copy("a table", () => ({ "text/html": text("html", "text/html"), "text/plain": text("tsv") })),
    copy("PNG", () => ({ "image/png": png(subject) })),
    copy("SVG", () => ({ "text/plain": text("svg") })),
    copy("CSV", () => ({ "text/plain": text("csv") })),
    copy("Markdown", () => ({ "text/plain": text("markdown") })),
    { heading: "Save" },
    save("PNG", "png", () => png(subject)),
    save("SVG", "svg", () => text("svg")),
    save("CSV", "csv", () => text("excel")),
    save("Markdown", "md", () => text("markdown")),
    save("JSON", "json", () => text("json")),
  ];
  return <Menu icon={Download} label="Copy or save" items={items} disabled={disabled} />;
}
