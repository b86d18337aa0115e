// An answer whose rows can be put into the script.

import { useLayoutEffect, useRef } from "preact/hooks";
import type { Fix, Offer } from "../engine/protocol.ts";
import { Answer } from "./Answer.tsx";
import { Button } from "./controls.tsx";

interface Props {
  html: string;
  offers: Offer[];
  take(chosen: Fix): void;
}

/** The table is the engine's own HTML, so its rows get their buttons once it is in the page. */
export function OfferedAnswer({ html, offers, take }: Props) {
  const element = useRef<HTMLDivElement>(null);
  const latest = useRef({ offers, take });
  latest.current = { offers, take };
  const rows = offers.flatMap(({ row }) => (row === null ? [] : [row])).join();
  useLayoutEffect(() => {
    const table = element.current?.querySelector("table");
    if (!table || !rows) return;
    const cells = Array.from(table.rows, (line, place) => {
      const cell = line.insertCell(0);
      cell.className = "offer";
      const offer = () => latest.current.offers.find(({ row }) => row === place - 1)?.fix;
      const label = offer()?.label;
      if (label) {
        const button = Object.assign(document.createElement("button"), { type: "button", textContent: "Use" });
        Object.assign(button, { className: "outlined", title: label, ariaLabel: label });
        button.addEventListener("click", ({ detail }) => {
          const fix = offer();
          if (fix && detail <= 1) latest.current.take(fix);
        });
        cell.append(button);
      }
      return cell;
    });
    return () => {
      for (const cell of cells) cell.remove();
    };
  }, [html, rows]);
  const whole = offers.find(({ row }) => row === null)?.fix;
  return (
    <div class="answer offered" ref={element}>
      <Answer html={html} />
      {whole && (
        <Button kind="outlined" onClick={() => take(whole)}>
          {whole.label}
        </Button>
      )}
    </div>
  );
}
