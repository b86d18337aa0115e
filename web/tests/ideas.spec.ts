// Trying an idea in a script.

import { expect, test } from "./workbench.ts";

test("a first visit opens on a working example", async ({ bench }) => {
  await expect(bench.row("P(volley >= 5)")).toContainText("48.11%");
  await expect(bench.row("check")).toContainText("✓");
  await expect(bench.row("table")).toContainText("41.67%");
  await expect(bench.row("volley").locator(".chart")).toBeVisible();
  await expect(bench.editor.locator(".token-target").first()).toHaveText("3+");
});

test("answers follow the typing, level with their statements", async ({ bench }) => {
  await bench.write("2d6\n");
  await bench.typeAtEnd("P(d8 > 4");
  await expect(bench.row("P(")).toContainText("50%");
  await bench.page.keyboard.press("Backspace");
  await bench.page.keyboard.type("6");
  await expect(bench.row("P(")).toContainText("25%");
  const [line, answer] = [bench.editor.locator(".cm-line").nth(1), bench.row("P(")];
  expect(Math.abs(((await line.boundingBox())?.y ?? 0) - ((await answer.boundingBox())?.y ?? 99))).toBeLessThan(3);
});

test("a failed check shows both sides, and an estimate its method", async ({ bench }) => {
  await bench.write('check "fair": P(d8 > d6) == 50%\nmean(sqrt(d6))');
  await expect(bench.row("check")).toContainText(/✗.*56\.25%/s);
  await expect(bench.row("mean")).toContainText(/≈ ?1\.81.*float/s);
});

test("a chart is read by pointer and by keyboard, in three views", async ({ bench }) => {
  await bench.write("2d6");
  await bench.settled();
  const [chart, readout] = [bench.row("2d6").locator(".chart"), bench.row("2d6").locator(".readout")];
  await chart.locator("rect[data-at]").nth(5).hover();
  await expect(readout).toContainText(/7.*16\.67%.*1\/6/);
  await bench.button("At least").click();
  await bench.settled();
  await chart.focus();
  await bench.page.keyboard.press("ArrowRight");
  await expect(readout).toContainText("35/36");
  await bench.button("At most").click();
  await bench.settled();
  await chart.focus();
  await bench.page.keyboard.press("ArrowRight");
  await expect(readout).toContainText("1/12");
  await bench.button("Show as a table").click();
  await expect(bench.row("2d6").getByRole("row")).toHaveCount(12);
});

test("rolls are laid over each other", async ({ bench }) => {
  await bench.write("2d6\nd12");
  for (const roll of ["2d6", "d12"]) await bench.button("Compare", bench.row(roll)).click();
  await bench.settled();
  const overlay = bench.page.getByRole("region", { name: "Rolls compared" });
  await overlay.locator(".chart").focus();
  await bench.page.keyboard.press("End");
  await expect(overlay.locator(".readout")).toContainText(/2d6.*1\/36.*d12.*1\/12/s);
});

test("a mistake is underlined, spoils only what needs it, and is fixed by a click", async ({ bench }) => {
  await bench.write('label = "é🎲"\na = 2 d6\nmean(a)\nmean(d4)');
  await expect(bench.row("mean(d4)")).toContainText("2.5");
  await expect(bench.row("mean(a)")).toContainText("No answer until line 2 is mended");
  await expect(bench.editor.locator(".cm-line").nth(1).locator(".cm-lintRange-error").first()).toBeVisible();
  await bench.row("a =").getByRole("button").first().click();
  await expect(bench.row("mean(a)")).toContainText("7");
  await expect(bench.editor.locator(".cm-lintRange")).toHaveCount(0);
});

test("completion, signatures and help come from the engine", async ({ bench }) => {
  await bench.write("# Shots at long range.\nvolley = 3d6\n");
  await bench.typeAtEnd("mean(vol");
  await expect(bench.page.getByRole("option", { name: /volley/ })).toBeVisible();
  // The editor ignores a key that comes too soon after the list to be an answer to it.
  await bench.page.waitForTimeout(400);
  await bench.page.keyboard.press("Tab");
  await expect(bench.row("mean(volley)")).toContainText("10.5");
  await bench.editor.locator(".token-name").first().hover();
  await expect(bench.page.locator(".cm-tooltip .help", { hasText: "Shots at long range." })).toBeVisible();
  await bench.typeAtEnd("\nhighest(");
  await expect(bench.page.locator(".cm-tooltip .signature", { hasText: "highest(" })).toBeVisible();
});

test("the reference is searched, and its examples run", async ({ bench }) => {
  await bench.button("Guide").click();
  await bench.page.getByRole("searchbox").fill("median");
  await bench
    .button(/^Try .*median/)
    .first()
    .click();
  await expect(bench.page.locator("header h1")).toHaveText("trying.odds");
  await expect(bench.page.locator(".row .odds")).toBeVisible();
});

test("the tutorial and the cookbook are a menu away", async ({ bench }) => {
  await bench.button("Tutorial").first().click();
  await bench.button("Try it").nth(1).click();
  await expect(bench.row("P(2d6 >= 8)")).toContainText("5/12");
  await bench.button("Cookbook").first().click();
  await bench.page.getByRole("link", { name: "die-ladder" }).click();
  await expect(bench.page.locator("header h1")).toContainText("die-ladder.odds");
  await expect(bench.page.locator(".row .odds-good").first()).toBeVisible();
});

test("explain and roll are one click from an answer", async ({ bench }) => {
  await bench.write("P(bucket 10 3+ save 5+ >= 5)");
  await bench.settled();
  await bench.button("Explain").click();
  await expect(bench.page.getByRole("status", { name: "Explanation" })).toContainText("Stage 2");
  await bench.button("Roll").click();
  await expect(bench.page.getByRole("status", { name: "Throw" })).toContainText(/[1-6]/);
});

test("stepping a number, a target or a die edits the source", async ({ bench }) => {
  await bench.write("H = 3\narmour = 4+\nquality = d8\nH + mean(quality) + P(armour)");
  await expect(bench.row("H +")).toContainText("8");
  await bench.button("Raise H").dblclick();
  await bench.page.getByRole("spinbutton", { name: "quality" }).press("ArrowUp");
  await bench.editor.locator(".stepper-down").nth(1).click();
  await expect(bench.row("H +")).toContainText("67/6");
  expect(await bench.file()).toBe("H = 5\narmour = 3+\nquality = d10\nH + mean(quality) + P(armour)");
});

test("a pin shows how far each answer has moved, even after a reload", async ({ bench }) => {
  await bench.write("need = 4\nP(d10 >= need)\nmean(d6)");
  await bench.button(/^Pin the answers/).click();
  await bench.button("Raise need").click();
  await expect(bench.row("P(")).toContainText(/60%.*Since the pin.*from 70%/s);
  await expect(bench.row("mean")).toContainText("Unmoved");
  await bench.page.reload();
  await expect(bench.row("P(")).toContainText(/[-−]10%/);
  await bench.button("Unpin").click();
  await expect(bench.row("P(")).not.toContainText("pin");
});
