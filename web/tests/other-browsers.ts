// Firefox and WebKit, as Debian builds them, driven through WebDriver. Playwright drives only its own builds of these.

import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { expect } from "@playwright/test";
import { Builder, By, Key, type WebDriver, type WebElement } from "selenium-webdriver";
import { found } from "./browser.ts";

export type BrowserName = "Firefox" | "WebKit";

async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

function recipe(name: BrowserName, port: number, downloads: string): { command: string[]; capabilities: object } {
  if (name === "WebKit") {
    // It has no headless mode.
    return {
      command: [
        "xvfb-run",
        "--auto-servernum",
        "--server-args=-screen 0 1400x1000x24",
        "WebKitWebDriver",
        `--port=${port}`,
      ],
      capabilities: { browserName: "MiniBrowser" },
    };
  }
  const prefs = {
    "browser.download.folderList": 2,
    "browser.download.dir": downloads,
    "browser.download.alwaysOpenPanel": false,
  };
  const options = { binary: found("FIREFOX", "firefox-esr"), args: ["-headless"], prefs };
  return {
    command: [found("GECKODRIVER", "geckodriver"), "--port", `${port}`],
    capabilities: { browserName: "firefox", "moz:firefoxOptions": options },
  };
}

export class OtherBrowser {
  private constructor(
    readonly driver: WebDriver,
    private readonly service: ChildProcess,
  ) {}

  /** All that it stores goes under `home`. */
  static async start(name: BrowserName, home: string): Promise<OtherBrowser> {
    const port = await freePort();
    const { command, capabilities } = recipe(name, port, home);
    const env = { ...process.env, HOME: home, WEBKIT_DISABLE_COMPOSITING_MODE: "1" };
    const service = spawn(command[0] ?? "", command.slice(1), { env, detached: true, stdio: "ignore" });
    const server = `http://127.0.0.1:${port}`;
    try {
      await expect(() => fetch(`${server}/status`)).toPass({ timeout: 60_000 });
      const driver = await new Builder().usingServer(server).withCapabilities(capabilities).build();
      await driver.manage().window().setRect({ width: 1400, height: 950 });
      return new OtherBrowser(driver, service);
    } catch (error) {
      if (service.pid) process.kill(-service.pid);
      throw error;
    }
  }

  async stop(): Promise<void> {
    await this.driver.quit().catch(() => {});
    if (this.service.pid) process.kill(-this.service.pid);
  }

  async visit(address: string): Promise<void> {
    await this.driver.get("about:blank");
    await this.driver.get(address);
    await this.element("main");
  }

  async element(selector: string): Promise<WebElement> {
    await expect
      .poll(async () => (await this.driver.findElements(By.css(selector))).length, selector)
      .toBeGreaterThan(0);
    return this.driver.findElement(By.css(selector));
  }

  /** Of all that match. */
  text(selector: string): Promise<string> {
    const script = "return Array.from(document.querySelectorAll(arguments[0]), (one) => one.textContent).join('\\n')";
    return this.driver.executeScript(script, selector);
  }

  async shows(selector: string, text: string | RegExp): Promise<void> {
    await expect.poll(() => this.text(selector), selector).toMatch(text);
  }

  async settled(): Promise<void> {
    const busy = () => this.driver.executeScript("return document.querySelectorAll('[aria-busy=true]').length");
    await expect.poll(busy, { timeout: 300_000, intervals: [30, 100, 250] }).toBe(0);
  }

  /** The button with this name. */
  async press(name: string): Promise<void> {
    const path = `//button[not(@disabled)][starts-with(@aria-label, "${name}") or normalize-space() = "${name}"]`;
    await expect(() => this.driver.findElement(By.xpath(path)).click()).toPass({ timeout: 60_000 });
  }

  /** Real keys, in place of the open document's text. */
  async write(...keys: string[]): Promise<void> {
    await (await this.element(".cm-line")).click();
    await this.driver.actions().keyDown(Key.CONTROL).sendKeys("a").keyUp(Key.CONTROL).perform();
    await this.type(...keys);
  }

  type(...keys: string[]): Promise<void> {
    return this.driver
      .actions()
      .sendKeys(...keys)
      .perform();
  }

  /** WebKit's driver cannot fill a file input, so the file is dropped. */
  async drop(name: string, content: string | Uint8Array): Promise<void> {
    const script = `const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([Uint8Array.from(atob(arguments[1]), (c) => c.charCodeAt(0))], arguments[0]));
      document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));`;
    await this.driver.executeScript(script, name, Buffer.from(content).toString("base64"));
  }

  /** The file that `action` offers. WebKit's driver has nowhere to put one, so it is read on its way out. */
  async downloaded(action: () => Promise<void>): Promise<string> {
    await this.driver.executeScript(`const create = URL.createObjectURL;
      window.offered = new Promise((resolve) => (URL.createObjectURL = (blob) => {
        URL.createObjectURL = create;
        resolve(blob.text());
        return "#";
      }));
      HTMLAnchorElement.prototype.click = () => {};`);
    await action();
    return this.driver.executeAsyncScript("window.offered.then(arguments[0])");
  }
}
