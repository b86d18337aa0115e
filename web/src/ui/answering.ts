// Keeps a script's answers up with what lies round it: the files that it reads, and the room for its charts.

import { effect, untracked } from "@preact/signals";
import { submit } from "../engine/runner.ts";
import type { Notebook } from "./notebook.ts";
import { surroundings } from "./surroundings.ts";

/** `room` gives the width that charts may have in the column. The result stops it all. */
export function keepAnswering(
  id: string,
  notebook: Notebook,
  column: HTMLElement,
  room: (width: number) => number,
  resized?: () => void,
): () => void {
  // Charts are drawn to fit, in steps, so that their text keeps its size.
  const fitting = () => Math.max(280, Math.floor(room(column.clientWidth) / 20) * 20);
  notebook.width = fitting();
  const resizing = new ResizeObserver(() => {
    resized?.();
    if (notebook.width === fitting()) return;
    notebook.width = fitting();
    notebook.run([]);
  });
  resizing.observe(column);
  const around = surroundings(id);
  const stopRunning = effect(() => {
    around.value;
    untracked(() => notebook.run());
  });
  return () => {
    stopRunning();
    resizing.disconnect();
    submit(undefined);
  };
}
