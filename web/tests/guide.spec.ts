// The manual, as the page shows it.

import { writeFileSync } from "node:fs";
import { copySheetsTo, repliesIn, transcripts } from "./manual.ts";
import { expect, oddsmith, test } from "./workbench.ts";

/** Without the places and the counts of checks, which differ between a prompt and a script. */
const figuresIn = (replies: string) =>
  replies.replace(/on line \d+|\S*:\d+:|.*checks? passed.*/g, "").match(/\d[\d.,/]*\d%?|\d%?/g) ?? [];

/** Whether `all` holds these, in their order. */
function holds(all: string[], wanted: string[]): boolean {
  return all.reduce((found, figure) => found + Number(figure === wanted[found]), 0) === wanted.length;
}

for (const { page, title, blocks } of transcripts.filter(({ page }) => page !== "reference.md")) {
  test(`every Try it in ${page} gives the figures that it prints`, async ({ bench }, info) => {
    test.setTimeout(900_000);
    copySheetsTo(info.outputPath());
    await bench.button("Guide").click();
    await bench.page.getByLabel("Search the guide").fill(title);
    const found = bench.page.locator(".entry", { has: bench.page.locator(`.caption:text-is("${title}")`) });
    await found.getByRole("button").first().click();
    const buttons = bench.page.locator("pre:has(.language-oddsmith) + .try");
    const tried = blocks.filter((block) => /^> (?!:)/m.test(block));
    await expect(buttons).toHaveCount(tried.length);
    for (const [place, block] of tried.entries()) {
      await buttons.nth(place).click();
      await bench.settled();
      if (/^ {2}× /m.test(block)) {
        await expect(bench.page.locator("main .problem.error")).toContainText(
          /× (.*)/.exec(block)?.[1]?.replaceAll("`", "") ?? "",
        );
        continue;
      }
      // The page's answers are the command's for the script that it made, and the command's are the manual's.
      const path = info.outputPath("tried.odds");
      writeFileSync(path, await bench.file());
      const asJson = (lines: string) => lines.replace(/"(file|place)":"[^"]*"/g, "");
      expect
        .soft(asJson(await bench.answers()), block)
        .toBe(asJson(oddsmith(["run", path, "--format", "json", "--seed", "0"])));
      const printed = oddsmith(["run", path, "--seed", "0"]);
      expect.soft(holds(figuresIn(printed), figuresIn(repliesIn(block))), `${block}\ngives\n${printed}`).toBe(true);
    }
    expect((await bench.names()).filter((name) => name.endsWith(".odds"))).toHaveLength(2);
  });
}

test("an example of the reference is tried with what it needs", async ({ bench }) => {
  await bench.button("Guide").click();
  await bench.page.getByLabel("Search the guide").fill("what_if");
  await bench.page
    .locator(".entry", { hasText: /^what_if\(/ })
    .getByRole("button")
    .last()
    .click();
  await bench.settled();
  await expect(bench.page.locator("main .shown")).toBeVisible();
  await expect(bench.page.locator("main .problem")).toHaveCount(0);
});

test("Try it brings only the definitions that the example needs, and spares a changed one", async ({ bench }) => {
  await bench.button("Tutorial").click();
  const tryIt = (text: string) => bench.page.locator("pre", { hasText: text }).first().locator("+ .try").click();
  await tryIt("find shots in");
  expect((await bench.file()).split("\n").map((line) => line.split(/[ (]/)[0])).toEqual([
    "#",
    "skill",
    "shoot",
    "",
    "find",
    "",
  ]);
  await bench.typeAtEnd("# mine");
  await tryIt("match 2d6");
  await expect(bench.editor).not.toContainText("skill");
  await bench.show("tutorial.odds");
  await expect(bench.editor).toContainText("# mine");
});

test("a page's contents lead to its sections", async ({ bench }) => {
  await bench.button("Guide").click();
  await bench.button("Language").click();
  const links = await bench.page
    .locator('.manual a[href^="#"]')
    .evaluateAll((all) => all.map((link) => link.getAttribute("href")));
  for (const link of new Set(links)) await expect(bench.page.locator(`#guide-${link?.slice(1)}`)).toHaveCount(1);
  await bench.page.getByRole("link", { name: "Best play", exact: true }).first().click();
  await expect(bench.page.getByRole("heading", { name: "Best play", exact: true })).toBeInViewport();
});

test("the search knows the words that a designer would use", async ({ bench }) => {
  await bench.button("Guide").click();
  const wanted = {
    exploding: /explode\(/,
    beats: /\bvs\b/,
    "when to re-roll": /when to reroll/,
    average: /mean\(/,
    "!!": /!!/,
  };
  for (const [query, found] of Object.entries(wanted)) {
    await bench.page.getByLabel("Search the guide").fill(query);
    await expect(
      bench.page.locator(".entry:nth-child(-n + 3)").filter({ hasText: found }).first(),
      query,
    ).toBeVisible();
  }
});
