// What is wrong in a word processor's document, and the form that ties a figure to its expression.

import { useSignal } from "@preact/signals";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { type Doc, folderOf, kindOf } from "../documents/document.ts";
import { change, documents, withId } from "../documents/shelf.ts";
import type { DocxFigure, DocxProblem, DocxReading, Tie } from "../engine/protocol.ts";
import { Button, Prose } from "./controls.tsx";
import type { DocxReader } from "./docx-reader.ts";
import { counted } from "./wording.ts";

const TYPING_PAUSE_MS = 150;

export function DocxProblemView({ problem, hidesPlace }: { problem: DocxProblem; hidesPlace?: boolean }) {
  return (
    <div class={`problem ${problem.severity}`}>
      <div class="spoken">
        <Prose text={[problem.message, problem.help].filter(Boolean).join("\n")} />
        {problem.origin && !hidesPlace && <p class="hint">{problem.origin}</p>}
      </div>
    </div>
  );
}

/** The figures that are tied in `trial`, and were not in `before`. */
function newlyTied(before: DocxReading, trial: DocxReading): DocxFigure[] {
  const tied = ({ figures }: DocxReading) => figures.filter(({ state }) => state !== "untied");
  const known = new Set(tied(before).map(({ from }) => from));
  return tied(trial).filter(({ from }) => !known.has(from));
}

function Outcome({ tied, trial }: { tied: DocxFigure[]; trial: DocxReading }) {
  const error = trial.problems.find(({ severity }) => severity === "error");
  if (error) return <DocxProblemView problem={error} hidesPlace />;
  const [[only], stale] = [tied, tied.filter(({ state }) => state === "stale").length];
  if (!only) return <span class="hint">That gives no figure. Type an expression, such as P(d8 &gt; d6).</span>;
  if (tied.length > 1)
    return (
      <span class={stale > 0 ? "bad" : "good"}>{`${counted(tied.length, "figure", "figures")}, ${stale} stale`}</span>
    );
  return (
    <>
      <strong>{only.value}</strong>{" "}
      <span class={stale > 0 ? "bad" : "good"}>{only.fault ?? `${only.text} is right`}</span>
    </>
  );
}

/** The script that defines most of an expression's words, if any defines one. */
function definerOf(code: string, scripts: Doc[]): Doc | undefined {
  const words = new Set(code.match(/[\p{L}\p{N}_]+/gu));
  const count = ({ content }: Doc) =>
    String(content)
      .match(/^[\p{L}\p{N}_]+(?=(\(.*\))?\s*=[^=])/gmu)
      ?.filter((name) => words.has(name)).length ?? 0;
  return scripts.filter((script) => count(script) > 0).toSorted((a, b) => count(b) - count(a))[0];
}

interface TieProps {
  doc: Doc;
  reader: DocxReader;
  reading: DocxReading;
  figure: DocxFigure;
  close(): void;
}

export function TieForm({ doc, reader, reading, figure: { from, to, inTable }, close }: TieProps) {
  const folder = folderOf(doc.name);
  const beside = documents.value.filter(({ name }) => kindOf(name) === "script" && name.startsWith(folder));
  const usable = reading.usesRules ? [] : beside;
  const scripts = usable.map(({ name }) => name.slice(folder.length));
  const [code, chosen] = [useSignal(""), useSignal<string | null>(null)];
  const input = useRef<HTMLInputElement>(null);
  const [typed, busy] = [code.value.trim(), reader.busy.value];
  const script = chosen.value ?? definerOf(typed, usable)?.name.slice(folder.length) ?? "";
  const rules = scripts.includes(script) ? script : null;
  // Before the next key, which may come sooner than the next frame.
  useLayoutEffect(() => input.current?.focus(), []);
  useEffect(() => {
    if (typed === "" || busy) return;
    const timer = setTimeout(() => reader.attempt({ from, to, code: typed, rules }), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [reader, from, to, typed, rules, busy]);

  const latest = reader.trial.value;
  const isCurrent = latest?.tie.from === from && latest.tie.code === typed && latest.tie.rules === rules;
  const tied = latest && !latest.reading.hasError ? newlyTied(reading, latest.reading) : [];
  const canTie = isCurrent && tied.length > 0 && !reader.saving.value;

  async function write(tie: Tie): Promise<void> {
    const content = await reader.copy("tied", tie);
    if (!content || withId(doc.id)?.content !== doc.content) return;
    change(doc.id, { content });
    close();
  }

  function submit(event: Event): void {
    event.preventDefault();
    if (canTie) void write(latest.tie);
  }

  return (
    <form class="tie" onSubmit={submit} onKeyDown={({ key }) => key === "Escape" && close()}>
      <input
        ref={input}
        aria-label="Its expression"
        placeholder={inTable ? "table a in [d4, d6], b in [d6, d8]: P(a > b)" : "P(d8 > d6)"}
        autocomplete="off"
        autocapitalize="off"
        spellcheck={false}
        onInput={({ currentTarget }) => (code.value = currentTarget.value)}
      />
      <div class={isCurrent ? "outcome" : "outcome faded"} role="status">
        {latest?.tie.from === from && typed !== "" && <Outcome tied={tied} trial={latest.reading} />}
      </div>
      <div class="tools">
        <button type="submit" class="primary" disabled={!canTie}>
          Add the comment
        </button>
        <Button disabled={reader.saving.value} onClick={() => void write({ from, to, code: "skip", rules: null })}>
          Not about dice
        </Button>
        <Button onClick={close}>Cancel</Button>
        <span class="spring" />
        {scripts.length > 0 && (
          <label class="hint">
            Rules from
            <select value={script} onChange={({ currentTarget }) => (chosen.value = currentTarget.value)}>
              {scripts.map((path) => (
                <option key={path}>{path}</option>
              ))}
              <option value="">No script</option>
            </select>
          </label>
        )}
      </div>
    </form>
  );
}
