// It never freezes, and an old answer never looks current.

import { expect, test, Workbench } from "./workbench.ts";

/** With the effort that `patient` sets, it runs for minutes. */
const ENDLESS = "sum([median((n)d100) for n in 1..size])";

async function patient(bench: Workbench): Promise<void> {
  await bench.button("Settings").click();
  await bench.page.getByLabel("Effort").fill("1000");
  await bench.button("Close").click();
}

test("long work shows progress, hides no other answer, and can be stopped", async ({ bench }) => {
  await patient(bench);
  await bench.write(`size = 9999\n${ENDLESS}\nmean(d6)`);
  await expect(bench.page.getByRole("progressbar")).toBeVisible();
  await expect(bench.row("mean(d6)")).toContainText("3.5");
  await bench.typeAtEnd("\nmean(d8)");
  await expect(bench.row("mean(d8)")).toContainText("4.5");
  await expect(bench.row("sum")).toHaveAttribute("data-state", "working");
  await bench.button("Stop").click();
  await expect(bench.row("sum")).toContainText("Stopped");
  await bench.typeAtEnd("\nmean(d10)");
  await expect(bench.row("mean(d10)")).toContainText("5.5");
  await bench.settled();
  await bench.button("Run again").click();
  await expect(bench.page.getByRole("progressbar")).toBeVisible();
});

test("an answer fades while it is out of date", async ({ bench }) => {
  await patient(bench);
  await bench.write(`size = 1\n${ENDLESS}`);
  await expect(bench.row("sum")).toContainText("50");
  await bench.page.keyboard.press("ControlOrMeta+Home");
  await bench.page.keyboard.press("End");
  await bench.page.keyboard.insertText("9999");
  await expect(bench.row("sum").locator(".row-body")).toHaveCSS("opacity", "0.35");
  await expect(bench.button("Copy or save", bench.row("sum"))).toBeDisabled();
});

test("work that was running when the page closed is not started again", async ({ bench }) => {
  await patient(bench);
  await bench.write(`size = 9999\n${ENDLESS}\nmean(d6)`);
  await expect(bench.row("mean(d6)")).toContainText("3.5");
  await expect(bench.page.getByRole("progressbar")).toBeVisible();
  await expect(bench.row("sum")).toHaveAttribute("data-state", "working");
  await bench.page.reload();
  await expect(bench.row("sum")).toContainText("has not been started again");
  await expect(bench.row("mean(d6)")).toContainText("3.5");
});

test("stopped lines stay stopped through typing and a reload, and run again one by one", async ({ bench }) => {
  await patient(bench);
  const slow = ["9999", "9998", "9997"].map((size) => ENDLESS.replace("size", size));
  await bench.write(slow.join("\n"));
  await expect(bench.page.locator('[data-state="working"]')).toHaveCount(3);
  await bench.button("Stop").click();
  await expect(bench.button("Run again")).toHaveCount(3);
  await bench.typeAtEnd("\nmean(d8)");
  await expect(bench.row("mean(d8)")).toContainText("4.5");
  await bench.settled();
  await bench.page.reload();
  await bench.settled();
  await expect(bench.button("Run again")).toHaveCount(3);
  await bench.button("Run again", bench.row(slow[1] ?? "")).click();
  await expect(bench.page.locator('[data-state="working"]')).toHaveAttribute("aria-label", slow[1] ?? "");
  await expect(bench.button("Run again")).toHaveCount(2);
});

test("a second tab does not take the first one's work for abandoned", async ({ bench, context }) => {
  await patient(bench);
  await bench.write(ENDLESS.replace("size", "9999"));
  await expect(bench.page.getByRole("progressbar")).toBeVisible();
  const second = new Workbench(await context.newPage());
  await second.visit();
  await patient(second);
  await expect(second.row("sum")).toHaveAttribute("data-state", "working");
  await expect(second.page.getByRole("progressbar")).toBeVisible();
});

test("long work in a draft can be stopped", async ({ bench }) => {
  await patient(bench);
  await bench.open({ "book.md": `It is \`odds: ${ENDLESS.replace("size", "9999")}\`.` });
  await bench.button("Stop").click();
  await expect(bench.page.getByRole("alert")).toContainText("Stopped");
  await bench.write("It is `odds: mean(d6)`.");
  await expect(bench.paper).toContainText("It is 3.5.");
});

test("keys that come before a slow device has compiled the engine are answered", async ({ unopened: bench }) => {
  await bench.page.addInitScript(() => {
    const slow = `const compile = WebAssembly.compile;
      WebAssembly.compile = (bytes) => new Promise((go) => setTimeout(go, 8000)).then(() => compile(bytes));`;
    window.Blob = class extends Blob {
      constructor(parts: BlobPart[] = [], options?: BlobPropertyBag) {
        super(options?.type === "text/javascript" ? [`{${slow}}`, ...parts] : parts, options);
      }
    };
  });
  await bench.visit();
  await bench.write("mean(d8)");
  await expect(bench.row("mean(d8)")).toContainText("4.5", { timeout: 60_000 });
});

test("a runaway rule gets the engine's own error", async ({ bench }) => {
  await bench.write("up(n) = 1 + up(n + 1)\nup(0)\nmean(d6)");
  await expect(bench.row("up(0)")).toContainText("may go on for ever");
  await expect(bench.row("mean")).toContainText("3.5");
});

test("the engine restarts after it runs out of memory", async ({ bench }) => {
  await patient(bench);
  const doubling = 'wide(n) = if n == 0 then "x" else { half = wide(n - 1); "{half}{half}" }';
  await bench.write(`${doubling}\ntable n in 1..9000: "{wide(19)}{n}"\nmean(d6)`);
  await expect(bench.row("table")).toContainText("more memory", { timeout: 100_000 });
  await expect(bench.row("mean")).toContainText("3.5");
  await bench.typeAtEnd("\nmean(d8)");
  await expect(bench.row("mean(d8)")).toContainText("4.5");
});

test.describe("in a browser that cannot suspend WebAssembly", () => {
  test.beforeEach(async ({ unopened: bench }) => {
    await bench.page.addInitScript(() => {
      const remove = "delete WebAssembly.Suspending; delete WebAssembly.promising;";
      Reflect.deleteProperty(WebAssembly, "Suspending");
      window.Blob = class extends Blob {
        constructor(parts: BlobPart[] = [], options?: BlobPropertyBag) {
          super(options?.type === "text/javascript" ? [remove, ...parts] : parts, options);
        }
      };
    });
    await bench.visit();
  });

  test("long work is stopped by force", async ({ page }) => {
    const bench = new Workbench(page);
    await patient(bench);
    await bench.write(`size = 9999\n${ENDLESS}`);
    await bench.button("Stop").click();
    await bench.typeAtEnd("\nmean(d8)");
    await expect(bench.row("mean(d8)")).toContainText("4.5");
  });

  test("calls nest as deeply as they do for the command", async ({ page }) => {
    const bench = new Workbench(page);
    const script = [
      "f(n) = if n == 0 then 0 else 1 + f(n - 1)",
      "f(2000); f(19000)",
      "even(n) = if n == 0 then true else odd(n: n - 1)",
      "odd(n) = if n == 0 then false else even(n - 1)",
      "even(2001)",
      "wide(n) = if n == 0 then 0 else sum([k for k in 1..3]) + wide(n - 1)",
      "wide(2000)",
      "dice(n) = if n == 0 then 0 else d2 + dice(n - 1)",
      "mean(dice(2000))",
    ];
    await bench.write(`${script.join("\n")}\nf(50000)`);
    await expect(bench.row("f(50000)")).toContainText("limit of 20,000", { timeout: 100_000 });
    await bench.settled();
    const values = ["2000", "19000", "false", "12000", "3000"];
    await expect(bench.page.locator(".odds-value")).toHaveText(
      values.map((one) => new RegExp(`^${one.replace(/000$/, ",?000")}$`)),
    );
  });

  test("a stack overflow is our error, and the other answers stand", async ({ page }) => {
    const bench = new Workbench(page);
    await bench.write("g(n) = if n == 0 then d2 else max(d2, g(n - 1))\nP(g(9000) == 2) > 99%\nmean(d6)");
    await expect(bench.row("P(g")).toContainText("nests deeper than this browser allows");
    await expect(bench.row("mean")).toContainText("3.5");
  });
});
