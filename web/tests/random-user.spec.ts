// A seeded user types, clicks, steps, pins, undoes, pastes and reloads, anywhere in an example. After each action the
// text is a plain model's, and at the end the answers are the command's. RANDOM_USERS=40 sends more of them.

import { spawnSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { command, root } from "./browser.ts";
import { expectTidy, LAPTOP, PHONE, paste, pin, press, type Typed, typed } from "./hand.ts";
import { expect, oddsmith, test, type Workbench } from "./workbench.ts";

const ACTIONS = 40;
const SIZES = [LAPTOP, PHONE, { width: 1024, height: 640 }, { width: 1920, height: 1080 }];
const QUESTIONS = ["2d6", "d12 + 1", "d8 vs d10", "n = 2", "bucket 6 3+ 4+", "table r in 1..3: r * 2", "# b"];
const SCRAPS = ["+1", " + 1", "n", "b", "r", " ", "é", "=", "d"];

const folder = `${root}examples/`;
const scripts = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((name) => name.endsWith(".odds"));
const examples = [
  ...new Set(["opposed-dice.odds", "rulebook/src/rules.odds", "buckets-of-dice.odds", ...scripts.sort()]),
];

class User {
  private model: Typed;
  /** Every text that Undo may go back to, the latest last. */
  private past: string[] = [];
  /** The latest that the command ran with no error. */
  private sound: string;
  readonly done: string[] = [];

  constructor(
    private readonly bench: Workbench,
    private readonly path: string,
    private seed: number,
  ) {
    this.sound = readFileSync(path, "utf8");
    this.model = { text: this.sound, from: 0, to: 0 };
  }

  private below(count: number): number {
    this.seed = (this.seed * 48271) % 2147483647;
    return Math.floor((this.seed / 2147483647) * count);
  }

  private oneOf<T>(items: readonly T[]): T | undefined {
    return items[this.below(items.length)];
  }

  /** The cursor is taken from the page, since only the page knows where lines wrap. */
  private async check(action: string): Promise<void> {
    this.done.push(action);
    await this.bench.page.evaluate("new Promise(requestAnimationFrame)");
    await expect.poll(async () => (await typed(this.bench.page)).text, this.done.join(", ")).toBe(this.model.text);
    this.model = await typed(this.bench.page);
    if (this.below(6) === 0) await this.bench.settled();
  }

  private replace(from: number, to: number, insert: string): void {
    this.past.push(this.model.text);
    this.model.text = this.model.text.slice(0, from) + insert + this.model.text.slice(to);
  }

  private async click(): Promise<void> {
    const { page } = this.bench;
    await page.locator(".scroller").hover();
    await page.mouse.wheel(0, this.below(1600) - 700);
    await page.waitForTimeout(80);
    const box = await page.locator(".scroller").boundingBox();
    const [x, y] = [(box?.x ?? 0) + 60 + this.below(280), (box?.y ?? 0) + this.below(box?.height ?? 0)];
    // A stepper or a fix is meant to change the text.
    const hit = `document.elementFromPoint(${x}, ${y})?.closest(".stepper, button, .cm-tooltip")`;
    if (await page.evaluate(`!${hit}`)) await page.mouse.click(x, y);
    await this.bench.editor.evaluate((editor) => editor.focus({ preventScroll: true }));
    await this.check("click");
  }

  private async move(keys = ["ArrowUp", "ArrowDown", "ArrowLeft", "ArrowRight", "Home", "End", "Shift+Home"]) {
    const key = this.oneOf(keys) ?? "";
    await press(this.bench, "Escape", key);
    await this.check(key);
  }

  private async type(text: string): Promise<void> {
    for (const key of text) {
      this.replace(this.model.from, this.model.to, key);
      await this.bench.page.keyboard.type(key);
      await this.check(`'${key}'`);
    }
  }

  /** Only where the editor has no indentation or brackets to see to. */
  private async enter(): Promise<void> {
    const { text, from, to } = this.model;
    const line = text.slice(text.lastIndexOf("\n", from - 1) + 1, from);
    if (/^\s/.test(line) || /[ )\]}]/.test(text[to] ?? "")) return;
    await this.bench.page.waitForTimeout(this.below(2) * 250);
    this.replace(from, to, "\n");
    await press(this.bench, "Enter");
    await this.check("Enter");
  }

  private async backspace(): Promise<void> {
    const { text, from, to } = this.model;
    if (from === to && (from === 0 || /[ ([{"]/.test(text[from - 1] ?? ""))) return;
    this.replace(from === to ? from - 1 : from, to, "");
    await press(this.bench, "Backspace");
    await this.check("Backspace");
  }

  private async paste(): Promise<void> {
    const lines = `\n${this.oneOf(QUESTIONS)}\n${this.oneOf(QUESTIONS)}`;
    this.replace(this.model.from, this.model.to, lines);
    await paste(this.bench, lines);
    await this.check("paste");
  }

  /** How many keys one Undo takes back depends on how fast they came. */
  private async undo(): Promise<void> {
    await press(this.bench, "ControlOrMeta+z");
    const { text } = await typed(this.bench.page);
    if (text !== this.model.text) {
      expect(this.past, this.done.join(", ")).toContain(text);
      this.past.length = this.past.lastIndexOf(text) + 1;
      this.model.text = text;
    }
    await this.check("undo");
  }

  private async step(): Promise<void> {
    const [found] = [...this.model.text.matchAll(/^(\w+) = (\d+)\+?$/gm)].slice(this.below(2));
    const [, name = "", value = ""] = found ?? [];
    if (!found || this.model.text.split(`${name} =`).length > 2 || this.model.text !== this.sound) return;
    const at = found.index + `${name} = `.length;
    this.replace(at, at + value.length, `${Number(value) + 1}`);
    await this.bench.button(`Raise ${name}`).click();
    await this.bench.editor.focus();
    await this.check(`raise ${name}`);
  }

  private async restyle(): Promise<void> {
    await this.bench.settled();
    const buttons = await this.bench.button(/^(At least|At most|Explain|Roll|Show as a \w+)$/).all();
    await this.oneOf(buttons)?.click();
    await this.bench.editor.focus();
    await this.check("restyle");
  }

  private async pin(): Promise<void> {
    await pin(this.bench);
    await this.bench.editor.focus();
    await this.check("pin");
  }

  private async reload(): Promise<void> {
    await this.bench.page.reload();
    await this.bench.editor.focus();
    this.past = [];
    await this.check("reload");
  }

  private async resize(): Promise<void> {
    await this.bench.page.setViewportSize(this.oneOf(SIZES) ?? LAPTOP);
    await this.check("resize");
  }

  private async ask(): Promise<void> {
    await this.move(["End"]);
    await this.enter();
    await this.type(this.oneOf(QUESTIONS) ?? "");
  }

  private async scribble(): Promise<void> {
    if (this.below(2) === 0) await this.move(["End"]);
    await this.type(this.oneOf(SCRAPS) ?? "");
  }

  private runs(): boolean {
    writeFileSync(this.path, this.model.text);
    const { status } = spawnSync(command, ["run", this.path], { stdio: "ignore", timeout: 3000 });
    return status === 0 || status === 1;
  }

  /** A script that no longer runs is put back as it last did. */
  async mend(): Promise<void> {
    if (this.runs()) this.sound = this.model.text;
    if (this.model.text === this.sound) return;
    await press(this.bench, "ControlOrMeta+a");
    this.replace(0, this.model.text.length, this.sound);
    await paste(this.bench, this.sound);
    await this.check("put back");
    writeFileSync(this.path, this.sound);
    await this.click();
  }

  async act(): Promise<void> {
    const often = [
      this.click,
      this.click,
      this.move,
      this.scribble,
      this.scribble,
      this.ask,
      this.enter,
      this.backspace,
    ];
    const seldom = [this.paste, this.undo, this.step, this.restyle, this.pin, this.reload, this.resize, this.mend];
    await this.oneOf([...often, ...seldom])?.call(this);
  }
}

for (let turn = 0; turn < Number(process.env.RANDOM_USERS ?? 3); turn++) {
  const [example = "", size = LAPTOP] = [examples[turn % examples.length], SIZES[turn % SIZES.length]];
  test(`user ${turn} in ${example}`, async ({ bench }, info) => {
    test.setTimeout(900_000);
    const [own, name] = [info.outputPath("example"), basename(example)];
    cpSync(join(folder, dirname(example)), own, { recursive: true });
    const text = readFileSync(join(own, name), "utf8");
    const sheets = readdirSync(own).filter((other) => other !== name && text.includes(`"${other}"`));
    await bench.open(Object.fromEntries([name, ...sheets].map((file) => [file, readFileSync(join(own, file))])));
    await bench.show(name);
    await bench.page.setViewportSize(size);
    await bench.editor.focus();

    const user = new User(bench, join(own, name), 20240 + 7919 * turn);
    for (let count = 0; count < ACTIONS; count++) await user.act();
    await user.mend();
    await expectTidy(bench);
    expect(await bench.file()).toBe(readFileSync(join(own, name), "utf8"));
    expect(await bench.answers()).toBe(oddsmith(["run", name, "--format", "json", "--seed", "0"], own));
  });
}
