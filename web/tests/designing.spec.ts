// Designing from the odds.

import { expect, test } from "./workbench.ts";

const VOLLEY = "shooters = 10\narmour = 4+\nvolley = bucket shooters 3+ save armour\n";

test("a new script starts from wanted odds, and takes a rule with one click", async ({ bench }) => {
  await bench.button("New").click();
  await bench.page.getByRole("menuitem", { name: "I know the odds that I want" }).click();
  await bench.page.getByLabel("Chances").fill("120");
  await expect(bench.page.getByRole("dialog")).toContainText("not a chance");
  await bench.page.getByLabel("Chances").fill("28, 58 % and 5 in 6");
  await bench.button("Find the dice").click();
  await expect(bench.row("rules_for")).toContainText("2d6, needing 9+, 7+ and 5+");
  await bench.settled();
  await bench.button("Use 2d6, needing 9+, 7+ and 5+").click();
  await expect(bench.editor).toContainText("rule = 2d6needs = [9+ on 2d6, 7+ on 2d6, 5+ on 2d6]");
});

test("a row of tune rewrites the definitions", async ({ bench }) => {
  await bench.write(`${VOLLEY}tune(mean(volley), 4, shooters: 1..20, armour: 2+..6+)`);
  await bench.settled();
  await bench.button("Use shooters = 9, armour = 5+").click();
  await expect(bench.editor).toContainText("shooters = 9armour = 5+");
});

test("a number says what matters, and a roll becomes one throw", async ({ bench }) => {
  await bench.write(`${VOLLEY}mean(volley)\nd8 vs d10`);
  await bench.settled();
  await expect(bench.button("What matters?")).toHaveCount(1);
  await bench.button("What matters?").click();
  await expect(bench.row("mean").locator(".aside")).toContainText(/armour = 4\+.*3\+: 2\.22.*5\+: 4\.44/s);
  await bench.button("As one throw").click();
  await expect(bench.row("d8 vs").locator(".aside")).toContainText(/1–35win.*36–45draw.*46–100loss/s);
});
