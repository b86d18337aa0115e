// The main jobs in Firefox and in WebKit, and every example. The other files do all this, and more, in Chromium.

import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { pathToFileURL } from "node:url";
import { By, Key } from "selenium-webdriver";
import { address } from "./browser.ts";
import { commandAnswers, exampleScripts, zippedExamples } from "./manual.ts";
import { OtherBrowser } from "./other-browsers.ts";
import { expect, linkTo, test } from "./workbench.ts";

for (const name of ["Firefox", "WebKit"] as const) {
  test.describe(name, () => {
    let browser: OtherBrowser;
    let home: string;
    test.beforeAll(async () => {
      home = mkdtempSync(`${tmpdir()}/oddsmith-`);
      browser = await OtherBrowser.start(name, home);
    });
    test.afterAll(async () => {
      await browser?.stop();
      rmSync(home, { recursive: true, force: true, maxRetries: 5 });
    });

    const answers = () =>
      browser.downloaded(async () => {
        await browser.settled();
        await browser.press("Save all the answers");
        await browser.press("Save as JSON Lines");
      });

    test("a script is typed, stepped and pinned, and its last key is kept", async () => {
      await browser.visit(address);
      await browser.shows(".odds-value", "48.11%");
      await browser.write("bonus = 1", Key.ENTER, "mean(2d6) + bonus");
      await browser.shows(".odds-value", /^8$/);
      await browser.press("Pin the answers");
      await browser.press("Raise bonus");
      await browser.shows(".odds-value", /^9$/);
      await browser.shows(".moved", "+1");
      await browser.press("Unpin");
      await browser.write("mean(3d6) + 1");
      await browser.visit(address);
      await browser.shows(".odds-value", "11.5");
      await browser.shows(".saved", "Only in this browser");
    });

    test("a dropped sheet is read and kept, and goes with a saved page", async () => {
      await browser.visit(
        address + linkTo({ "volley.odds": 'shots = 10\nmean(bucket shots sheet("units.csv")[1].Hit)' }),
      );
      await browser.shows(".problem", "units.csv");
      await browser.drop("units.csv", Buffer.from("\uFEFFName\tHit\nÉlite\t4+\n", "utf16le"));
      await browser.shows(".odds-value", /^5$/);
      await browser.press("Share");
      writeFileSync(`${home}/volley.html`, await browser.downloaded(() => browser.press("Save as a page")));
      await browser.visit(address);
      await browser.shows(".odds-value", /^5$/);
      await browser.visit(pathToFileURL(`${home}/volley.html`).href);
      await browser.press("Raise shots");
      await browser.shows(".odds-value", "5.5");
    });

    test("a stale figure is mended from the page", async () => {
      await browser.visit(address + linkTo({ "book.md": "Armour stops 40%<!-- odds: P(4+) --> of hits." }));
      await browser.shows(".verdict", "needs attention");
      const frame = await browser.element("iframe");
      const script =
        "const box = arguments[0].contentDocument.querySelector('mark').getBoundingClientRect(); return [box.x + 4, box.y + 4]";
      const [[x = 0, y = 0], outer] = [
        await browser.driver.executeScript<number[]>(script, frame),
        await frame.getRect(),
      ];
      await browser.driver
        .actions()
        .move({ x: Math.round(outer.x + x), y: Math.round(outer.y + y) })
        .click()
        .perform();
      await browser.shows(".cm-content", "stops 50%");
      await browser.shows(".verdict", "1 figure is right");
    });

    test("a plain recursion goes 2,000 deep", async () => {
      await browser.visit(address + linkTo({ "deep.odds": "f(n) = if n == 0 then 0 else 1 + f(n - 1)\nf(2000)" }));
      await browser.shows(".odds-value, .problem, .pause", /^2,?000$/);
    });

    test("every example of the manual and the cookbook gives the command's answers", async () => {
      test.setTimeout(900_000);
      await browser.visit(address);
      await browser.drop("examples.zip", zippedExamples);
      for (const name of exampleScripts) {
        await browser.driver.executeScript(
          "arguments[0].click()",
          await browser.element(`nav button[title="${name}"]`),
        );
        await browser.shows("header h1", name);
        expect.soft(await answers(), name).toBe(commandAnswers(name));
      }
      expect(await browser.driver.findElements(By.css(".notice.warning"))).toEqual([]);
    });
  });
}
