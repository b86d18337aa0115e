// Keeps each answer level with its statement, or just under it on a narrow screen.
//
// The answers lie outside the editor, where a screen reader and the Tab key find them as ordinary content.
// Blank blocks in the editor make room for them. They are laid out once a frame at most, so that no mistake in
// measuring can hold up the page.

import { type EditorState, type Extension, StateEffect, StateField } from "@codemirror/state";
import { type BlockInfo, BlockType, Decoration, EditorView, WidgetType } from "@codemirror/view";
import type { Range } from "../engine/messages.ts";

class Blank extends WidgetType {
  constructor(readonly height: number) {
    super();
  }

  override eq(other: Blank): boolean {
    return other.height === this.height;
  }

  override get estimatedHeight(): number {
    return this.height;
  }

  override ignoreEvent(): boolean {
    return false;
  }

  toDOM(): HTMLElement {
    const blank = document.createElement("div");
    blank.style.height = `${this.height}px`;
    return blank;
  }
}

/** Room under the line that ends at `after`. */
interface Gap {
  after: number;
  height: number;
}

const setGaps = StateEffect.define<Gap[]>();

const gaps = StateField.define<Gap[]>({
  create: () => [],
  update(old, { effects, changes, docChanged, newDoc }) {
    const set = effects.find((effect) => effect.is(setGaps))?.value;
    if (set || !docChanged) return set ?? old;
    // A gap stays under its own line when Enter is pressed at the end of that.
    return old.map(({ after, height }) => ({ after: newDoc.lineAt(changes.mapPos(after, -1)).to, height }));
  },
});

/**
 * Each stands before the line below its own. CodeMirror reads typing back from the DOM, and would lose the line break
 * of a line that a block stood after.
 */
function blanks(state: EditorState) {
  const inner = state.field(gaps).filter(({ after }) => after < state.doc.length);
  const blank = ({ after, height }: Gap) =>
    Decoration.widget({ widget: new Blank(height), block: true, side: -1 }).range(after + 1);
  return Decoration.set(inner.map(blank), true);
}

function textAt(view: EditorView, at: number): BlockInfo {
  const block = view.lineBlockAt(at);
  return (Array.isArray(block.type) && block.type.find(({ type }) => type === BlockType.Text)) || block;
}

/** Measurements wander by a fraction of a pixel. */
const isSame = (old: Gap[], wanted: Gap[]) =>
  old.length === wanted.length &&
  old.every(({ after, height }, at) => after === wanted[at]?.after && Math.abs(height - wanted[at].height) <= 1);

export interface Note extends Range {
  element: HTMLElement;
}

export class Margin {
  private view: EditorView | undefined;
  private frame: number | undefined;
  private readonly sizes = new ResizeObserver(() => this.arrange());

  readonly extension: Extension = [
    gaps,
    EditorView.decorations.compute([gaps], blanks),
    // So that the answer to what is typed at the foot of the window is in sight.
    EditorView.scrollMargins.of(() => ({ bottom: Math.min(200, innerHeight / 4) })),
    EditorView.updateListener.of(({ view, geometryChanged }) => {
      this.view = view;
      if (geometryChanged) this.arrange();
    }),
  ];

  constructor(
    private readonly notes: () => Note[],
    private readonly column: () => HTMLElement | null,
  ) {}

  /** Gives a function that stops watching. */
  watch(element: HTMLElement): () => void {
    this.sizes.observe(element);
    return () => this.sizes.unobserve(element);
  }

  arrange(): void {
    this.frame ??= requestAnimationFrame(() => {
      this.frame = undefined;
      const column = this.column();
      if (this.view?.dom.isConnected && column) this.place(this.view, column);
    });
  }

  /** Statements that share a line share a row. */
  private rows(view: EditorView) {
    const rows: (Range & { stack: [HTMLElement, number][]; height: number })[] = [];
    for (const { from, to, element } of this.notes()) {
      const { doc } = view.state;
      const end = doc.lineAt(Math.min(to, doc.length)).to;
      let row = rows.at(-1);
      if (!row || from > row.to) {
        row = { from: Math.min(from, end), to: end, stack: [], height: 0 };
        rows.push(row);
      }
      row.to = Math.max(row.to, end);
      row.stack.push([element, row.height]);
      row.height += element.offsetHeight;
    }
    return rows;
  }

  private place(view: EditorView, column: HTMLElement): void {
    // Asking what is at a height has the editor measure itself, where it would otherwise give estimates.
    view.elementAtHeight(0);
    const [rows, isBeside] = [this.rows(view), column.offsetLeft > 100];
    const start = ({ from, to }: Range) => (isBeside ? textAt(view, from).top : textAt(view, to).bottom);
    const wanted = rows
      .map((row) => ({ after: row.to, height: Math.round(start(row) + row.height - textAt(view, row.to).bottom) }))
      .filter(({ height }) => height > 1);
    if (!isSame(view.state.field(gaps), wanted)) {
      view.dispatch({ effects: setGaps.of(wanted) });
      view.elementAtHeight(0);
    }
    for (const row of rows) {
      for (const [element, above] of row.stack) {
        element.style.top = `${view.documentPadding.top + start(row) + above}px`;
      }
    }
    // The last line has none below it to stand before.
    const last = wanted.find(({ after }) => after === view.state.doc.length);
    view.scrollDOM.style.paddingBottom = `${last?.height ?? 0}px`;
  }
}
