// Copying and saving answers.

import { cellsOf, throughCalc } from "./office.ts";
import { expect, oddsmith, test } from "./workbench.ts";

test.use({ permissions: ["clipboard-read", "clipboard-write"] });

test("an answer is saved as the command writes it", async ({ bench }) => {
  await bench.write("2d6");
  await bench.settled();
  const saved = (form: string) => bench.downloaded(() => bench.choose("Copy or save", `Save as ${form}`));
  for (const [form, format] of Object.entries({ SVG: "svg", CSV: "excel", Markdown: "markdown", JSON: "json" })) {
    expect(String(await saved(form))).toBe(oddsmith(["2d6", "--format", format]));
  }
  const png = await saved("PNG");
  expect([png.toString("latin1", 1, 4), png.readUInt32BE(16)]).toEqual(["PNG", 1280]);
});

test("a table is copied both for a word processor and for a spreadsheet", async ({ bench }) => {
  const script = "table n in 1..2: P((n)d6 >= 6)";
  await bench.write(script);
  await bench.settled();
  await bench.choose("Copy or save", "Copy as a table");
  await expect(bench.notices).toContainText("Copied");
  const [html, plain] = await bench.page.evaluate(async () => {
    const [item] = await navigator.clipboard.read();
    return Promise.all(["text/html", "text/plain"].map(async (type) => (await item?.getType(type))?.text()));
  });
  expect(html).toMatch(/<table.*72\.22%/s);
  expect(plain).toBe(oddsmith([script, "--format", "tsv"]));
});

test("a copied table is read by LibreOffice Calc as numbers", async ({ bench }, info) => {
  const close = (value: number) => expect.closeTo(value, 9);
  const tables: [string, unknown[][]][] = [
    ["table n in [5]: {Hits: bucket n 3+, Duel: d8 vs d6}", [[5, close(10 / 3), 9 / 16, 1 / 8, 5 / 16]]],
    ["P(2d6 >= 7)", [["P(2d6 &gt;= 7)", close(7 / 12)]]],
    ["table n in [9]: P(d6! * d6! > n)", [[9, close(5 / 9), "float", expect.any(Number)]]],
    [
      'table n in ["2-5", "1/2"]: P(d4 > 1), format: ".0%"',
      [
        ["2-5", 0.75],
        ["1/2", 0.75],
      ],
    ],
    [
      "d2 - 2",
      [
        [-1, 0.5, 1],
        [0, 0.5, 0.5],
      ],
    ],
  ];
  await bench.write(tables.map(([script]) => script).join("\n"));
  await bench.settled();
  let copied = "";
  for (const [script] of tables) {
    await bench.choose("Copy or save", "Copy as a table", bench.row(script));
    await bench.button("Dismiss").click();
    copied += await bench.page.evaluate(async () =>
      (await (await navigator.clipboard.read())[0]?.getType("text/html"))?.text(),
    );
  }
  const read = cellsOf(String(throughCalc(info.outputPath("copied.html"), `<html><body>${copied}`, "fods")));
  expect(read).toEqual(tables.flatMap(([, rows]) => [expect.arrayContaining([expect.any(String)]), ...rows]));
});

test("a roll shown as a table is saved as one, and a table too long for a PNG is refused in plain words", async ({
  bench,
}) => {
  await bench.write("2d6\ntable n in 1..2000: n");
  await bench.settled();
  await bench.button("Show as a table").click();
  await bench.settled();
  const saved = (form: string, row: string) =>
    bench.downloaded(() => bench.choose("Copy or save", `Save as ${form}`, bench.row(row)));
  const picture = String(await saved("SVG", "2d6"));
  expect(picture).toContain(">58.33%</text>");
  expect(picture).not.toContain("data-at");
  await bench.choose("Copy or save", "Save as PNG", bench.row("table"));
  await expect(bench.notices).toContainText("too large for a PNG. Save it as SVG");
});

test("all the answers are saved with their questions, and with the lines that have none", async ({ bench }) => {
  await bench.write("mean(d6)\nbroken = 2 d6\nmean(broken)\nP(d4 > 1)");
  await bench.settled();
  const saved = String(await bench.downloaded(() => bench.choose("Save all the answers", "Save as Markdown")));
  expect(saved).toMatch(/mean\(d6\).*3\.5.*broken = 2 d6.*No answer.*mean\(broken\).*No answer.*P\(d4 > 1\).*75%/s);
  const [download] = await Promise.all([
    bench.page.waitForEvent("download"),
    bench.choose("Save all the answers", "Save as JSON Lines"),
  ]);
  expect(download.suggestedFilename()).toBe("welcome-answers.jsonl");
  const kinds = (await bench.answers())
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line).kind);
  expect(kinds).toEqual(["number", "unanswered", "unanswered", "number"]);
});

test("a picture is copied", async ({ bench }) => {
  await bench.choose("Copy or save", "Copy as PNG", bench.row("table"));
  await expect(bench.notices).toContainText("Copied");
  expect(await bench.page.evaluate(async () => (await navigator.clipboard.read())[0]?.types)).toEqual(["image/png"]);
});

test("answers that are too many to show are all saved", async ({ bench }) => {
  await bench.write("for n in 1..100 { n * n }");
  await expect(bench.row("for")).toContainText("And 60 more");
  expect(
    (await bench.answers())
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line).value),
  ).toEqual(Array.from({ length: 100 }, (_, n) => (n + 1) ** 2));
});
