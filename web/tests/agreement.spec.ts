// The page gives the command's answers.

import { readFileSync } from "node:fs";
import { commandAnswers, cookbook, exampleScripts, examples, zippedExamples } from "./manual.ts";
import { expect, oddsmith, test } from "./workbench.ts";

test("every example of the manual and the cookbook", async ({ bench }) => {
  test.setTimeout(900_000);
  await bench.open({ "examples.zip": zippedExamples });
  for (const name of exampleScripts) {
    await test.step(name, async () => {
      await bench.show(name);
      expect.soft(await bench.answers(), name).toBe(commandAnswers(name));
      // The manual shows warnings and failing checks on purpose.
      const faults = name.startsWith("manual/") ? ".problem.error, .pause" : ".problem, .pause, .shown.fail";
      expect.soft(await bench.page.locator(faults).allTextContents(), name).toEqual([]);
    });
  }
});

test("every example draft", async ({ bench }, info) => {
  await bench.open({ "examples.zip": zippedExamples });
  const read = (html: string) =>
    bench.page.evaluate((page) => new DOMParser().parseFromString(page, "text/html").body.textContent, html);
  const words = (text: string | null) => text?.trim().split(/\s+/);
  for (const name of examples.filter((name) => name.endsWith(".md"))) {
    await bench.show(name);
    await bench.settled();
    const page = info.outputPath("page.html");
    oddsmith(["render", name, "-o", page], cookbook);
    const expected = words(await read(readFileSync(page, "utf8")));
    await expect.poll(async () => words(await bench.paper.textContent()), name).toEqual(expected);
    // The index links to the manual and to Rust, which are no documents.
    await expect(bench.page.locator(".finding").filter({ hasNotText: "no such document" }), name).toHaveCount(0);
  }
});

test("samples and throws, with the usual seed and with another", async ({ bench }) => {
  const script = "P(3d6 > 12)\nroll 4d6kh3\n{ roll r = 5d10; r[1] - r[-1] }\nroll 2d20\nmean(bucket 300 3+ 4+)\n";
  await bench.write(script);
  for (const seed of ["0", "12345"]) {
    await bench.button("Settings").click();
    await bench.page.getByLabel("Method").selectOption("sample");
    await bench.page.getByLabel("Throws in a sample").fill("50000");
    await bench.page.getByLabel("Seed").fill(seed);
    await bench.button("Close").click();
    const options = ["--method", "sample", "--samples", "50000", "--seed", seed, "--format", "json"];
    expect(await bench.answers()).toBe(oddsmith([script, ...options]));
  }
});

test("deep recursion, up to the command's own limit", async ({ bench }) => {
  await bench.write("f(n) = if n == 0 then 0 else 1 + f(n - 1)\nf(2000)\nf(19000)\nf(50000)");
  await expect(bench.row("f(2000)")).toContainText(/2,?000/);
  await expect(bench.row("f(19000)")).toContainText(/19,?000/);
  await expect(bench.row("f(50000)")).toContainText("limit of 20,000");
});

test("deep rolls and deep brackets", async ({ bench }) => {
  const script = [
    "g(n) = if n == 0 then d2 else max(d2, g(n - 1))",
    "P(g(3000) == 2) > 99%",
    "walk(n) = if n == 0 then 0 else { roll x = d2; x + walk(n - 1) }",
    "mean(walk(400))",
    `${"(".repeat(190)}1${" + 1)".repeat(190)}`,
    Array(900).fill("d2").join(" + ").replace(/.*/, "mean($&)"),
  ].join("\n");
  await bench.write(script);
  expect(await bench.answers()).toBe(oddsmith([script, "--format", "json"]));
});
