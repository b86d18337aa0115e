// Documents and their storage.

import { randomBytes } from "node:crypto";
import { strFromU8, unzipSync } from "fflate";
import { expect, test, Workbench } from "./workbench.ts";

/** The records of the database, read as the manual describes them. */
function records(bench: Workbench): Promise<{ name: string; content: string | number }[]> {
  return bench.page.evaluate(async () => {
    const done = <T>(request: IDBRequest<T>) =>
      new Promise<T>((resolve) => (request.onsuccess = () => resolve(request.result)));
    const database = await done(indexedDB.open("oddsmith"));
    const all = await done(database.transaction("documents").objectStore("documents").getAll());
    return all.map(({ name, content }) => ({ name, content: typeof content === "string" ? content : content.length }));
  });
}

const stored = (bench: Workbench, name: string, content: unknown = expect.anything()) =>
  expect.poll(() => records(bench)).toContainEqual({ name, content });

const notes = (bench: Workbench) =>
  bench.page.evaluate(() => Object.keys(localStorage).filter((key) => /^oddsmith:(document|unsaved):/.test(key)));

test("documents use each other and the libraries, and follow each other's changes", async ({ bench }) => {
  await bench.open({ "game.odds": 'use "core.odds"\nuse wh40k\nmean(shot)', "core.odds": "shot = d6" });
  await expect(bench.row("mean")).toContainText("3.5");
  await bench.show("core.odds");
  await bench.write("shot = d8");
  await bench.show("game.odds");
  await expect(bench.row("mean")).toContainText("4.5");
});

test("a document is made, renamed, deleted and brought back", async ({ bench }) => {
  await bench.choose("New", "Script");
  await expect(bench.page.locator("header h1")).toHaveText("rules.odds");
  await bench.write("mean(d20)");
  await bench.choose("This document", "Rename");
  await bench.page.getByLabel("Name", { exact: true }).fill("melee");
  await bench.page.keyboard.press("Enter");
  await expect(bench.page.locator("header h1")).toHaveText("melee.odds");
  await bench.choose("This document", "Delete");
  await bench.button("Undo").click();
  await expect(bench.row("mean")).toContainText("10.5");
});

test("files are dropped in, replace nothing, and come out byte for byte", async ({ bench }) => {
  const first = "\uFEFFmean(d4)\r\n# é\r\n";
  await bench.open({ "rules.odds": first });
  const dataTransfer = await bench.page.evaluateHandle(() => {
    const carried = new DataTransfer();
    carried.items.add(new File(["mean(d12)"], "rules.odds"));
    return carried;
  });
  await bench.editor.dispatchEvent("drop", { dataTransfer });
  await expect(bench.row("mean(d12)")).toContainText("6.5");
  const all = unzipSync(await bench.downloaded(() => bench.button("Download all").click()));
  expect(strFromU8(all["rules.odds"] ?? new Uint8Array())).toBe("mean(d12)");
  expect(Buffer.from(all["rules (earlier).odds"] ?? [])).toEqual(Buffer.from(first));
});

test("a sheet is pasted, seen as a table, read by a script and kept", async ({ bench }) => {
  await bench.editor.evaluate((editor) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", "Name\tDamage\tSave\nRifle\tD6+1\t3+\nKnife\t1\t-\n");
    editor.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
  });
  await expect(bench.page.getByRole("columnheader")).toHaveText(["Name", "Damage", "Save"]);
  await bench.show("welcome.odds");
  await bench.write('mean(sheet("pasted.tsv")["Rifle"].Damage)');
  await bench.page.reload();
  await expect(bench.row("mean")).toContainText("4.5");
});

test("a sheet that is not UTF-8 is kept as its bytes", async ({ bench }) => {
  await bench.open({ "units.csv": Buffer.from("\uFEFFName;Cost\nÉlite;12,5\nLevy;3\n", "utf16le") });
  await stored(bench, "units.csv");
  await bench.page.reload();
  await expect(bench.page.getByRole("cell", { name: "Élite" })).toBeVisible();
});

test("a view outlasts the tab", async ({ bench, context }) => {
  await bench.write("d4\n2d6");
  await bench.button("At least", bench.row("2d6")).click();
  const later = new Workbench(await context.newPage());
  await later.visit();
  await expect(later.button("At least", later.row("2d6"))).toHaveAttribute("aria-pressed", "true");
  await expect(later.button("Exactly", later.row("d4"))).toHaveAttribute("aria-pressed", "true");
});

test("two tabs follow each other", async ({ bench, context }) => {
  await bench.write("mean(d4)");
  const other = new Workbench(await context.newPage());
  await other.visit();
  await other.typeAtEnd("\nmean(d6)");
  await expect(bench.row("mean(d6)")).toContainText("3.5");
  await bench.typeAtEnd("\nmean(d8)");
  await expect(other.editor).toHaveText("mean(d4)mean(d6)mean(d8)");
});

test("forbidden storage is reported, and the page still works", async ({ unopened: bench }) => {
  await bench.page.addInitScript(() => {
    const get = () => {
      throw new DOMException("Access is denied", "SecurityError");
    };
    for (const area of ["localStorage", "sessionStorage", "indexedDB"]) Object.defineProperty(window, area, { get });
  });
  await bench.visit();
  await bench.write("mean(d100)");
  await expect(bench.row("mean")).toContainText("50.5");
  await expect(bench.page.getByRole("alert")).toContainText("does not let the page store");
});

test("the last key is kept, though the tab closes before the database has it", async ({ bench, context }) => {
  await bench.write("mean(3d6) + ");
  await stored(bench, "welcome.odds", "mean(3d6) + ");
  // A transaction that never ends holds up the page's own.
  await bench.page.evaluate(
    () =>
      new Promise<void>((holding) => {
        const request = indexedDB.open("oddsmith");
        request.onsuccess = () => {
          const store = request.result.transaction("documents", "readwrite").objectStore("documents");
          const again = () => {
            store.count().onsuccess = again;
            holding();
          };
          again();
        };
      }),
  );
  await bench.page.keyboard.press("1");
  await bench.page.close({ runBeforeUnload: false });
  const later = new Workbench(await context.newPage());
  await later.visit();
  await expect(later.row("mean")).toContainText("11.5");
  await stored(later, "welcome.odds", "mean(3d6) + 1");
  await expect.poll(() => notes(later)).toEqual([]);
});

test("two tabs that change one document at once both keep their text", async ({ bench, context }) => {
  await bench.write("mean(d4)");
  const other = new Workbench(await context.newPage());
  // As a tab that the browser has frozen, it hears nothing of the first.
  await other.page.addInitScript(() => Object.defineProperty(BroadcastChannel.prototype, "onmessage", { set() {} }));
  await other.visit();
  await bench.write("mean(d6)");
  await stored(bench, "welcome.odds", "mean(d6)");
  await other.write("mean(d8)");
  await expect(other.notices).toContainText("Another tab changed welcome.odds too");
  await expect(bench.editor).toHaveText("mean(d6)");
  await bench.show("welcome 2.odds");
  await expect(bench.editor).toHaveText("mean(d8)");
});

test("a sheet that is deleted and replaced in one tab is replaced in another that shows it", async ({
  bench,
  context,
}) => {
  await bench.open({ "game.odds": 'sheet("units.csv")[1].Cost', "units.csv": "Name,Cost\nLevy,3\n" });
  const other = new Workbench(await context.newPage());
  await other.visit();
  for (const tab of [other, bench]) await tab.show("units.csv");
  await bench.choose("This document", "Delete");
  await bench.open({ "units.csv": "Name,Cost\nKnight,4" });
  await expect(other.page.getByRole("cell", { name: "Knight" })).toBeVisible();
  await other.typeAtEnd("2");
  await bench.show("game.odds");
  await expect(bench.row("sheet")).toContainText("42");
  expect(await other.names()).toEqual(["game.odds", "units.csv"]);
});

test("a large picture is stored once, and typing does not touch it", async ({ bench }) => {
  await bench.open({ "map.png": Buffer.alloc(12 << 20, 7), "game.odds": "1" });
  await stored(bench, "map.png", 12 << 20);
  await bench.page.evaluate(() => {
    const { put } = IDBObjectStore.prototype;
    IDBObjectStore.prototype.put = function (record) {
      document.body.dataset.written += ` ${record.name}`;
      return put.call(this, record);
    };
  });
  await bench.typeAtEnd(" + 2");
  await stored(bench, "game.odds", "1 + 2");
  await expect(bench.page.locator("body")).toHaveAttribute("data-written", /^undefined( game\.odds)+$/);
  await expect(bench.page.getByRole("alert")).toHaveCount(0);
});

test("full storage names what did not fit, offers a download, and spares the rest", async ({ hosted: bench, host }) => {
  const browser = await bench.page.context().newCDPSession(bench.page);
  await browser.send("Storage.overrideQuotaForOrigin", { origin: new URL(host).origin, quotaSize: 500_000 });
  await bench.page.reload();
  await bench.open({ "map.png": randomBytes(4 << 20), "game.odds": "1" });
  await expect(bench.page.getByRole("alert")).toContainText(
    "storage is full, so the latest changes to map.png are not",
  );
  await bench.write("mean(d100)");
  const all = unzipSync(await bench.downloaded(() => bench.button("Download my work").click()));
  expect(Object.values(all).map(({ length }) => length)).toEqual(expect.arrayContaining([10, 4 << 20]));
  // Chromium may refuse small writes too after a large one, and the text is then kept as its note.
  bench.page.on("dialog", (dialog) => dialog.accept());
  await bench.page.reload();
  await bench.show("game.odds");
  await expect(bench.editor).toHaveText("mean(d100)");
});

test("version 1 of the stored form moves into the database, and a later one is left alone", async ({ bench }) => {
  const later = '{"version":3,"pages":[]}';
  const sheet = Buffer.from("\uFEFFName;Sides\nÉlite;8\n", "utf16le");
  const script = '\uFEFFmean(d(sheet("units.csv")["Élite"].Sides))\r\n';
  await bench.page.evaluate((entries) => Object.assign(localStorage, entries), {
    "oddsmith:document:a": JSON.stringify({
      version: 1,
      name: "old/units.csv",
      lineage: [["t", 1]],
      base64: sheet.toString("base64"),
    }),
    "oddsmith:document:b": later,
    "oddsmith:document:c": JSON.stringify({
      version: 1,
      name: "old/x.odds",
      lineage: [
        ["t", 2],
        ["u", 9],
      ],
      text: script,
    }),
    "oddsmith:1:open": '"c"',
  });
  for (const _ of ["migrating", "migrated"]) {
    await bench.page.reload();
    await expect(bench.row("mean")).toContainText("4.5");
    await expect(bench.notices).toContainText("later version");
    await expect.poll(() => notes(bench)).toEqual(["oddsmith:document:b"]);
    expect(await records(bench)).toEqual([
      { name: "old/units.csv", content: sheet.length },
      { name: "old/x.odds", content: script },
    ]);
  }
  expect(await bench.page.evaluate(() => localStorage.getItem("oddsmith:document:b"))).toBe(later);
});

test("the header says Saved only of a file, or of storage that the browser has promised", async ({ bench, host }) => {
  await bench.page.addInitScript(() => {
    navigator.storage.persist = async () => true;
  });
  await bench.page.reload();
  await bench.write("d4");
  await expect(bench.saved).toContainText("Only in this browser");
  expect(String(await bench.downloaded(() => bench.button("Save a file").click()))).toBe("d4");
  await bench.page.reload();
  await expect(bench.saved).toHaveText("Saved as a file");
  await bench.typeAtEnd("0");
  await expect(bench.saved).toContainText("Only in this browser");

  const hosted = new Workbench(bench.page, host);
  await hosted.visit();
  await hosted.write("d4");
  await expect(hosted.saved).toHaveText("Saved in this browser");
});
