// Whatever starts the printing, a draft prints as its page: the workbench stands aside until it is over.

import { cleaned } from "./page.ts";

export interface Printed {
  /** The draft's finished page. */
  page: string;
  /** Printed above it, since the browser's own Print leaves no chance to ask. */
  warning?: string;
}

const WARNING_STYLE = "margin: 0 0 1em; padding: .5em; border: 2px solid; font: bold 11pt sans-serif";

function standAside({ page, warning }: Printed): () => void {
  const [root, title] = [cleaned(page), document.title];
  const sheets = [...document.styleSheets];
  const shown = [...document.body.children].filter(
    (part): part is HTMLElement => part instanceof HTMLElement && !part.hidden,
  );
  const note = Object.assign(document.createElement("p"), { textContent: warning, style: WARNING_STYLE });
  const parts = [
    ...root.querySelectorAll("head > style"),
    ...(warning ? [note] : []),
    ...(root.querySelector("body")?.childNodes ?? []),
  ];
  for (const sheet of sheets) sheet.disabled = true;
  for (const part of shown) part.hidden = true;
  document.body.append(...parts);
  document.title = root.querySelector("title")?.textContent ?? title;
  return () => {
    for (const part of parts) part.remove();
    for (const sheet of sheets) sheet.disabled = false;
    for (const part of shown) part.hidden = false;
    document.title = title;
  };
}

/** Until the function that it gives is called. */
export function takeOverPrinting(printed: () => Printed | undefined): () => void {
  let comeBack: (() => void) | undefined;
  const before = () => {
    const now = printed();
    comeBack ??= now && standAside(now);
  };
  const after = () => {
    comeBack?.();
    comeBack = undefined;
  };
  addEventListener("beforeprint", before);
  // Where printing is never said to be over, the user's return shows that it is.
  const ends = ["afterprint", "pointerdown", "keydown"];
  for (const end of ends) addEventListener(end, after);
  return () => {
    after();
    removeEventListener("beforeprint", before);
    for (const end of ends) removeEventListener(end, after);
  };
}
