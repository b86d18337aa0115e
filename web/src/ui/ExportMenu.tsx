// Copies or saves an answer, or all of a script's.

import { Download } from "lucide-preact";
import { stem } from "../documents/document.ts";
import { current } from "../documents/shelf.ts";
import { download } from "../documents/transfer.ts";
import { solver } from "../engine/engines.ts";
import { HOLDS, held } from "../engine/holds.ts";
import type { Cell, ExportRequest, Format } from "../engine/protocol.ts";
import { messageOf, tell, warn } from "../notices.ts";
import { Menu, type MenuItem } from "./controls.tsx";
import type { Notebook } from "./notebook.ts";
import { counted } from "./wording.ts";

type Subject = Omit<ExportRequest, "format">;

/** Twice the size, which prints well. */
const PNG_SCALE = 2;
/** The largest canvas that every browser will draw. */
const MOST_PIXELS = { side: 16384, all: 4096 * 4096 };

async function written(subject: Subject, format: Format): Promise<string> {
  const text = await solver.ask("export", { ...subject, format });
  if (text === null) throw new Error("The engine has restarted since this was worked out. Run it again first.");
  return text;
}

async function png(subject: Subject): Promise<Blob> {
  const svg = await written(subject, "svg");
  const [width = 0, height = 0] = /viewBox="0 0 (\S+) (\S+)"/.exec(svg)?.slice(1).map(Number) ?? [];
  const scale = Math.min(
    PNG_SCALE,
    MOST_PIXELS.side / Math.max(width, height),
    Math.sqrt(MOST_PIXELS.all / (width * height)),
  );
  if (scale < 1) throw new Error("This is too large for a PNG. Save it as SVG or CSV.");
  const image = Object.assign(new Image(), { src: `data:image/svg+xml,${encodeURIComponent(svg)}` });
  await image.decode();
  const canvas = new OffscreenCanvas(Math.floor(width * scale), Math.floor(height * scale));
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob({ type: "image/png" });
}

const item = (label: string, work: () => Promise<void>): MenuItem => ({
  label,
  run: () => void work().catch((error) => warn(`That did not work. ${messageOf(error)}`)),
});

function whyUnanswered(cell: Cell | null): string | undefined {
  if (cell?.isHeld) return HOLDS[held.get(cell.id ?? "") ?? "stopped"];
  if (cell?.waitsFor) return `It needs line ${cell.waitsFor.line}, which has a mistake.`;
  return cell?.problems.find(({ severity }) => severity === "error")?.message;
}

function fenced(text: string): string {
  const fence = "`".repeat(Math.max(2, ...(text.match(/`+/g) ?? []).map(({ length }) => length)) + 1);
  return `${fence}\n${text}\n${fence}\n`;
}

/** Each question with its answers, those too many to show included, or with the reason that it has none. */
async function saveAll(notebook: Notebook, format: "markdown" | "json", ending: string): Promise<void> {
  let unanswered = 0;
  const each = notebook.rows.peek().map(async ({ statement: source, cell, look }, index) => {
    const message = whyUnanswered(cell.peek());
    const answers = await written({ cell: index, answer: null, view: look.peek().view, figures: true }, format);
    if (message !== undefined) unanswered++;
    if (format === "json")
      return answers + (message ? `${JSON.stringify({ kind: "unanswered", source, message })}\n` : "");
    const parts = [answers, message ? `**No answer.**\n\n${fenced(message)}` : ""].filter(Boolean);
    return parts.length > 0 ? [fenced(source), ...parts].join("\n") : "";
  });
  const all = (await Promise.all(each)).filter(Boolean);
  download(`${stem(notebook.basis.name)}-answers.${ending}`, all.join(format === "json" ? "" : "\n"));
  if (unanswered > 0)
    tell({ text: `${counted(unanswered, "statement has", "statements have")} no answer, and the file says why.` });
}

export function ExportAllMenu({ notebook }: { notebook: Notebook }) {
  const items = [
    item("Save as Markdown", () => saveAll(notebook, "markdown", "md")),
    item("Save as JSON Lines", () => saveAll(notebook, "json", "jsonl")),
  ];
  const disabled = notebook.busy.value || notebook.halted.value !== null;
  return <Menu icon={Download} label="Save all the answers" items={items} disabled={disabled} />;
}

export function ExportMenu({ subject, name, disabled }: { subject: Subject; name: string; disabled: boolean }) {
  const text = async (format: Format, type = "text/plain") => new Blob([await written(subject, format)], { type });
  // The clipboard is handed promises, since Safari allows a copy only straight after the click.
  const copy = (label: string, parts: () => Record<string, Promise<Blob>>) =>
    item(`Copy as ${label}`, async () => {
      const promised = parts();
      const copying = navigator.clipboard.write([new ClipboardItem(promised)]);
      // A part's own failure says more than the clipboard's.
      await Promise.all([...Object.values(promised), copying]);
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
