// What a word processor or a spreadsheet puts on the clipboard, as Markdown.

import Turndown from "turndown";

const converter = new Turndown({
  headingStyle: "atx",
  bulletListMarker: "-",
  emDelimiter: "*",
  codeBlockStyle: "fenced",
});

// The author may have typed claims and code spans already.
converter.escape = (text) => text;

/** The first row heads a Markdown table, whether or not the word processor calls it a heading. */
converter.addRule("table", {
  filter: "table",
  replacement(_, table) {
    const text = (cell: HTMLElement) => converter.turndown(cell).replace(/\s+/g, " ").replaceAll("|", "\\|");
    const rows = Array.from((table as HTMLTableElement).rows, ({ cells }) =>
      Array.from(cells).flatMap((cell) => [text(cell), ...Array<string>(cell.colSpan - 1).fill("")]),
    );
    const width = Math.max(0, ...rows.map((row) => row.length));
    const line = (row: string[]) => `| ${Array.from({ length: width }, (_, at) => row[at] ?? "").join(" | ")} |\n`;
    const [headings = [], ...body] = rows;
    return width === 0 ? "" : `\n\n${line(headings)}|${"---|".repeat(width)}\n${body.map(line).join("")}\n`;
  },
});

/** Google Docs styles its text where others use elements, and wraps the whole in a `b` that is not bold. */
function tidy(body: HTMLElement): void {
  for (const unseen of body.querySelectorAll("style, script, title, img")) unseen.remove();
  for (const element of body.querySelectorAll<HTMLElement>("b, span")) {
    const { fontWeight, fontStyle } = element.style;
    const isBold = element.localName === "span" && (fontWeight === "bold" || Number(fontWeight) >= 600);
    for (const name of [isBold && "strong", fontStyle === "italic" && "em"]) {
      if (!name || element.closest("h1, h2, h3, h4, h5, h6")) continue;
      const wrapper = body.ownerDocument.createElement(name);
      wrapper.append(...element.childNodes);
      element.append(wrapper);
    }
    if (fontWeight === "normal") element.replaceWith(...element.childNodes);
  }
}

/** Null where the plain text is better: a few words, one cell, or what is Markdown already. */
export function markdownOf(html: string, plain: string): string | null {
  const { body } = new DOMParser().parseFromString(html, "text/html");
  const hasStructure = body.querySelector("h1, h2, h3, h4, h5, h6, table, li") !== null;
  const hasParagraphs = body.querySelectorAll("p").length > 1 && !/^(#+ |\||```)/m.test(plain);
  if (!/[\n\t]/.test(plain.trim()) || !(hasStructure || hasParagraphs)) return null;
  tidy(body);
  return converter.turndown(body);
}
