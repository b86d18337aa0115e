// A script: the editor, with each statement's answer in the margin.

import { EditorView } from "@codemirror/view";
import { useSignal } from "@preact/signals";
import { X } from "lucide-preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { Doc } from "../documents/document.ts";
import { goTo, mountEditor } from "../editor/editor.ts";
import { Margin } from "../editor/margin.ts";
import { fixing } from "../editor/problems.ts";
import { HOLDS } from "../engine/holds.ts";
import type { Place } from "../engine/protocol.ts";
import { Answer, ViewSwitch } from "./Answer.tsx";
import { keepAnswering } from "./answering.ts";
import { Button } from "./controls.tsx";
import { Dials, useDials } from "./Dials.tsx";
import { ExportAllMenu, ExportMenu } from "./ExportMenu.tsx";
import { Notebook } from "./notebook.ts";
import { RowView } from "./RowView.tsx";
import type { Row } from "./rows.ts";
import { SincePin } from "./SincePin.tsx";

/** How long the cursor rests on a statement before its answer is read out. */
const SPEAK_AFTER_MS = 900;

function spoken(row: Row | undefined): string {
  const parts =
    row?.state.peek() === "current"
      ? row.element?.querySelectorAll(".spoken, .odds-value, .odds-summary, .odds-verdict")
      : [];
  return Array.from(parts ?? [], (part) => part.textContent)
    .slice(0, 4)
    .join(". ");
}

export function Script({ doc }: { doc: Doc }) {
  const host = useRef<HTMLDivElement>(null);
  const column = useRef<HTMLElement>(null);
  const speech = useSignal("");
  const dials = useDials();
  const { notebook, margin } = useMemo(() => {
    const notebook = new Notebook({ id: doc.id, name: doc.name });
    const notes = () =>
      notebook.rows.peek().flatMap(({ from, to, element }) => (element ? [{ from, to, element }] : []));
    return { notebook, margin: new Margin(notes, () => column.current) };
  }, [doc.id, doc.name]);

  useLayoutEffect(() => {
    if (!host.current || !column.current) return;
    let speaking: number | undefined;
    const following = EditorView.updateListener.of(({ docChanged, changes, state }) => {
      if (docChanged) {
        notebook.follow(changes);
        queueMicrotask(() => notebook.run());
      }
      clearTimeout(speaking);
      speaking = window.setTimeout(() => {
        const line = state.doc.lineAt(state.selection.main.head);
        speech.value = spoken(notebook.rows.peek().find(({ from, to }) => from <= line.to && to >= line.from));
      }, SPEAK_AFTER_MS);
    });
    const editor = mountEditor(host.current, doc.id, [following, margin.extension, fixing, dials.extension]);
    notebook.start(editor.view);

    const stopAnswering = keepAnswering(
      doc.id,
      notebook,
      column.current,
      (width) => Math.min(720, width - 44),
      () => margin.arrange(),
    );
    return () => {
      stopAnswering();
      clearTimeout(speaking);
      editor.unmount();
    };
  }, [doc.id, notebook, margin, dials, speech]);

  const rows = notebook.rows.value;
  useLayoutEffect(() => margin.arrange(), [rows, margin]);
  const halted = notebook.halted.value;
  return (
    <div class="script">
      <Dials dials={dials}>
        <ExportAllMenu notebook={notebook} />
      </Dials>
      {halted && (
        <div class="banner warning" role="alert">
          <span>{HOLDS[halted]}</span>
          <Button onClick={() => notebook.retry()}>Run again</Button>
        </div>
      )}
      <Moves notebook={notebook} />
      <div class="scroller">
        <div class="columns">
          <div class="code" ref={host} />
          <Answers notebook={notebook} margin={margin} column={column} />
        </div>
      </div>
      <Overlay notebook={notebook} />
      <div class="unseen" role="status">
        {speech}
      </div>
    </div>
  );
}

function Moves({ notebook }: { notebook: Notebook }) {
  const moves = notebook.sincePin.value;
  const show = (place: Place) => goTo(place, notebook.view, notebook.basis.name);
  return moves && <SincePin moves={moves} isCurrent={!notebook.busy.value} show={show} />;
}

function Answers(props: { notebook: Notebook; margin: Margin; column: { current: HTMLElement | null } }) {
  const { notebook, margin, column } = props;
  return (
    <section class="answers" aria-label="Answers" aria-busy={notebook.busy} ref={column}>
      {notebook.rows.value.map((row) => (
        <RowView key={row.key} row={row} notebook={notebook} margin={margin} />
      ))}
    </section>
  );
}

export function Overlay({ notebook }: { notebook: Notebook }) {
  const rows = notebook.rows.value.filter((row) => row.look.value.overlaid);
  const shown = notebook.overlay.value;
  if (rows.length === 0 || !shown) return null;
  const isStale = notebook.busy.value || rows.some((row) => row.state.value !== "current");
  const view = notebook.overlayView;
  const choose = (chosen: typeof view.value) => {
    view.value = chosen;
    notebook.run([]);
  };
  const close = () => {
    for (const row of rows) notebook.restyle(row, { overlaid: false });
  };
  return (
    <section class="overlay" aria-label="Rolls compared">
      <div class="tools">
        <h2>Rolls compared</h2>
        {shown.cumulative && <ViewSwitch view={view.value} choose={choose} />}
        <ExportMenu
          subject={{ cell: null, answer: 0, view: view.value, figures: false }}
          name="compared"
          disabled={isStale}
        />
        <Button icon={X} label="Stop comparing" onClick={close} />
      </div>
      <div class={isStale ? "faded" : ""}>
        <Answer html={shown.html} />
      </div>
      {rows.length === 1 && <p class="hint">Choose Compare on another roll to lay it over this one.</p>}
    </section>
  );
}
