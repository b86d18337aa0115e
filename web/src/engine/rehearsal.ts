// Browsers compile each function of the engine when it is first called, and all workers share what is compiled. So
// the common ones are called while nobody waits.

import type { ScriptRequest } from "./protocol.ts";

const asking = (text: string): ScriptRequest => ({
  name: "rehearsal.odds",
  text,
  width: 400,
  held: [],
  wishes: [],
  overlayView: "exactly",
});

/** While the page is being drawn. */
export const FIRST = asking(
  'x = bucket 3 4+\nx\ncheck "some": P(x > 0) > 50%\ntable a in [d4], b in 1..2: P(a vs d6 + b)',
);

/** After its first answers. Each is short, so that colours and completion do not wait for long. */
export const LATER = [
  "3d4; d4 vs d4; 4d6kh3; mean(d4!)",
  "2 d4; unknown; d4.field; (1",
  "explain bucket 2 4+ 4+; roll 2d4",
  'match d4 { 1: "a", else: "b" }; find n in 1..3 where P((n)d4 > 2) > 50%',
  "side(n) = unit(n, attack: bucket 1 4+ 3+)\ntable n in 6..8: fight(side(n), side(7)).result",
].map(asking);
