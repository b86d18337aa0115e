import { computed, type ReadonlySignal } from "@preact/signals";
import { documents } from "../documents/shelf.ts";
import { settings } from "../engine/engines.ts";
import { pinned } from "../engine/pin.ts";

/** Changes when anything but its own text could change a document's answers. */
export function surroundings(id: string): ReadonlySignal<unknown[]> {
  let last: unknown[] = [];
  return computed(() => {
    const others = documents.value.filter((doc) => doc.id !== id).flatMap(({ name, content }) => [name, content]);
    const now = [settings.value, pinned.value, ...others];
    if (now.length !== last.length || now.some((part, index) => part !== last[index])) last = now;
    return last;
  });
}
