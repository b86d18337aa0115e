// Starts a script from the odds that a designer wants.

import { useSignal } from "@preact/signals";
import { Dialog } from "./controls.tsx";
import { create } from "./Sidebar.tsx";
import { chancesOf, OWNED_DICE, scriptFor } from "./wanted.ts";

export function WantedOdds({ close }: { close(): void }) {
  const typed = useSignal("25%, 50%, 75%");
  const owned = useSignal(["d6"]);
  const most = useSignal(3);
  const even = useSignal(false);
  const chances = chancesOf(typed.value);
  const fault = typeof chances === "string" ? chances : owned.value.length === 0 ? "Pick at least one die." : undefined;
  const submit = (event: Event) => {
    event.preventDefault();
    if (fault || typeof chances === "string") return;
    close();
    create("wanted-odds.odds", scriptFor({ chances, dice: owned.value, most: most.value, even: even.value }));
  };
  const own = (die: string, isOwned: boolean) => {
    owned.value = OWNED_DICE.filter((other) => (other === die ? isOwned : owned.value.includes(other)));
  };
  return (
    <Dialog title="I know the odds that I want" close={close}>
      <form class="wanted" onSubmit={submit}>
        <label>
          Chances
          <input
            type="text"
            value={typed}
            aria-invalid={typeof chances === "string"}
            onInput={(event) => (typed.value = event.currentTarget.value)}
          />
          <span class="hint">One for each case, such as recruit, veteran and hero: 30%, 1/2, 5 in 6</span>
        </label>
        <fieldset>
          <legend>Dice that you own</legend>
          {OWNED_DICE.map((die) => (
            <label key={die} class="tick">
              <input
                type="checkbox"
                checked={owned.value.includes(die)}
                onChange={(event) => own(die, event.currentTarget.checked)}
              />
              {die}
            </label>
          ))}
        </fieldset>
        <label>
          Most dice in one roll
          <select value={most.value} onChange={(event) => (most.value = Number(event.currentTarget.value))}>
            {[1, 2, 3, 4, 5].map((count) => (
              <option key={count}>{count}</option>
            ))}
          </select>
        </label>
        <label class="tick">
          <input type="checkbox" checked={even} onChange={(event) => (even.value = event.currentTarget.checked)} />
          Targets in equal steps, so that one modifier does the job
        </label>
        <p class={fault ? "bad" : "hint"} role="status">
          {fault ?? `Finds a roll with a target for each of ${[chances].flat().join(", ")}.`}
        </p>
        <button type="submit" class="primary" disabled={fault !== undefined}>
          Find the dice
        </button>
      </form>
    </Dialog>
  );
}
