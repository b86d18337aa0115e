// A rulebook from a word processor: each of its figures in its sentence, as right, stale or untied.

import { effect, untracked, useSignal } from "@preact/signals";
import { Check, Download, Link2, WandSparkles } from "lucide-preact";
import { Fragment } from "preact";
import { useLayoutEffect, useMemo } from "preact/hooks";
import { type Doc, stem } from "../documents/document.ts";
import { change, withId } from "../documents/shelf.ts";
import { download, downloadDocument } from "../documents/transfer.ts";
import { HOLDS } from "../engine/holds.ts";
import type { DocxFigure, DocxReading, FigureState } from "../engine/protocol.ts";
import { submit } from "../engine/runner.ts";
import { tell } from "../notices.ts";
import { Button, Menu } from "./controls.tsx";
import { DocxProblemView, TieForm } from "./DocxParts.tsx";
import { DocxReader } from "./docx-reader.ts";
import { surroundings } from "./surroundings.ts";
import { counted } from "./wording.ts";

const LISTED_AT_ONCE = 200;
const MOST_PROBLEMS = 50;
const STATES: [FigureState, string][] = [
  ["stale", "Stale"],
  ["untied", "Untied"],
  ["right", "Right"],
];

const inState = ({ figures }: DocxReading, wanted: FigureState | null) =>
  figures.filter(({ state }) => wanted === null || state === wanted);

function Verdict({ reading }: { reading: DocxReading }) {
  const [stale, right] = [inState(reading, "stale").length, inState(reading, "right").length];
  if (reading.hasError) return <span class="bad">An error leaves it unchecked</span>;
  if (stale > 0) return <span class="bad">{counted(stale, "figure is", "figures are")} stale</span>;
  if (right === 0) return <span class="hint">No figure is tied to the rules yet</span>;
  return (
    <span class="good">
      <Check size={16} aria-hidden="true" /> {counted(right, "figure is", "figures are")} right
    </span>
  );
}

function Sentence({ figure }: { figure: DocxFigure }) {
  const { before, text, after, state, source, fault, inTable } = figure;
  const about = inTable ? `A table of ${inTable} figures` : "Nothing checks it";
  return (
    <div class="sentence">
      <p>
        {before}
        <mark>{text || "\u2003"}</mark>
        {after}
      </p>
      <p class="hint">
        <span class="state-name">{STATES.find(([one]) => one === state)?.[1]}</span>
        {source ? <code>{source}</code> : about}
        {fault && <span class="fault">{fault}</span>}
      </p>
    </div>
  );
}

export function Docx({ doc }: { doc: Doc }) {
  const reader = useMemo(() => new DocxReader(doc.name), [doc.name]);
  const [filter, tying] = [useSignal<FigureState | null>(null), useSignal<number | null>(null)];
  const listed = useSignal(LISTED_AT_ONCE);

  useLayoutEffect(() => {
    const around = surroundings(doc.id);
    const stop = effect(() => {
      around.value;
      untracked(() => reader.run());
    });
    return () => {
      stop();
      submit(undefined);
    };
  }, [doc.id, doc.content, reader]);

  async function mend(): Promise<void> {
    const content = await reader.copy("mended");
    if (!content || withId(doc.id)?.content !== doc.content) return;
    change(doc.id, { content });
    downloadDocument(withId(doc.id) ?? doc);
    tell({ text: "Mended, as tracked changes. Open the download to accept or reject them." });
  }

  async function forPlayers(): Promise<void> {
    const content = await reader.copy("forPlayers");
    if (content) download(`${stem(doc.name)} for players.docx`, content);
  }

  const [reading, halted, busy] = [reader.reading.value, reader.halted.value, reader.busy.value];
  const isReady = !busy && !reader.saving.value;
  const figures = reading ? inState(reading, filter.value) : [];
  const stale = reading ? inState(reading, "stale").length : 0;
  const copies = [
    { label: "The draft, with its comments", run: () => downloadDocument(doc) },
    { label: `The players' copy${stale > 0 ? `, with ${stale} stale` : ""}`, run: () => void forPlayers() },
  ];
  return (
    <section class="docx" aria-label="Its figures" aria-busy={!isReady}>
      <div class="tools">
        <span class={busy ? "verdict faded" : "verdict"} role="status">
          {reading ? <Verdict reading={reading} /> : <span class="hint">Reading…</span>}
        </span>
        {reading?.canMend && (
          <Button kind="primary" icon={WandSparkles} disabled={!isReady} onClick={() => void mend()}>
            Mend and download
          </Button>
        )}
        <span class="spring" />
        {reading && (
          <span class="switch">
            {[[null, "All"] as const, ...STATES].map(([state, name]) => (
              <Button key={name} pressed={filter.value === state} onClick={() => (filter.value = state)}>
                {`${name} ${inState(reading, state).length}`}
              </Button>
            ))}
          </span>
        )}
        <Menu icon={Download} label="Download" items={copies} disabled={!isReady || reading?.hasError === true} />
      </div>
      {halted && (
        <div class="banner warning" role="alert">
          <span>{HOLDS[halted]}</span>
          <Button kind="outlined" onClick={() => reader.run()}>
            Run again
          </Button>
        </div>
      )}
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so it must take the arrow keys */}
      <div class={busy ? "figures faded" : "figures"} tabIndex={0}>
        {reading?.problems.slice(0, MOST_PROBLEMS).map((problem, index) => (
          <DocxProblemView key={index} problem={problem} />
        ))}
        {reading?.figures.length === 0 && !reading.hasError && (
          <p class="hint">
            It has no percentage and no “1 in 8”. To have any other figure checked, select it in your word processor and
            add a comment such as <code>odds: mean(2d6)</code>.
          </p>
        )}
        {figures.slice(0, listed.value).map((figure, index) => (
          <Fragment key={`${figure.from} ${figure.source}`}>
            {figure.heading && figure.heading !== figures[index - 1]?.heading && <h2>{figure.heading}</h2>}
            <div class="figure" data-state={figure.state}>
              <Sentence figure={figure} />
              {figure.state === "untied" && tying.value !== figure.from && (
                <Button kind="outlined" icon={Link2} onClick={() => (tying.value = figure.from)}>
                  Tie
                </Button>
              )}
              {reading && figure.state === "untied" && tying.value === figure.from && (
                <TieForm
                  doc={doc}
                  reader={reader}
                  reading={reading}
                  figure={figure}
                  close={() => (tying.value = null)}
                />
              )}
            </div>
          </Fragment>
        ))}
        {figures.length > listed.value && (
          <Button kind="outlined" onClick={() => (listed.value += 5 * LISTED_AT_ONCE)}>
            {`Show more of the other ${figures.length - listed.value}`}
          </Button>
        )}
      </div>
    </section>
  );
}
