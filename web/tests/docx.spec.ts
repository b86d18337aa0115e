// A rulebook from a word processor.

import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { expect, oddsmith, test } from "./workbench.ts";

const example = (name: string) => readFileSync(new URL(`../../examples/rulebook/${name}`, import.meta.url));
const RULES = String(example("src/rules.odds"));
const DRAFT = example("toll-road.docx");

// With a save of 4+, six regulars get 6 × 9/16 × 1/2 = 1.6875 hits through.
test("stale figures are shown in their sentences, and come back mended", async ({ bench }, info) => {
  const rules = RULES.replace("armour = 5+", "armour = 4+");
  await bench.open({ "toll-road.docx": DRAFT, "src/rules.odds": rules });
  await bench.show("toll-road.docx");
  const stale = bench.page.locator(".figure[data-state=stale]");
  await expect(stale.locator("mark")).toHaveText(["5+", "2.25", "1.4"]);
  await expect(stale.nth(1)).toContainText("Six regulars get 2.25 hits through on average");
  await expect(stale.nth(1)).toContainText("should be 1.69");

  const mended = await bench.downloaded(() => bench.button("Mend and download").click());
  await expect(bench.page.locator(".verdict")).toContainText("31 figures are right");
  mkdirSync(info.outputPath("src"));
  writeFileSync(info.outputPath("src", "rules.odds"), rules);
  writeFileSync(info.outputPath("mended.docx"), mended);
  expect(oddsmith(["check", info.outputPath("mended.docx")])).toBe("31 passed, 0 failed\n");
  await bench.page.reload();
  await expect(bench.page.locator(".verdict")).toContainText("31 figures are right");
});

test("an untied figure is tied, and the comment goes into the file", async ({ bench }, info) => {
  await bench.open({ "toll-road.docx": DRAFT, "src/rules.odds": RULES });
  await bench.show("toll-road.docx");
  await bench.open({ "bare.docx": await bench.downloaded(() => bench.choose("Download", "The players' copy")) });
  await bench.show("bare.docx");
  await bench.button("Tie", bench.page.locator(".figure", { hasText: "in the open 56%" })).click();
  await bench.page.keyboard.type("P(hit(regula");
  await expect(bench.button("Add the comment")).toBeDisabled();
  await bench.page.keyboard.type("r, 0))");
  await expect(bench.page.locator(".outcome")).toHaveText("56.25% 56% is right");
  await bench.page.keyboard.press("Enter");
  await expect(bench.page.locator(".verdict")).toContainText("1 figure is right");

  await bench.button("Tie", bench.page.locator(".figure", { hasText: "A table of 9 figures" })).click();
  await bench.page.keyboard.type("table skill in ranks, cover in 0..2: P(hit(skill, cover))");
  await expect(bench.page.locator(".outcome")).toHaveText("9 figures, 0 stale");
  await bench.button("Add the comment").click();
  await expect(bench.page.locator(".verdict")).toContainText("10 figures are right");

  const tied = await bench.downloaded(() => bench.choose("Download", "The draft, with its comments"));
  mkdirSync(info.outputPath("src"));
  writeFileSync(info.outputPath("src", "rules.odds"), RULES);
  writeFileSync(info.outputPath("tied.docx"), tied);
  expect(oddsmith(["check", info.outputPath("tied.docx")])).toBe("10 passed, 0 failed\n");
});

test("other kinds of document are told how to become a .docx", async ({ bench }) => {
  await bench.open({ "rules.gdoc": "{}" });
  await expect(bench.notices).toContainText("File > Download > Microsoft Word (.docx)");
  await bench.open({ "locked.docx": new Uint8Array([0xd0, 0xcf, 0x11, 0xe0]) });
  await expect(bench.page.locator(".docx .problem")).toContainText("password");
});
