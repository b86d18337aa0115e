// Tells which of two versions of a document grew from the other, whichever tabs wrote them.

/** How many times each tab has changed a document: a version vector, the latest writer last. */
export type Lineage = readonly [tab: string, changes: number][];

const MOST_WRITERS = 16;

export const newId = (): string =>
  Date.now().toString(36) + Array.from(crypto.getRandomValues(new Uint32Array(2)), (n) => n.toString(36)).join("");

export const THIS_TAB = newId();

const changesBy = (tab: string, lineage: Lineage) => lineage.find(([writer]) => writer === tab)?.[1] ?? 0;

/** Whether `later` holds the last change in `earlier`. A version descends from itself. */
export function descends(later: Lineage, earlier: Lineage): boolean {
  const last = earlier.at(-1);
  return !last || changesBy(last[0], later) >= last[1];
}

export const sameVersion = (a: Lineage, b: Lineage): boolean => descends(a, b) && descends(b, a);

/** After one more change in this tab. */
export function advanced(before: Lineage): Lineage {
  const others = before.filter(([tab]) => tab !== THIS_TAB).slice(1 - MOST_WRITERS);
  return [...others, [THIS_TAB, changesBy(THIS_TAB, before) + 1]];
}
