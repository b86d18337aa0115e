// An answer as the engine wrote it. The engine escapes users' text, and the page's policy runs no script in any case.

import { useLayoutEffect, useRef } from "preact/hooks";
import { VIEWS } from "../engine/looks.ts";
import type { View } from "../engine/protocol.ts";
import { makeReadable } from "./chart.ts";

export function Answer({ html }: { html: string }) {
  const element = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const answer = element.current;
    if (!answer) return;
    const hadFocus = answer.contains(document.activeElement);
    answer.innerHTML = html;
    answer.querySelectorAll("svg").forEach(makeReadable);
    // A table that scrolls must take the arrow keys.
    for (const table of answer.querySelectorAll<HTMLElement>(".odds-scroll")) table.tabIndex = 0;
    if (hadFocus) answer.querySelector<HTMLElement>("[tabindex]")?.focus();
  }, [html]);
  return <div class="answer" ref={element} />;
}

export function ViewSwitch({ view, choose }: { view: View; choose(view: View): void }) {
  return (
    <span class="switch">
      {(Object.entries(VIEWS) as [View, string][]).map(([one, label]) => (
        <button key={one} type="button" aria-pressed={one === view} onClick={() => choose(one)}>
          {label}
        </button>
      ))}
    </span>
  );
}
