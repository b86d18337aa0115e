// The page as a user handles it. Every test also fails if the page throws, or asks anything of the network.

import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { gzipSync } from "node:zlib";
import { test as base, expect, type Locator, type Page } from "@playwright/test";
import { address, command, root } from "./browser.ts";

export { expect };

export class Workbench {
  constructor(
    readonly page: Page,
    readonly home = address,
  ) {}

  get editor(): Locator {
    return this.page.locator(".cm-content");
  }

  get notices(): Locator {
    return this.page.getByRole("log");
  }

  /** A draft's rendered page. */
  get paper(): Locator {
    return this.page.frameLocator("iframe").locator("body");
  }

  button(name: string | RegExp, within: Locator | Page = this.page): Locator {
    return within.getByRole("button", { name, exact: true });
  }

  /** What stands beside the statement that starts so. */
  row(statement: string): Locator {
    return this.page.locator(`article[aria-label^=${JSON.stringify(statement)}]`);
  }

  async visit(hash = ""): Promise<void> {
    await this.page.goto(this.home + hash);
    await this.page.locator("main").waitFor();
  }

  async settled(): Promise<void> {
    await expect(this.page.locator('[aria-busy="true"]')).toHaveCount(0, { timeout: 100_000 });
  }

  /** Replaces the open document's text. */
  async write(text: string): Promise<void> {
    await this.editor.focus();
    await this.page.keyboard.press("ControlOrMeta+a");
    await this.page.keyboard.insertText(text);
  }

  async typeAtEnd(text: string): Promise<void> {
    await this.editor.focus();
    await this.page.keyboard.press("ControlOrMeta+End");
    await this.page.keyboard.type(text);
  }

  async open(files: Record<string, string | Uint8Array>): Promise<void> {
    const chosen = Object.entries(files).map(([name, data]) => ({ name, mimeType: "", buffer: Buffer.from(data) }));
    await this.page.locator("input[type=file]").setInputFiles(chosen);
    await expect(this.page.locator("input[type=file]")).toHaveValue("");
  }

  /** Drags files or folders from the disk onto the page, as the browser's own window would. */
  async drop(...files: string[]): Promise<void> {
    const browser = await this.page.context().newCDPSession(this.page);
    const place = { x: 300, y: 200, data: { items: [], files, dragOperationsMask: 1 } };
    for (const type of ["dragEnter", "dragOver", "drop"] as const) {
      await browser.send("Input.dispatchDragEvent", { type, ...place });
    }
  }

  /** What the header says of where the open document is kept. */
  get saved(): Locator {
    return this.page.locator("header .saved");
  }

  /** The names of all documents. */
  names(): Promise<string[]> {
    return this.page.locator("nav li > button").evaluateAll((all) => all.map((one) => one.getAttribute("title") ?? ""));
  }

  async show(name: string): Promise<void> {
    await this.page.getByRole("navigation").getByTitle(name, { exact: true }).click();
    await expect(this.page.locator("header h1")).toHaveText(name);
  }

  async choose(menu: string, item: string, within: Locator | Page = this.page): Promise<void> {
    await this.button(menu, within).click();
    await this.page.getByRole("menuitem", { name: item, exact: true }).click();
  }

  async downloaded(action: () => Promise<void>): Promise<Buffer> {
    const [download] = await Promise.all([this.page.waitForEvent("download"), action()]);
    return readFileSync(await download.path());
  }

  /** The open document, as the file that it is saved as. */
  async file(): Promise<string> {
    return String(await this.downloaded(() => this.choose("This document", "Download")));
  }

  /** Every answer of the open script, as the command's JSON. */
  async answers(): Promise<string> {
    await this.settled();
    return String(await this.downloaded(() => this.choose("Save all the answers", "Save as JSON Lines")));
  }
}

/** What the command prints. */
export function oddsmith(args: string[], cwd = root): string {
  const { stdout, error } = spawnSync(command, args, { cwd, encoding: "utf8", maxBuffer: 1 << 28 });
  if (error) throw error;
  return stdout;
}

/** A link of version 1, made as the manual describes it. */
export function linkTo(files: Record<string, string>): string {
  const listed = Object.entries(files).map(([name, text]) => ({ name, text }));
  return `#v1.${gzipSync(JSON.stringify(listed)).toString("base64url")}`;
}

export const test = base.extend<{ bench: Workbench; unopened: Workbench; host: string; hosted: Workbench }>({
  /** The address of a static host on this machine, which has the page. */
  async host({ browserName: _ }, use) {
    const server = createServer((_, reply) =>
      reply.setHeader("Content-Type", "text/html").end(readFileSync(new URL(address))),
    );
    await new Promise<void>((listening) => server.listen(0, "127.0.0.1", listening));
    await use(`http://127.0.0.1:${(server.address() as AddressInfo).port}/oddsmith.html`);
    server.close();
    server.closeAllConnections();
  },
  async hosted({ unopened, host }, use) {
    const bench = new Workbench(unopened.page, host);
    await bench.visit();
    await use(bench);
  },
  async unopened({ context, page }, use) {
    const faults: string[] = [];
    context.on("weberror", (thrown) => faults.push(String(thrown.error().stack)));
    const isOwn = /^(file|blob|data):|^http:\/\/127\.0\.0\.1:\d+\/oddsmith\.html(#|$)/;
    context.on("response", (reply) => isOwn.test(reply.url()) || faults.push(`loaded ${reply.url()}`));
    await use(new Workbench(page));
    expect(faults).toEqual([]);
  },
  async bench({ unopened }, use) {
    await unopened.visit();
    await use(unopened);
  },
});
