// All that has moved since the pin, largest first.

import type { Movement, SincePin as Moves, Place } from "../engine/protocol.ts";
import { Answer } from "./Answer.tsx";

function Item({ movement, show }: { movement: Movement; show(place: Place): void }) {
  const { place, question, was, brief, details } = movement;
  return (
    <li>
      <button type="button" disabled={!place} onClick={() => place && show(place)}>
        <strong>{brief}</strong>
        <code>{question}</code>
        {was && (
          <span class="hint">
            was <code>{was}</code>
          </span>
        )}
      </button>
      {details && <Answer html={details} />}
    </li>
  );
}

interface Props {
  moves: Moves;
  isCurrent: boolean;
  /** Whether the list starts unfolded. */
  open?: boolean;
  show(place: Place): void;
}

export function SincePin({ moves: { listed, count }, isCurrent, open, show }: Props) {
  const [most] = listed;
  return (
    <details class="since-pin" open={open}>
      <summary class={isCurrent ? "" : "faded"}>
        {most ? `${count} ${count === 1 ? "change" : "changes"} since the pin` : "Nothing has moved since the pin"}
        {most && (
          <span class="most">
            <strong>{most.brief}</strong> <code>{most.question}</code>
          </span>
        )}
      </summary>
      <ol class={isCurrent ? "" : "faded"} aria-label="What has moved since the pin">
        {listed.map((movement, index) => (
          <Item key={index} movement={movement} show={show} />
        ))}
        {count > listed.length && <li class="hint">And {count - listed.length} more.</li>}
      </ol>
    </details>
  );
}
