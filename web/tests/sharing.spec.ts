// Links and saved pages.

import { writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { gunzipSync, gzipSync } from "node:zlib";
import { strFromU8, unzipSync } from "fflate";
import { root } from "./browser.ts";
import { throughCalc } from "./office.ts";
import { expect, linkTo, test, Workbench } from "./workbench.ts";

async function linkOf(bench: Workbench): Promise<string> {
  await bench.button("Share").click();
  const field = bench.page.getByLabel("Link", { exact: true });
  await expect(field).toHaveValue(/#v2\./);
  const { hash } = new URL(await field.inputValue());
  await bench.button("Close").click();
  return hash;
}

/** Read as the manual describes it. */
const filesIn = (hash: string): { name: string; base64?: string }[] =>
  JSON.parse(String(gunzipSync(Buffer.from(hash.slice(4), "base64url")))).files;

test("a link carries what the engine read and no more, and replaces nothing", async ({ hosted: bench, browser }) => {
  await bench.open({
    "game.odds":
      'use "core.odds"\nfaction = "orcs"\n# see "private.odds"\nmean(shot) + sheet("{faction}.csv")[1].Cost + sheet(“army.csv”)[1].Cost',
    "core.odds": "shot = d6",
    "private.odds": "1",
    "orcs.csv": "Name,Cost\nBoy,10\n",
    "elves.csv": "Name,Cost\nArcher,20\n",
    "army.csv": "Name,Cost\nLevy,100\n",
  });
  const hash = await linkOf(bench);
  expect(
    filesIn(hash)
      .map(({ name }) => name)
      .sort(),
  ).toEqual(["army.csv", "core.odds", "game.odds", "orcs.csv"]);

  const friend = new Workbench(await browser.newPage());
  await friend.visit();
  await friend.open({ "core.odds": "shot = d20" });
  await friend.visit(`${hash}>`);
  await expect(friend.row("mean")).toContainText("113.5");
  await friend.show("core.odds");
  await expect(friend.editor).toHaveText("shot = d20");
  await friend.page.close();
});

test("a link carries the settings and the views", async ({ hosted: bench, browser }) => {
  await bench.write("P(3d6 > 12)\n2d6");
  await bench.button("Settings").click();
  await bench.page.getByLabel("Method").selectOption("sample");
  await bench.page.getByLabel("Throws in a sample").fill("1000");
  await bench.page.getByLabel("Seed").fill("77");
  await bench.button("Close").click();
  await bench.button("At least").click();
  const friend = new Workbench(await browser.newPage());
  await friend.visit(await linkOf(bench));
  await expect(friend.row("P(")).toContainText("1,000 throws, seed 77");
  await expect(friend.button("At least")).toHaveAttribute("aria-pressed", "true");
  expect(await friend.answers()).toBe(await bench.answers());
  await friend.page.close();
});

test("a workbook is sent with only the tabs that were read", async ({ hosted: bench, browser }, info) => {
  const text = (words: string, more = "") =>
    `<table:table-cell office:value-type="string">${more}<text:p>${words}</text:p></table:table-cell>`;
  const tab = (name: string, unit: string, cost: string, style = "") =>
    `<table:table table:name="${name}" ${style}><table:table-row>${text("Name")}${text("Cost")}</table:table-row>
     <table:table-row>${unit}<table:table-cell office:value-type="float" ${cost}/></table:table-row></table:table>`;
  const spaces = ["office", "table", "text", "style", "meta"].map(
    (name) => `xmlns:${name}="urn:oasis:names:tc:opendocument:xmlns:${name}:1.0"`,
  );
  const flat = `<?xml version="1.0"?><office:document ${spaces.join(" ")} xmlns:of="urn:oasis:names:tc:opendocument:xmlns:of:1.2"
    office:version="1.2" office:mimetype="application/vnd.oasis.opendocument.spreadsheet">
    <office:meta><meta:initial-creator>Secret author</meta:initial-creator></office:meta>
    <office:automatic-styles><style:style style:name="h" style:family="table"><style:table-properties table:display="false"/></style:style></office:automatic-styles>
    <office:body><office:spreadsheet>
    ${tab("Units", text("Levy", "<office:annotation><text:p>Secret remark</text:p></office:annotation>"), 'table:formula="of:=[$Secrets.B2]*2" office:value="42"')}
    ${tab("Secrets", text("Secret dragon"), 'office:value="21"', 'table:style-name="h"')}
    ${tab("Rates", text("Rate"), 'office:value="100"', 'table:style-name="h"')}
    </office:spreadsheet></office:body></office:document>`;
  const unpacked = (bytes: Uint8Array) =>
    Object.values(unzipSync(bytes))
      .map((part) => strFromU8(part))
      .join("");
  const friend = new Workbench(await browser.newPage());
  for (const ending of ["xlsx", "ods"]) {
    const book = throughCalc(info.outputPath("army.fods"), flat, ending);
    for (const secret of ["dragon", "author", "remark"]) expect(unpacked(book)).toContain(`Secret ${secret}`);
    const script = `sheet("army.${ending}")["Levy"].Cost + sheet("army.${ending}", tab: "rates")[1].Cost`;
    await bench.open({ [`${ending}.odds`]: script, [`army.${ending}`]: book });
    await expect(bench.row("sheet")).toContainText("142");
    const hash = await linkOf(bench);
    const sent = Buffer.from(filesIn(hash)[1]?.base64 ?? "", "base64");
    expect(unpacked(sent)).not.toContain("Secret");
    expect(String(throughCalc(info.outputPath(`sent.${ending}`), sent, "csv"))).toBe("Name,Cost\nLevy,42\n");
    await friend.visit(hash);
    await expect(friend.row(script)).toContainText("142");
  }
  await friend.page.close();
});

test("a page saved from disk opens on its steppers and answers, on a phone", async ({ bench, browser }, info) => {
  const script =
    '# How many shoot.\nshots = 10\nunits = sheet("units.csv")\n\n# Wounds to expect.\nmean(bucket shots units[1].Hit)\n2d6';
  await bench.open({ "volley.odds": script, "units.csv": "Name,Hit\nLevy,4+\n", "private.odds": "# Not for them" });
  await bench.show("volley.odds");
  await bench.button("Share").click();
  const saved = await bench.downloaded(() => bench.button("Save as a page").click());
  await expect(bench.page.getByLabel("Link", { exact: true })).toHaveCount(0);
  expect([root, "private.odds"].filter((leak) => saved.includes(leak))).toEqual([]);
  const path = info.outputPath("volley.html");
  writeFileSync(path, saved);

  const phone = await browser.newPage({ viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true });
  const tester = new Workbench(phone, pathToFileURL(path).href);
  await tester.visit();
  const [answer, shown] = [phone.locator(".odds-value"), phone.locator("main")];
  await expect(answer).toHaveText("5");
  await expect(shown).toContainText("Wounds to expect.", { useInnerText: true });
  await expect(tester.editor).toBeHidden();
  await tester.button("Raise shots").tap();
  await expect(answer).toHaveText("5.5 (11/2)");
  const edges = await phone
    .locator("button:visible, svg:visible")
    .evaluateAll((all) => all.map((one) => one.getBoundingClientRect().right));
  expect(Math.max(...edges)).toBeLessThanOrEqual(360);
  await phone.reload();
  await expect(answer).toHaveText("5");
  await tester.button("Show the script").tap();
  await expect(tester.editor).toContainText("shots = 10");
  await phone.close();
});

for (const action of ["Rename", "Duplicate"]) {
  test(`after ${action}, a script that came by a link of version 1 keeps its sheet`, async ({ unopened: bench }) => {
    await bench.visit(
      linkTo({ "game.odds": 'sheet("data/units.csv")[1].Cost', "data/units.csv": "Name,Cost\nLevy,42\n" }),
    );
    await bench.choose("This document", action);
    if (action === "Rename") {
      await bench.page.getByLabel("Name", { exact: true }).fill("mine");
      await expect(bench.page.getByRole("dialog")).toContainText("A copy of units.csv goes with it");
      await bench.page.keyboard.press("Enter");
    }
    await expect(bench.saved).toContainText("Only in this browser");
    await bench.page.goto("about:blank");
    await bench.visit();
    await expect(bench.page.locator("header h1")).toHaveText(action === "Rename" ? "mine.odds" : "shared/game 2.odds");
    await expect(bench.row("sheet")).toContainText("42");
  });
}

test("a damaged link gets a clear message, and nonsense in its settings is passed over", async ({ bench }) => {
  await bench.write("mean(d4)");
  const link = linkTo({ "game.odds": "mean(d6)" });
  const cases: [string, string][] = [
    [link.slice(0, -9), "damaged"],
    [link.replace("v1", "v3"), "later version"],
    [linkTo({ "../up.odds": "1" }), "damaged"],
    [linkTo({ "huge.odds": " ".repeat(20e6) }), "limit of 16 MB"],
  ];
  for (const [hash, message] of cases) {
    await bench.visit(hash);
    await expect(bench.notices).toContainText(message);
    await expect(bench.editor).toHaveText("mean(d4)");
    await bench.button("Dismiss").click();
  }
  const parcel = {
    files: [{ name: "a.odds", text: "mean(d6)" }],
    settings: { method: "toString", seed: -1, digits: 3 },
    looks: [7],
  };
  await bench.visit(`#v2.${gzipSync(JSON.stringify(parcel)).toString("base64url")}`);
  await expect(bench.row("mean(d6)")).toContainText("3.500");
});
