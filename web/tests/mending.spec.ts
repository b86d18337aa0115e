// Findings in a draft: where they lie, how they are mended, and how the page keeps up with the editor.

import { expectText, LAPTOP, PHONE, paste, pin, press, typed } from "./hand.ts";
import { expect, test } from "./workbench.ts";

test.use({ viewport: LAPTOP });

const STALE = "A six is 20%<!-- odds: P(d6 == 6) -->, and a five 30%<!-- odds: P(d6 == 5) -->.\n";

test("a figure in an included file is mended there, and Undo takes it back", async ({ bench }) => {
  const [book, part] = ["# Book\n\n{{#include part.md}}\n", `Début 🎲\r\n\r\n${STALE.trim()}\r\n`];
  await bench.open({ "book.md": book, "part.md": part });
  await bench.show("book.md");
  await expect(bench.paper.locator("mark")).toHaveText(["20", "30"]);
  await bench.button("Mend").first().click();
  await expect(bench.paper.locator("mark")).toHaveText(["30"]);
  await press(bench, "ControlOrMeta+z");
  await expect(bench.paper.locator("mark")).toHaveText(["20", "30"]);
  await bench.button("Mend").last().click();
  await expect(bench.paper.locator("mark")).toHaveText(["20"]);
  await expectText(bench, book);
  await bench.button("part.md, line 3").click();
  await expect(bench.page.locator("header h1")).toHaveText("part.md");
  expect(await bench.file()).toBe(part.replace("30%", "17%"));
});

test("a double click mends one figure, and a figure mended on the page is undone by key", async ({ bench }) => {
  await bench.open({ "book.md": STALE });
  await bench.button("Mend").first().dblclick({ delay: 150 });
  await bench.settled();
  await expectText(bench, STALE.replace("20%", "17%"));
  await bench.paper.locator("mark").click();
  await expectText(bench, STALE.replace(/[23]0%/g, "17%"));
  await press(bench, "ControlOrMeta+z");
  await expectText(bench, STALE.replace("20%", "17%"));
});

test("a figure in backticks and a blank cell are marked", async ({ bench }) => {
  const table = "<!-- odds: table n in 1..2: n * 3 -->\n\n| n | Thrice |\n|---|---|\n| 1 | 3 |\n| 2 |  |\n";
  await bench.open({ "book.md": `It is \`20%\`<!-- odds: P(d6 == 6) -->.\n\n${table}` });
  await expect(bench.paper.locator("mark code")).toHaveText("20%");
  await bench.paper.locator("td mark").click();
  await expect(bench.paper.locator("td").last()).toHaveText("6");
});

test("missing pictures and dead links are listed", async ({ bench }) => {
  const links = "[a](#to-hit) [b](#to-wound) [c](other.md) [d](lost.md#x) [e](https://example.com) ![f](my%20map.png)";
  await bench.open({ "book.md": `# To hit\n\n${links}\n`, "other.md": "" });
  await bench.show("book.md");
  await expect(bench.page.locator(".finding .spoken")).toHaveText([/#to-wound/, /lost\.md/, /my map\.png/]);
});

test("the pin says how far each cell moved when a die is stepped or a claim reworded", async ({ bench }) => {
  const code = "```odds\nregular = d8\ntable q in [d6, regular, d10]: P(q >= 4)\n```\n";
  const claim = "\nIt is 7<!-- odds: mean(2d6) -->.\n";
  await bench.open({ "book.md": code + claim });
  await pin(bench);
  await bench.button("Raise regular").click();
  const moves = bench.page.locator(".since-pin li");
  await expect(moves).toHaveText([/q = d10 \(was d8\) \+7\.5%, from 62\.5%/]);
  await bench.write(code + claim.replace("2d6", "3d6"));
  await expect(moves).toHaveText([/\+3\.5, from 7.*mean\(3d6\).*was mean\(2d6\)/]);
});

const LONG = Array.from({ length: 60 }, (_, n) => `## Rule ${n}\n\nEach model in range fires once.\n\n`).join("");

test("the page follows the cursor and the scrolling of the editor", async ({ bench }) => {
  await bench.open({ "book.md": `${LONG}The last words.\n` });
  await expect(bench.paper).toContainText("The last words.");
  await bench.typeAtEnd("");
  await expect(bench.paper.getByText("The last words.")).toBeInViewport();
  await bench.page.waitForTimeout(400);
  await bench.page.locator(".cm-scroller").evaluate((editor) => editor.scrollTo(0, 30 * 4 * 24 + 20));
  await expect(bench.paper.getByRole("heading", { name: "Rule 31", exact: true })).toBeInViewport();
});

test("on a phone, a finding's line is gone to", async ({ bench }) => {
  await bench.open({ "book.md": LONG + STALE });
  await bench.page.setViewportSize(PHONE);
  await bench.button(/^Page/).click();
  await bench.button("Line 241").first().click();
  await expect(bench.editor.locator(".cm-lintRange-error").first()).toBeInViewport();
  expect((await typed(bench.page)).from).toBe(LONG.length + STALE.indexOf("20"));
});

test("a chapter from a word processor is pasted as Markdown", async ({ bench }) => {
  await bench.open({ "book.md": "Before." });
  await bench.typeAtEnd("");
  const cell = (text: string) => `<td><p style="margin:0"><span>${text}</span></p></td>`;
  const html = `<html><head><style>p { margin: 0 }</style></head><body><b style="font-weight:normal"><h1>Shooting</h1>
    <p>Roll <span style="font-weight:700">two</span> dice.</p><p>It is 7&lt;!-- odds: mean(2d6) --&gt;.</p>
    <table><tr>${cell("Range")}${cell("To hit")}</tr><tr>${cell("Short")}${cell("3+")}</tr></table></b></body></html>`;
  await paste(bench, "Shooting\nRoll two dice.\nIt is 7.\nRange\tTo hit\nShort\t3+\n", html);
  const table = "| Range | To hit |\n|---|---|\n| Short | 3+ |";
  await expectText(
    bench,
    `Before.\n\n# Shooting\n\nRoll **two** dice.\n\nIt is 7<!-- odds: mean(2d6) -->.\n\n${table}`,
  );
});
