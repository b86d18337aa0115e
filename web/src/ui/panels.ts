// Which of the page's panels and dialogs are open.

import { signal } from "@preact/signals";
import { remembered } from "../remembered.ts";

export const REFERENCE = "reference";
export const TUTORIAL = "docs/tutorial.md";
export const COOKBOOK = "examples/README.md";

/** `REFERENCE`, or a page of the manual. */
export const guide = signal<string | null>(null);
export const dialog = signal<"rename" | "share" | "settings" | "licences" | "wanted" | null>(null);
export const theme = remembered<"auto" | "light" | "dark">("localStorage", "theme", "auto");

/** As in `style/shell.css`, below this width a panel covers the document. */
const narrow = matchMedia("(max-width: 1000px)");
export const isNarrow = signal(narrow.matches);
export const sidebar = signal(!narrow.matches);
narrow.onchange = () => {
  isNarrow.value = narrow.matches;
  sidebar.value = !narrow.matches;
};

export function uncoverDocument(): void {
  if (!isNarrow.peek()) return;
  sidebar.value = false;
  guide.value = null;
}

export function showGuide(page: string | null): void {
  uncoverDocument();
  guide.value = page;
}
