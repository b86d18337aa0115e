// Only the user changes the text, and what belongs to a statement goes with it.

import { readFileSync } from "node:fs";
import { root } from "./browser.ts";
import { clickAtEnd, expectText, expectTidy, LAPTOP, PHONE, paste, pin, press } from "./hand.ts";
import { expect, test } from "./workbench.ts";

test.use({ viewport: LAPTOP });

for (const size of [LAPTOP, PHONE]) {
  test(`typing beside the room for an answer keeps the line break, ${size.width} wide`, async ({ bench }) => {
    await bench.page.setViewportSize(size);
    await bench.write("2d6\nd12\n\nd4");
    await expectTidy(bench);
    await clickAtEnd(bench, 1);
    await bench.page.keyboard.type("+1");
    await press(bench, "ArrowRight");
    await bench.page.keyboard.type("3");
    await press(bench, "ArrowDown");
    await bench.page.keyboard.type("d8");
    await expectTidy(bench);
    await expectText(bench, "2d6+1\n3d12\nd8\nd4");
  });
}

test("a block that is typed key by key has the brackets that were typed", async ({ bench }) => {
  const script = "for n in [1, 2] {\nmean(max(\nn, d6))\n}\nd4";
  await bench.write("#\n");
  await bench.typeAtEnd(script);
  await expectText(bench, `#\n${script}`);
});

test("Enter makes a new line unless a completion is picked, and local names are offered", async ({ bench }) => {
  await bench.write("bonus_max = 5\n");
  await bench.typeAtEnd("hit(bonus) = d6 + bon");
  await expect(bench.page.getByRole("option")).toHaveText([/^bonus$/, /^bonus_max/]);
  await bench.page.waitForTimeout(300);
  await press(bench, "Enter");
  await bench.page.keyboard.type("bon");
  await expect(bench.page.getByRole("option")).toHaveText([/^bonus_max/]);
  await bench.page.waitForTimeout(300);
  await press(bench, "ArrowDown", "Enter");
  await expectText(bench, "bonus_max = 5\nhit(bonus) = d6 + bon\nbonus_max");
});

for (const example of ["rulebook/src/rules.odds", "opposed-dice.odds"]) {
  test(`pinning ${example} comes to rest`, async ({ bench }) => {
    await bench.write(readFileSync(`${root}examples/${example}`, "utf8"));
    await pin(bench);
    await expect(bench.page.locator(".since-pin")).toContainText("Nothing has moved");
    await expectTidy(bench);
  });
}

test("the pin follows reworded statements and a renamed document, and ranks what moved", async ({ bench }) => {
  await bench.write("P(d6 >= 4)\nmean(2d6)\nd4");
  await pin(bench);
  await bench.write("bonus = 1\nP(d6 + bonus >= 4)\nmean(2d6 + bonus)\nd8");
  await expect(bench.row("P(")).toContainText("+16.67%, from 50%");
  await expect(bench.row("mean")).toContainText("+1, from 7");
  await expect(bench.row("d8")).toContainText("when it was d4: mean +2");
  await bench.choose("This document", "Rename");
  await bench.page.getByRole("textbox", { name: "Name" }).fill("other.odds");
  await press(bench, "Enter");
  await expect(bench.page.locator("header h1")).toHaveText("other.odds");
  await bench.page.getByText("3 changes since the pin").click();
  await expect(bench.page.locator(".since-pin li strong")).toHaveText([/\+2/, /\+1,/, /\+16\.67%/]);
});

test("a view stays with its roll when lines are deleted, brought back and moved", async ({ bench }) => {
  const views = bench.page.locator(".row .switch [aria-pressed=true]");
  const firstBar = async (roll: string) => {
    await bench.settled();
    await bench.row(roll).locator(".chart").focus();
    return bench.row(roll).locator(".readout").textContent();
  };
  await bench.write("d4\nd6\nd8");
  await bench.button("At least", bench.row("d6")).click();
  await clickAtEnd(bench, 1);
  await press(bench, "ControlOrMeta+Shift+k");
  await expect(views).toHaveText(["At least", "Exactly"]);
  expect([await firstBar("d6"), await firstBar("d8")].join()).toMatch(/100%.*12\.5%/);
  await clickAtEnd(bench, 1);
  await press(bench, "ControlOrMeta+Shift+k");
  await expect(views).toHaveText(["Exactly"]);
  expect(await firstBar("d8")).toContain("12.5%");
  await bench.editor.press("ControlOrMeta+z");
  await expect(bench.row("d6").locator("[aria-pressed=true]")).toHaveText("At least");
  await clickAtEnd(bench, await bench.editor.locator(".cm-line").count());
  await press(bench, "Alt+ArrowUp");
  await expect(views.last()).toHaveText("At least");
  expect([await firstBar("d6"), await firstBar("d8")].join()).toMatch(/100%.*12\.5%/);
});

test("explaining a table says that it is of one case", async ({ bench }) => {
  await bench.write("table n in 1..3: P((n)d6 >= 4)");
  await bench.button("Explain").click();
  await expect(bench.page.getByRole("status", { name: "Explanation" })).toContainText("the first of its cases");
});

test("advice names the page's settings, and not the command's options", async ({ bench }) => {
  await bench.write("check mean(sample(d6, 1000)) == 3.5");
  await expect(bench.row("check")).toContainText("in Settings");
  await expect(bench.row("check")).not.toContainText("--");
});

test("rows that are pasted at the end of a sheet are rows", async ({ bench }) => {
  await bench.open({ "army.csv": "Name;Cost\nLevy;4,5" });
  await bench.typeAtEnd("");
  await paste(bench, 'Guard; elite\t9\n"Two\nlines"\t3\n');
  await expectText(bench, 'Name;Cost\nLevy;4,5\n"Guard; elite";9\n"Two\nlines";3');
});

test("script lines with tabs are script, and a roster with a line break in a cell is a sheet", async ({ bench }) => {
  await bench.write("#");
  await press(bench, "Backspace");
  await paste(bench, "skill = 3+\t# to hit\nP(skill)\t# its chance");
  await expect(bench.row("P(skill)")).toContainText("66.67%");
  await paste(bench, 'Name\tRules\nLevy\t"Slow\nWeak"\nGuard\tStubborn\n');
  await expect(bench.page.getByRole("columnheader")).toHaveText(["Name", "Rules"]);
});
