// A script as a playtester sees it: its steppers, and then its comments, questions and answers.

import { EditorView } from "@codemirror/view";
import { Fragment } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { type Doc, editable } from "../documents/document.ts";
import { mountEditor } from "../editor/editor.ts";
import { HOLDS } from "../engine/holds.ts";
import { keepAnswering } from "./answering.ts";
import { Button, Prose } from "./controls.tsx";
import { Dials, useDials } from "./Dials.tsx";
import { Notebook } from "./notebook.ts";
import { RowView } from "./RowView.tsx";
import { Overlay } from "./Script.tsx";

/** The comments that stand on lines of their own, with those on neighbouring lines joined. */
const paragraphsIn = (between: string): string[] =>
  (between.match(/(?<=\n)([ \t]*#.*\n?)+/g) ?? []).map((lines) => lines.replace(/^[ \t]*#+/gm, "").trim());

export function FoldedScript({ doc }: { doc: Doc }) {
  const [host, column] = [useRef<HTMLDivElement>(null), useRef<HTMLElement>(null)];
  const dials = useDials();
  const notebook = useMemo(() => new Notebook({ id: doc.id, name: doc.name }), [doc.id, doc.name]);

  // The steppers edit the script, so it still has its editor, out of sight.
  useLayoutEffect(() => {
    if (!host.current || !column.current) return;
    const following = EditorView.updateListener.of(({ docChanged, changes }) => {
      if (!docChanged) return;
      notebook.follow(changes);
      queueMicrotask(() => notebook.run());
    });
    const editor = mountEditor(host.current, doc.id, [following, dials.extension]);
    notebook.start(editor.view);
    const stopAnswering = keepAnswering(doc.id, notebook, column.current, (width) => width - 20);
    return () => {
      stopAnswering();
      editor.unmount();
    };
  }, [doc.id, notebook, dials, host, column]);

  const [text, rows, halted] = [`\n${editable(String(doc.content))}`, notebook.rows.value, notebook.halted.value];
  const remarks = (place: number) =>
    paragraphsIn(text.slice((rows[place - 1]?.to ?? -1) + 1, (rows[place]?.from ?? text.length) + 1)).map(
      (remark, index) => (
        <p key={index} class="remark">
          <Prose text={remark} />
        </p>
      ),
    );
  return (
    <div class="script">
      <Dials dials={dials} />
      <div ref={host} hidden />
      {halted && (
        <div class="banner warning" role="alert">
          <span>{HOLDS[halted]}</span>
          <Button onClick={() => notebook.retry()}>Run again</Button>
        </div>
      )}
      <div class="scroller">
        <section class="flow" aria-label="Answers" aria-busy={notebook.busy} ref={column}>
          {rows.map((row, place) => (
            <Fragment key={row.key}>
              {remarks(place)}
              <code class="question">{row.statement}</code>
              <RowView row={row} notebook={notebook} />
            </Fragment>
          ))}
          {rows.length > 0 && remarks(rows.length)}
        </section>
      </div>
      <Overlay notebook={notebook} />
    </div>
  );
}
