// A draft's finished page. Its author may be a stranger, so it is cleaned, and then shown where no script can run.

import DOMPurify from "dompurify";

const POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'";

DOMPurify.addHook("afterSanitizeAttributes", (element) => {
  const isLink = element.nodeName.toLowerCase() === "a";
  for (const name of ["src", "href", "xlink:href"]) {
    const address = element.getAttribute(name);
    if (address === null || address.startsWith("#")) continue;
    if (isLink && /^(https?|mailto):/i.test(address)) {
      element.setAttribute("target", "_blank");
      element.setAttribute("rel", "noopener noreferrer");
    } else if (isLink || !/^data:image\//i.test(address)) {
      element.removeAttribute(name);
    }
  }
});

/** Its root element. */
export function cleaned(page: string): HTMLElement {
  return DOMPurify.sanitize(page, {
    WHOLE_DOCUMENT: true,
    RETURN_DOM: true,
    // Chromium will not call a policy while `print()` has the page paused.
    TRUSTED_TYPES_POLICY: null,
    FORBID_TAGS: ["form", "button", "select", "textarea", "audio", "video", "source", "track", "area", "dialog"],
    FORBID_ATTR: ["srcset", "background", "poster", "ping", "download"],
  }) as HTMLElement;
}

/** A file that is as harmless as the preview, wherever it is opened. */
export function standalone(page: string): string {
  const root = cleaned(page);
  root
    .querySelector("head")
    ?.insertAdjacentHTML(
      "afterbegin",
      `<meta charset="utf-8"><meta http-equiv="Content-Security-Policy" content="${POLICY}">` +
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
    );
  return `<!DOCTYPE html>\n${root.outerHTML}\n`;
}

export const BLANK_FRAME = `<!DOCTYPE html><meta http-equiv="Content-Security-Policy" content="${POLICY}"><title>Page</title>`;

const MARKS = `<style>
@media screen {
  html { font-size: 16px; }
  mark[data-finding] { padding: 0 .15em; border-radius: 3px; background: #ffe1d6; color: #8c1d10; cursor: pointer;
    text-decoration: underline wavy #c4320a; text-underline-offset: .2em; }
  mark[data-finding]:empty::before { content: "?"; }
  mark[data-finding]:hover { background: #ffc9b8; }
}
@media print { mark[data-finding] { background: none; color: inherit; } }
</style>`;

/** Replaces only the blocks that differ, so that a long page is not laid out again at every keystroke. */
function patch(shown: Element, wanted: Element): void {
  const [old, next] = [[...shown.childNodes], [...wanted.childNodes]];
  const same = (a?: Node, b?: Node) => a?.isEqualNode(b ?? null);
  while (same(old.at(-1), next.at(-1))) [old.pop(), next.pop()];
  const rest = old.length > 0 ? (old.at(-1)?.nextSibling ?? null) : shown.firstChild;
  next.forEach((node, index) => {
    const before = old[index];
    if (!before) shown.insertBefore(node, rest);
    else if (before.nodeName === "MAIN" && node.nodeName === "MAIN") patch(before as Element, node as Element);
    else if (!same(before, node)) before.replaceWith(node);
  });
  for (const extra of old.slice(next.length)) extra.remove();
}

export function showPage(frame: Document, page: string): void {
  const root = cleaned(page);
  const [head, body] = [root.querySelector("head"), root.querySelector("body")];
  if (!head || !body) return;
  head.insertAdjacentHTML("beforeend", MARKS);
  frame.documentElement.lang = root.lang || "en";
  patch(frame.head, head);
  patch(frame.body, body);
}
