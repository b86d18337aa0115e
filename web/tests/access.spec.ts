// On a phone, by keyboard, with a screen reader, in light and dark.

import type { Page } from "@playwright/test";
import axe from "axe-core";
import { expect, linkTo, test } from "./workbench.ts";

async function violations(page: Page): Promise<string[]> {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() =>
    (window as unknown as { axe: typeof axe }).axe.run({ iframes: false }),
  );
  return violations.flatMap(({ id, nodes }) =>
    nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`),
  );
}

for (const colorScheme of ["light", "dark"] as const) {
  test(`axe finds nothing in ${colorScheme}`, async ({ bench }) => {
    await bench.page.emulateMedia({ colorScheme });
    await bench.typeAtEnd("a = 2 d6\ncheck 1 > 2\nd8 vs d6\n");
    await bench.button("Explain").first().click();
    await bench.button("Guide").click();
    await bench.settled();
    expect(await violations(bench.page)).toEqual([]);

    await bench.button("Tutorial").first().click();
    await bench.open({ "book.md": "# Book\n\nIt is 20%<!-- odds: P(d6 == 6) -->." });
    await bench.settled();
    expect(await violations(bench.page)).toEqual([]);

    await bench.open({ "units.csv": "Name,Save\nGuard,5+\n" });
    await expect(bench.page.getByRole("cell", { name: "Guard" })).toBeVisible();
    expect(await violations(bench.page)).toEqual([]);
    await bench.button("Settings").click();
    expect(await violations(bench.page)).toEqual([]);
  });
}

test("the keyboard alone fixes, steps, explains and saves, and the answer is read out", async ({ bench }) => {
  const { keyboard } = bench.page;
  await bench.write("bonus = 1\nmean(2 d6 + bonus)");
  await bench.settled();
  await keyboard.press("ControlOrMeta+.");
  await expect(bench.row("mean")).toContainText("8");
  await keyboard.press("ControlOrMeta+Home");
  await keyboard.press("Alt+ArrowUp");
  await expect(bench.row("mean")).toContainText("9");
  await keyboard.press("ControlOrMeta+End");
  await expect(bench.page.locator(".unseen[role=status]")).toHaveText("9");

  await keyboard.press("Tab");
  await expect(bench.button("Explain")).toBeFocused();
  await keyboard.press("Enter");
  await expect(bench.page.getByRole("status", { name: "Explanation" })).toBeVisible();
  await bench.settled();
  const tools = await bench.row("mean").locator(".tools > button").count();
  for (let passed = 1; passed < tools; passed++) await keyboard.press("Tab");
  await expect(bench.button("Copy or save")).toBeFocused();
  await keyboard.press("Enter");
  await expect(bench.page.getByRole("menuitem").first()).toBeFocused();
  await keyboard.press("ArrowUp");
  expect(JSON.parse(String(await bench.downloaded(() => keyboard.press("Enter")))).value).toBe(9);
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true });

  test("each answer stands under its statement, and nothing is cut off", async ({ bench }) => {
    await bench.button("Raise shots").tap();
    await expect(bench.editor).toContainText("shots = 11");
    await bench.settled();
    const [line, row] = [bench.editor.locator(".cm-line", { hasText: /^P\(volley/ }), bench.row("P(volley")];
    const [above, below] = [await line.boundingBox(), await row.boundingBox()];
    expect(below?.y).toBeCloseTo((above?.y ?? 0) + (above?.height ?? 0), -1);
    const edges = await bench.page
      .locator("header button:visible, .row button:visible, .row svg")
      .evaluateAll((all) => all.map((one) => one.getBoundingClientRect().right));
    expect(Math.max(...edges)).toBeLessThanOrEqual(360);
  });

  test("a draft and its page take turns", async ({ unopened: bench }) => {
    await bench.visit(linkTo({ "book.md": "It is `odds: mean(d6)`." }));
    await bench.button("Page").tap();
    await expect(bench.paper).toContainText("It is 3.5.");
    await expect(bench.editor).toBeHidden();
  });
});
