// Keeps a draft's page on the passage that the editor is at. The two are matched by their words, so that includes,
// tables and plots between them make no difference.

import type { Extension, Text } from "@codemirror/state";
import { EditorView } from "@codemirror/view";

const MOST_LINES_BACK = 60;
const BLOCKS = "h1, h2, h3, h4, h5, h6, p, li:not(:has(p, li)), tr, pre";

/** The longest run of a line's words that will reach the page as it is. */
function phraseIn(line: string): string | undefined {
  const prose = line.replace(/<!--.*?(-->|$)|`.*?`|\]\(.*?\)|<.*?>|\{\{.*?\}\}/g, "|");
  const [longest] = prose.match(/\p{L}[\p{L}\d ]*[\p{L}\d]/gu)?.sort((a, b) => b.length - a.length) ?? [];
  return longest && longest.length >= (line.startsWith("#") ? 3 : 10) ? longest : undefined;
}

/** The block of the page for the line at `at`, or for the nearest one above it that has a block. */
function blockFor(paper: Document, doc: Text, at: number): Element | undefined {
  const blocks = [...paper.querySelectorAll(BLOCKS)];
  const last = doc.lineAt(at).number;
  for (let number = last; number > Math.max(0, last - MOST_LINES_BACK); number--) {
    const phrase = phraseIn(doc.line(number).text);
    const found = phrase ? blocks.filter((block) => block.textContent.includes(phrase)) : [];
    if (!phrase || found.length === 0) continue;
    const earlier = [...doc.iterLines(1, number)].filter((line) => line.includes(phrase)).length;
    return found[earlier] ?? found.at(-1);
  }
  return undefined;
}

/** Brings the cursor's passage into sight, if it is not. */
export function showCursor(paper: Document, { state }: EditorView): void {
  const box = blockFor(paper, state.doc, state.selection.main.head)?.getBoundingClientRect();
  const window = paper.defaultView;
  if (box && window && (box.bottom < 20 || box.top > window.innerHeight - 40)) {
    window.scrollBy(0, box.top - window.innerHeight / 3);
  }
}

function showTop(paper: Document, view: EditorView): void {
  const { scrollTop } = view.scrollDOM;
  const block = blockFor(paper, view.state.doc, view.lineBlockAtHeight(scrollTop).from);
  if (scrollTop === 0) paper.defaultView?.scrollTo(0, 0);
  else if (block) paper.defaultView?.scrollBy(0, block.getBoundingClientRect().top - 12);
}

export function following(paper: () => Document | null): Extension {
  const wanted = new Set<typeof showTop>();
  function soon(show: typeof showTop, view: EditorView): void {
    if (wanted.size === 0) {
      requestAnimationFrame(() => {
        const shown = paper();
        for (const one of [showTop, showCursor]) if (shown && wanted.has(one)) one(shown, view);
        wanted.clear();
      });
    }
    wanted.add(show);
  }
  return [
    EditorView.updateListener.of(({ view, selectionSet }) => selectionSet && soon(showCursor, view)),
    EditorView.domEventObservers({
      scroll(_, view) {
        const { scrollTop, clientHeight } = view.scrollDOM;
        const { top, bottom } = view.lineBlockAt(view.state.selection.main.head);
        soon(showTop, view);
        // While the cursor is in sight, its passage matters most.
        if (bottom > scrollTop && top < scrollTop + clientHeight) soon(showCursor, view);
      },
    }),
  ];
}
