// Turns what is pasted into what the open document wants: rows in a sheet, Markdown in a draft, and else a new sheet.

import type { Extension } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { dsvFormat, tsvParseRows } from "d3-dsv";
import { baseName, folderOf, kindOf } from "../documents/document.ts";
import { openFiles } from "../documents/opening.ts";
import { add, current, open } from "../documents/shelf.ts";
import { tell } from "../notices.ts";
import { markdownOf } from "./markdown.ts";

/** A definition, a comment, a call or a roll, none of which is a sheet's heading. */
const CODE = /=|#\s*[^\s#].*\S|\w\([^)]|^\d*d\d/;

/** The rows of what was copied from a spreadsheet, or none if it is anything else. */
function cellsIn(clipboard: DataTransfer): string[][] {
  const rows = tsvParseRows(clipboard.getData("text/plain"));
  const isGrid = rows.every((row) => row.length > 1 && row.length === rows[0]?.length) && rows.some((row) => row[0]);
  const isTable = /<table/i.test(clipboard.getData("text/html"));
  return isGrid && (isTable || !rows[0]?.some((cell) => CODE.test(cell))) ? rows : [];
}

function paste(view: EditorView, text: string): true {
  view.dispatch(view.state.replaceSelection(text), { userEvent: "input.paste", scrollIntoView: true });
  return true;
}

/** What must stand round a block of lines at the cursor, for it to run into no other. */
function apart({ state }: EditorView, block: string, gap: string): string {
  const { from, to } = state.selection.main;
  const before = from === 0 ? gap : (/\n*$/.exec(state.sliceDoc(Math.max(0, from - gap.length), from))?.[0] ?? "");
  const after = to === state.doc.length ? gap : (/^\n*/.exec(state.sliceDoc(to, to + gap.length))?.[0] ?? "");
  return gap.slice(before.length) + block + gap.slice(after.length);
}

export const pastingRows = (name: string): Extension =>
  EditorView.domEventHandlers({
    paste({ clipboardData }, view) {
      const text = clipboardData?.getData("text/plain") ?? "";
      if (!text.includes("\t")) return false;
      const { from, to } = view.state.selection.main;
      const rest = view.state.sliceDoc(0, from) + view.state.sliceDoc(to);
      const headings = /^.*[,;\t].*$/m.exec(rest)?.[0] ?? "";
      const usual = /\.tsv$/i.test(name) ? "\t" : ",";
      const [separator = usual] = [usual, ";", "\t", ","].sort(
        (a, b) => headings.split(b).length - headings.split(a).length,
      );
      return paste(view, apart(view, dsvFormat(separator).formatRows(tsvParseRows(text)), "\n"));
    },
  });

export const pastingProse: Extension = EditorView.domEventHandlers({
  paste({ clipboardData }, view) {
    const markdown =
      clipboardData && markdownOf(clipboardData.getData("text/html"), clipboardData.getData("text/plain"));
    return markdown ? paste(view, apart(view, markdown, "\n\n")) : false;
  },
});

/** For the whole window. Cells that are pasted anywhere but into a sheet or a rulebook become a sheet. */
export function takePastes(event: ClipboardEvent): void {
  const [doc, clipboard] = [current.peek(), event.clipboardData];
  const target = event.target instanceof Element ? event.target : null;
  const isEditing = target?.closest(".cm-content") && kindOf(doc?.name ?? "") !== "script";
  if (!clipboard || isEditing || target?.closest("input")) return;
  const text = clipboard.getData("text/plain");
  if (cellsIn(clipboard).length > 1) {
    const sheet = add(`${folderOf(doc?.name ?? "")}pasted.tsv`, text);
    open(sheet);
    tell({ text: `The cells are now a sheet, ${baseName(sheet.name)}.` });
  } else if (text === "" && clipboard.files.length > 0) {
    void openFiles(clipboard.files);
  } else {
    return;
  }
  event.preventDefault();
  event.stopPropagation();
}
