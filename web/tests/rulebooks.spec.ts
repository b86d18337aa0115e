// Writing a rulebook.

import { readFileSync, writeFileSync } from "node:fs";
import { expect, oddsmith, test } from "./workbench.ts";

const DRAFT = `# Shooting 🎲

\`\`\`odds
armour = 4+
\`\`\`

Armour stops 40%<!-- odds: P(armour) --> of hits, and a six comes up 20%<!-- odds: P(d6 == 6) --> of the time.

Ten hits cause \`odds: mean(bucket 10 save armour)\` wounds.

\`\`\`odds
table n in 1..2: P((n)d6 >= 6)
plot 2d6
\`\`\`
`;

test("the page follows the draft, with its figures, tables and plots", async ({ bench }) => {
  await bench.open({ "book.md": DRAFT });
  await expect(bench.paper).toContainText("Ten hits cause 5 wounds.");
  await expect(bench.paper.locator("table")).toContainText("72.22%");
  await expect(bench.paper.locator("svg")).toBeVisible();
  await bench.button("Raise armour").click();
  await expect(bench.paper).toContainText("Ten hits cause 6.67 wounds.");
});

test("a stale figure is marked in both halves, and mended by itself", async ({ bench }) => {
  await bench.open({ "book.md": DRAFT });
  await expect(bench.paper.locator("mark")).toHaveText(["40", "20"]);
  await expect(bench.editor.locator(".cm-lintRange-error")).toHaveText(["40", "20"]);
  await bench.button("Mend").nth(1).click();
  await expect(bench.paper.locator("mark")).toHaveText(["40"]);
  expect(await bench.file()).toBe(DRAFT.replace("20%", "17%"));
  await bench.paper.locator("mark").click();
  await expect(bench.page.locator(".verdict")).toContainText("2 figures are right");
});

test("mending all writes what check --fix writes", async ({ bench }, info) => {
  const table =
    "<!-- odds: table n in 1..2: P((n)d6 >= 6) -->\n\n| n | Chance |\n|---|---|\n| 1 | 17% |\n| 2 | 70% |\n";
  const text = `\uFEFF${DRAFT}\n${table}`.replaceAll("\n", "\r\n");
  const path = info.outputPath("book.md");
  writeFileSync(path, text);
  oddsmith(["check", "--fix", path]);
  await bench.open({ "book.md": text });
  await bench.button("Mend all").click();
  await expect(bench.paper).toContainText(/2\s*72%/);
  await expect(bench.page.locator(".finding")).toHaveCount(0);
  expect(await bench.file()).toBe(readFileSync(path, "utf8"));
});

test("an error in the code is shown, and the unfinished page cannot be saved", async ({ bench }) => {
  await bench.open({ "book.md": DRAFT.replace("armour = 4+", "armour = 2 d6") });
  await expect(bench.page.locator(".finding").first()).toContainText("Line 4");
  await expect(bench.button("Save as HTML")).toBeDisabled();
});

test("the page is printed, and saved as a file that stands alone", async ({ bench, context }, info) => {
  await bench.open({ "book.md": DRAFT });
  await expect(bench.paper).toContainText("Ten hits");
  await bench.button("Mend all").click();
  await expect(bench.page.locator(".verdict")).toContainText("2 figures are right");
  await bench.page.evaluate(() => addEventListener("beforeprint", () => (document.body.dataset.printed = "yes")));
  await bench.button("Print").click();
  await expect(bench.page.locator("body")).toHaveAttribute("data-printed", "yes");
  await bench.page.keyboard.press("Shift");
  await expect(bench.editor).toBeVisible();

  const path = info.outputPath("book.html");
  writeFileSync(path, await bench.downloaded(() => bench.button("Save as HTML").click()));
  const saved = await context.newPage();
  await saved.goto(`file://${path}`);
  await expect(saved).toHaveTitle("Shooting 🎲");
  await expect(saved.locator("body")).toContainText("Ten hits cause 5 wounds.");
  await expect(saved.locator("svg")).toBeVisible();
  await expect(saved.locator("mark")).toHaveCount(0);
});

test("a pin lists what has moved in a draft", async ({ bench }) => {
  await bench.open({ "book.md": DRAFT });
  await bench.button(/^Pin the answers/).click();
  await bench.button("Raise armour").click();
  await expect(bench.page.locator(".since-pin li").first()).toContainText(/\+1\.67, from 5.*bucket 10 save armour/s);
});
