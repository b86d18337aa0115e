// What stands beside one statement.

import {
  ChartColumn,
  CircleAlert,
  Dices,
  Layers,
  type LucideIcon,
  MessageCircleQuestionMark,
  Rows3,
  SlidersHorizontal,
  Table2,
  TriangleAlert,
  X,
} from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { goTo } from "../editor/editor.ts";
import { applyFix } from "../editor/fixes.ts";
import type { Margin } from "../editor/margin.ts";
import { progress } from "../engine/engines.ts";
import { HOLDS, held } from "../engine/holds.ts";
import { ASIDES } from "../engine/looks.ts";
import type { AsideKind, Cell, Fix, Problem, Shown } from "../engine/protocol.ts";
import { Answer, ViewSwitch } from "./Answer.tsx";
import { Button, Prose } from "./controls.tsx";
import { ExportMenu } from "./ExportMenu.tsx";
import type { Notebook } from "./notebook.ts";
import { OfferedAnswer } from "./Offers.tsx";
import type { Row } from "./rows.ts";

interface Props {
  row: Row;
  notebook: Notebook;
}

const newSeed = () => crypto.getRandomValues(new Uint32Array(1))[0] ?? 0;

const ASIDE_ICONS: Record<AsideKind, LucideIcon> = {
  explanation: MessageCircleQuestionMark,
  levers: SlidersHorizontal,
  throw: Dices,
  lookup: Rows3,
};

/** A fix goes once it is made, and the second click of a double click would land on the next. */
export function ignoreSecondClick(event: MouseEvent): void {
  if (event.detail > 1) event.stopPropagation();
}

export function ProblemView({ problem, fix }: { problem: Problem; fix(chosen: Fix): void }) {
  const Icon = problem.severity === "error" ? CircleAlert : TriangleAlert;
  return (
    <div class={`problem ${problem.severity}`} onClickCapture={ignoreSecondClick}>
      <Icon size={16} aria-label={problem.severity} role="img" />
      <div>
        <p class="spoken">
          <Prose text={problem.message} />
          {problem.origin && <span class="hint"> ({problem.origin})</span>}
        </p>
        {problem.help && (
          <p class="prose hint">
            <Prose text={problem.help} />
          </p>
        )}
        {problem.fixes.map((one) => (
          <Button key={one.label} kind="outlined" onClick={() => fix(one)}>
            <Prose text={one.label} />
          </Button>
        ))}
      </div>
    </div>
  );
}

function makeFix({ row, notebook }: Props, chosen: Fix): void {
  if (row.state.peek() === "current") applyFix(notebook.view, notebook.basis, chosen);
}

function showAside({ row, notebook }: Props, kind: AsideKind, isWanted: boolean): void {
  const asides = row.look.peek().asides.filter((other) => other !== kind);
  const thrown = kind === "throw" ? { seed: isWanted ? newSeed() : 0 } : {};
  notebook.restyle(row, { asides: isWanted ? [...asides, kind].sort() : asides, ...thrown });
}

/** A throw's button throws again. Any other's closes what it opened. */
function AsideButton({ kind, ...props }: Props & { kind: AsideKind }) {
  const isOpen = kind === "throw" ? undefined : props.row.look.value.asides.includes(kind);
  const { action } = ASIDES[kind];
  return (
    <Button icon={ASIDE_ICONS[kind]} label={action} pressed={isOpen} onClick={() => showAside(props, kind, !isOpen)}>
      {action}
    </Button>
  );
}

function MovedView({ row }: { row: Row }) {
  const moved = row.moved.value;
  if (!moved) return null;
  return (
    <div class={`moved ${moved.changed ? "changed" : ""} ${moved.of === row.cell.value?.id ? "" : "faded"}`}>
      <Answer html={moved.html} />
    </div>
  );
}

function ShownView({ row, notebook, shown, index }: Props & { shown: Shown; index: number }) {
  const look = row.look.value;
  const isFirst = index === 0;
  const { offers = [], asideKinds = [] } = row.cell.value ?? {};
  const line = notebook.view.state.doc.lineAt(Math.min(row.from, notebook.view.state.doc.length)).number;
  const subject = { cell: notebook.rows.peek().indexOf(row), answer: index, view: look.view, figures: shown.figures };
  return (
    <div class={`shown ${shown.kind}`}>
      {offers.length > 0 ? (
        <OfferedAnswer html={shown.html} offers={offers} take={(chosen) => makeFix({ row, notebook }, chosen)} />
      ) : (
        <Answer html={shown.html} />
      )}
      <div class="tools">
        {isFirst && shown.cumulative && (
          <ViewSwitch view={look.view} choose={(view) => notebook.restyle(row, { view })} />
        )}
        {isFirst && shown.chart && (
          <Button
            icon={shown.figures ? ChartColumn : Table2}
            label={shown.figures ? "Show as a chart" : "Show as a table"}
            onClick={() => notebook.restyle(row, { figures: !shown.figures })}
          />
        )}
        <span class="spring" />
        {isFirst && shown.roll && (
          <Button
            icon={Layers}
            label="Compare"
            pressed={look.overlaid}
            onClick={() => notebook.restyle(row, { overlaid: !look.overlaid })}
          >
            Compare
          </Button>
        )}
        {isFirst && asideKinds.map((kind) => <AsideButton key={kind} row={row} notebook={notebook} kind={kind} />)}
        <ExportMenu subject={subject} name={`line-${line}`} disabled={row.state.value !== "current"} />
      </div>
      {index === (row.cell.value?.answers.length ?? 0) - 1 && <MovedView row={row} />}
    </div>
  );
}

function Aside({ title, html, close }: { title: string; html: string; close(): void }) {
  return (
    <div class="aside" role="status" aria-label={title}>
      <Answer html={html} />
      <Button icon={X} label={`Close the ${title.toLowerCase()}`} onClick={close} />
    </div>
  );
}

function Body({ row, notebook, cell }: Props & { cell: Cell }) {
  const { view } = notebook;
  if (cell.isHeld) {
    return (
      <div class="pause">
        <span class="spoken">{HOLDS[held.get(cell.id ?? "") ?? "stopped"]}</span>
        <Button kind="outlined" onClick={() => notebook.retry(row)}>
          Run again
        </Button>
      </div>
    );
  }
  if (cell.waitsFor) {
    const broken = cell.waitsFor;
    return (
      <>
        <div class="pause">
          <span class="spoken">No answer until line {broken.line} is mended.</span>
          <Button kind="outlined" onClick={() => goTo(broken, view, notebook.basis.name)}>
            Go there
          </Button>
        </div>
        <div class="faded" inert>
          {row.earlier.slice(0, 1).map((shown) => shown.kind === "block" && <Answer key={0} html={shown.html} />)}
        </div>
      </>
    );
  }
  return (
    <>
      {cell.answers.map((shown, index) => (
        <ShownView key={index} row={row} notebook={notebook} shown={shown} index={index} />
      ))}
      {cell.unshown > 0 && (
        <p class="hint">And {cell.unshown.toLocaleString("en")} more, which the command would print.</p>
      )}
      {cell.problems.map((problem, index) => (
        <ProblemView key={index} problem={problem} fix={(chosen) => makeFix({ row, notebook }, chosen)} />
      ))}
      {cell.asides.map(({ kind, html }) => (
        <Aside
          key={kind}
          title={ASIDES[kind].title}
          html={html}
          close={() => showAside({ row, notebook }, kind, false)}
        />
      ))}
    </>
  );
}

export function Progress() {
  const now = progress.value;
  if (!now) return null;
  return (
    <div class="working">
      <span>Working</span>
      <progress aria-label="Progress" value={now.done ?? now.budgetUsed} />
      <Button kind="outlined" onClick={now.stop}>
        Stop
      </Button>
    </div>
  );
}

export function RowView({ row, notebook, margin }: Props & { margin?: Margin }) {
  const element = useRef<HTMLElement>(null);
  const [cell, state] = [row.cell.value, row.state.value];
  const isEmpty = cell && !cell.isHeld && !cell.waitsFor && cell.answers.length + cell.problems.length === 0;
  const isHidden = (isEmpty || !cell) && state !== "working";

  useLayoutEffect(() => {
    row.element = element.current;
    margin?.arrange();
    return element.current ? margin?.watch(element.current) : undefined;
  }, [row, margin, isHidden]);
  if (isHidden) return null;

  const source = row.statement.slice(0, 80);
  return (
    <article class="row" data-state={state} aria-label={source} aria-busy={state !== "current"} ref={element}>
      <div class="row-body">{cell && <Body row={row} notebook={notebook} cell={cell} />}</div>
      {state === "working" && <span class="spinner">Working…</span>}
    </article>
  );
}
