// A rulebook: its Markdown on one side, and its page on the other.

import { EditorView } from "@codemirror/view";
import { effect, untracked, useSignal } from "@preact/signals";
import { Check, WandSparkles } from "lucide-preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { baseName, type Doc } from "../documents/document.ts";
import { goTo, mountEditor } from "../editor/editor.ts";
import { following, showCursor } from "../editor/following.ts";
import { fixing } from "../editor/problems.ts";
import { HOLDS } from "../engine/holds.ts";
import type { Place, Reading } from "../engine/protocol.ts";
import { submit } from "../engine/runner.ts";
import { Button } from "./controls.tsx";
import { Dials, useDials } from "./Dials.tsx";
import { PageTools } from "./PageTools.tsx";
import { BLANK_FRAME, showPage } from "./page.ts";
import { isNarrow } from "./panels.ts";
import { faults, Proof } from "./proof.ts";
import { ProblemView } from "./RowView.tsx";
import { SincePin } from "./SincePin.tsx";
import { surroundings } from "./surroundings.ts";
import { counted } from "./wording.ts";

const MOST_LISTED = 50;

/** Without `allow-scripts`, Safari tells our own listeners of no click in the frame. Its policy still runs no script. */
const SANDBOX = "allow-same-origin allow-scripts allow-modals allow-popups allow-popups-to-escape-sandbox";

function Verdict({ reading }: { reading: Reading }) {
  const [failing, all] = [reading.failures.length, reading.checked];
  if (reading.hasError) return <span class="bad">An error leaves the page unfinished</span>;
  if (failing > 0)
    return (
      <span class="bad">{`${failing} of ${counted(all, "figure", "figures")} ${failing === 1 ? "needs" : "need"} attention`}</span>
    );
  if (all === 0) return <span class="hint">No figures to check yet</span>;
  return (
    <span class="good">
      <Check size={16} aria-hidden="true" /> {counted(all, "figure is", "figures are")} right
    </span>
  );
}

function Findings({ proof, reading, show }: { proof: Proof; reading: Reading; show(place: Place): void }) {
  const listed = faults(reading);
  if (listed.length === 0) return null;
  const where = ({ file, line }: Place) => (file === proof.name ? `Line ${line}` : `${baseName(file)}, line ${line}`);
  return (
    <section class="findings" aria-label="What needs attention">
      {listed.slice(0, MOST_LISTED).map((problem, index) => (
        <div key={index} class="finding">
          <Button onClick={() => show(problem.place)}>{where(problem.place)}</Button>
          <ProblemView problem={problem} fix={(fix) => proof.fix(fix)} />
        </div>
      ))}
      {listed.length > MOST_LISTED && <p class="hint">And {listed.length - MOST_LISTED} more.</p>}
    </section>
  );
}

export function Draft({ doc }: { doc: Doc }) {
  const [host, frame] = [useRef<HTMLDivElement>(null), useRef<HTMLIFrameElement>(null)];
  const paper = useSignal<Document | null>(null);
  const side = useSignal<"draft" | "page">("draft");
  const dials = useDials();
  const proof = useMemo(() => new Proof(doc.name), [doc.name]);

  useLayoutEffect(() => {
    if (!host.current) return;
    const checking = EditorView.updateListener.of(
      ({ docChanged }) => docChanged && queueMicrotask(() => proof.retry()),
    );
    const editor = mountEditor(host.current, doc.id, [
      checking,
      following(() => paper.peek()),
      fixing,
      dials.extension,
    ]);
    proof.view = editor.view;
    const around = surroundings(doc.id);
    const stopRunning = effect(() => {
      around.value;
      untracked(() => proof.run());
    });
    const stopShowing = effect(() => {
      if (paper.value && proof.preview.value !== null) showPage(paper.value, proof.preview.value);
    });
    return () => {
      stopRunning();
      stopShowing();
      submit(undefined);
      editor.unmount();
    };
  }, [doc.id, proof, dials, paper, host]);

  // On a narrow screen, the other half can be scrolled only once it is in sight.
  function show(place: Place): void {
    side.value = "draft";
    requestAnimationFrame(() => goTo(place, proof.view, doc.name));
  }

  function turnToPage(): void {
    side.value = "page";
    requestAnimationFrame(() => paper.value && showCursor(paper.value, proof.view));
  }

  function click(event: MouseEvent): void {
    const target = event.target as Element;
    const anchor = target.closest("a")?.getAttribute("href");
    if (anchor?.startsWith("#")) {
      // In a frame with no address of its own, the link would load the workbench into it.
      event.preventDefault();
      paper
        .peek()
        ?.getElementById(decodeURIComponent(anchor.slice(1)))
        ?.scrollIntoView();
    }
    const failure = proof.reading.peek()?.failures[Number(target.closest("mark")?.dataset.finding)];
    if (!failure || event.detail > 1) return;
    if (failure.fixes.length > 0) proof.fix(failure.fixes[0]);
    else show(failure.place);
  }

  function loaded(): void {
    paper.value = frame.current?.contentDocument ?? null;
    paper.value?.addEventListener("click", click);
  }

  const [reading, halted, busy] = [proof.reading.value, proof.halted.value, proof.busy.value];
  const isCurrent = !busy && !halted;
  const attention = reading ? faults(reading).length : 0;
  const page = isCurrent && !reading?.hasError ? reading?.page : undefined;
  return (
    <div class="draft" data-side={side.value}>
      <Dials dials={dials} />
      <span class="switch sides">
        <Button pressed={side.value === "draft"} onClick={() => (side.value = "draft")}>
          Draft
        </Button>
        <Button pressed={side.value === "page"} onClick={turnToPage}>
          Page{attention > 0 && <span class="bad">{` · ${attention} to mend`}</span>}
        </Button>
      </span>
      <div class="halves">
        <div class="code" ref={host} />
        <section class="proof" aria-label="The page" aria-busy={busy}>
          <div class="tools">
            <span class={isCurrent ? "verdict" : "verdict faded"} role="status">
              {reading && <Verdict reading={reading} />}
            </span>
            {reading?.mendAll && (
              <Button
                kind="primary"
                icon={WandSparkles}
                disabled={!isCurrent}
                onClick={() => proof.fix(reading.mendAll)}
              >
                Mend all
              </Button>
            )}
            <span class="spring" />
            <PageTools name={doc.name} page={page} stale={reading?.failures.length ?? 0} />
          </div>
          {halted && (
            <div class="banner warning" role="alert">
              <span>{HOLDS[halted]}</span>
              <Button kind="outlined" onClick={() => proof.retry()}>
                Run again
              </Button>
            </div>
          )}
          {reading?.sincePin && (
            <SincePin moves={reading.sincePin} isCurrent={isCurrent} open={!isNarrow.value} show={show} />
          )}
          <div class={isCurrent ? "" : "faded"}>
            {reading && <Findings proof={proof} reading={reading} show={show} />}
          </div>
          <iframe
            ref={frame}
            class={page ? "" : "faded"}
            title="The rendered page"
            sandbox={SANDBOX}
            srcdoc={BLANK_FRAME}
            onLoad={loaded}
          />
        </section>
      </div>
    </div>
  );
}
