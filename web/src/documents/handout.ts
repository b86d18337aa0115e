// A saved page is this very file with a parcel in it.

const ID = "parcel";

/** What this page was saved with, if anything. */
export const carriedParcel = (): string | undefined => document.getElementById(ID)?.textContent ?? undefined;

/** Only the elements of `index.html` are taken, so nothing of the user's, or of a browser extension's, goes with it. */
export function pageWith(packed: string, title: string): Blob {
  const own = (parent: Element) => Array.from(parent.querySelectorAll(":scope > [data-own]"), (one) => one.outerHTML);
  const heading = Object.assign(document.createElement("title"), { textContent: title });
  const parts = [
    '<!DOCTYPE html>\n<html lang="en">\n<head>',
    ...own(document.head),
    heading.outerHTML,
    '</head>\n<body>\n<div id="app"></div>',
    `<script id="${ID}" type="application/octet-stream">${packed}</script>`,
    ...own(document.body),
    "</body>\n</html>",
  ];
  return new Blob(parts.flatMap((part) => [part, "\n"]));
}
