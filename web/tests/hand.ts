// What tests of real keys and clicks share.

import type { Page } from "@playwright/test";
import { expect, type Workbench } from "./workbench.ts";

export const LAPTOP = { width: 1280, height: 800 };
export const PHONE = { width: 390, height: 780 };

export interface Typed {
  text: string;
  from: number;
  to: number;
}

/** The editor's text and selection. It draws only the lines that are in sight, so they are not read from the DOM. */
export const typed = (page: Page): Promise<Typed> =>
  page.evaluate(`{
    const { doc, selection: { main } } = document.querySelector(".cm-content").cmTile.view.state;
    ({ text: doc.toString(), from: main.from, to: main.to });
  }`);

export async function expectText({ page }: Workbench, text: string): Promise<void> {
  await expect.poll(async () => (await typed(page)).text).toBe(text);
}

export async function press({ page }: Workbench, ...keys: string[]): Promise<void> {
  for (const key of keys) await page.keyboard.press(key);
}

/** Lines count from 1. */
export async function clickAtEnd(bench: Workbench, line: number): Promise<void> {
  await bench.editor
    .locator(".cm-line")
    .nth(line - 1)
    .click();
  await press(bench, "End");
}

/** Through the real clipboard. */
export async function paste({ page }: Workbench, plain: string, html?: string): Promise<void> {
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  const parts = { "text/plain": plain, ...(html ? { "text/html": html } : {}) };
  await page.evaluate((parts) => navigator.clipboard.write([new ClipboardItem(parts)]), parts);
  await page.keyboard.press("ControlOrMeta+v");
}

export const pin = (bench: Workbench): Promise<void> => bench.button(/^(Pin the answers|Unpin)/).click();

/** The page has come to rest, and no answer lies over another or over a line of the script. */
export async function expectTidy(bench: Workbench): Promise<void> {
  await bench.settled();
  const faults = `new Promise((resolve) => {
    const faults = [];
    const watcher = new MutationObserver(() => faults.push("it is still changing"));
    watcher.observe(document.querySelector(".columns"), { subtree: true, childList: true });
    setTimeout(() => {
      watcher.disconnect();
      const boxes = Array.from(document.querySelectorAll(".row, .cm-line"), (one) => [one, one.getBoundingClientRect()]);
      for (const [one, a] of boxes.filter(([one]) => one.matches(".row"))) {
        for (const [other, b] of boxes.filter(([other]) => other !== one)) {
          const across = Math.min(a.right, b.right) - Math.max(a.left, b.left);
          const down = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
          if (across > 2 && down > 2.5) faults.push(one.ariaLabel + " covers " + other.textContent.slice(0, 40));
        }
      }
      resolve(faults);
    }, 150);
  })`;
  await expect.poll(() => bench.page.evaluate(faults)).toEqual([]);
}
