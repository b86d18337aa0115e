// What the page has to tell the user, outside any document.

import { signal } from "@preact/signals";

export interface Notice {
  text: string;
  /** A warning stays until it is dismissed. */
  warning?: boolean;
  action?: { label: string; run(): void };
}

export const notices = signal<Notice[]>([]);

export function dismiss(notice: Notice): void {
  notices.value = notices.peek().filter((other) => other !== notice);
}

export function tell(notice: Notice): void {
  notices.value = [...notices.peek().filter((other) => other.text !== notice.text), notice].slice(-4);
  if (!notice.warning) setTimeout(() => dismiss(notice), notice.action ? 15000 : 4000);
}

export const warn = (text: string): void => tell({ text, warning: true });

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));
