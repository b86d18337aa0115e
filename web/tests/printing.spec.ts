// A draft's page on paper, and as a file for players.

import { writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { expect, linkTo, test } from "./workbench.ts";

const STALE = "# Shooting\n\nArmour stops 40%<!-- odds: P(4+) --> of hits.\n";
const WIDE =
  "# Wide\n\n```odds\ntable n in 1..3, need in 1..20: P((n)d20 >= need)\nplot a in 1..20, b in 1..20: P(d(a) > d(b))\n```\n";

test("a page with a stale figure is neither saved nor printed without a question", async ({ bench }) => {
  await bench.open({ "book.md": STALE });
  await bench.page.evaluate(() => addEventListener("beforeprint", () => (document.body.dataset.printed = "yes")));
  const question = bench.page.getByRole("dialog");
  for (const ask of [() => bench.button("Print").click(), () => bench.page.keyboard.press("ControlOrMeta+p")]) {
    await ask();
    await expect(question).toContainText("1 figure does not match the rules");
    await bench.button("Go back").click();
  }
  await expect(bench.page.locator("body")).not.toHaveAttribute("data-printed");
  await bench.button("Save as HTML").click();
  expect(String(await bench.downloaded(() => bench.button("Save it anyway").click()))).toContain("stops 40%");
});

test("the browser's own Print gives the page, says that it is stale, and leaves the workbench as it was", async ({
  bench,
}) => {
  await bench.open({ "book.md": STALE });
  await expect(bench.paper).toContainText("Armour stops");
  await bench.page.evaluate(() =>
    // biome-ignore lint/performance/useDomNodeTextContent: only what is in sight is printed
    addEventListener("beforeprint", () => (document.body.dataset.printed = document.body.innerText)),
  );
  await bench.page.pdf();
  await expect(bench.page.locator("body")).toHaveAttribute(
    "data-printed",
    /^Not for players: 1 figure .*\s+Shooting\s+Armour stops 40% of hits\.\s*$/,
  );
  await expect(bench.editor).toBeVisible();
});

test("twenty columns fit on A4, and can be read on a phone", async ({ bench, context }, info) => {
  await bench.open({ "book.md": WIDE });
  await expect(bench.paper.locator("table")).toBeVisible();
  const path = info.outputPath("book.html");
  writeFileSync(path, await bench.downloaded(() => bench.button("Save as HTML").click()));
  const saved = await context.newPage();
  await saved.goto(pathToFileURL(path).href);

  await saved.setViewportSize({ width: 360, height: 740 });
  const letters = await saved
    .locator("svg text")
    .evaluateAll((all) =>
      all.map((text) => text.getBoundingClientRect()).map(({ width, height }) => Math.max(width, height)),
    );
  expect(Math.min(...letters)).toBeGreaterThan(9);
  expect(await saved.evaluate(() => document.documentElement.scrollWidth)).toBe(360);

  // A4, less the page's margins.
  const width = Math.floor(((210 - 44) / 25.4) * 96);
  await saved.setViewportSize({ width, height: 1000 });
  await saved.emulateMedia({ media: "print" });
  const edges = await saved
    .locator("th, td")
    .evaluateAll((all) => all.map((cell) => cell.getBoundingClientRect().right));
  expect(edges).toHaveLength(4 * 21);
  expect(Math.max(...edges)).toBeLessThanOrEqual(width);
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true });

  test("the stale figures are counted, and a copy can be kept", async ({ unopened: bench }) => {
    await bench.visit(linkTo({ "book.md": STALE }));
    await expect(bench.page.getByText("1 to mend")).toBeInViewport();
    await bench.button("Keep a copy").tap();
    await expect(bench.page.getByText("Only in this browser")).toBeInViewport({ ratio: 1 });
  });
});
