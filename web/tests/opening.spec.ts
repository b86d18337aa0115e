// Files and folders that are dropped or opened.

import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { zipSync } from "fflate";
import { expect, linkTo, test, type Workbench } from "./workbench.ts";

function onDisk(name: string, content: string | Uint8Array): string {
  const path = test.info().outputPath(name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
  return path;
}

test("a dropped roster replaces the one that the script reads, and can be undone", async ({ bench }) => {
  await bench.button("Cookbook").click();
  await bench.page.getByRole("link", { name: "points-from-a-sheet" }).click();
  await bench.write('sheet("roster.csv")[1].Name');
  await bench.settled();
  const before = await bench.row("sheet").locator(".odds-value").textContent();
  await bench.drop(onDisk("roster.csv", "Name,Points\nMy own,3\n"));
  await expect(bench.row("sheet")).toContainText("My own");
  await bench.button("Undo").click();
  await expect(bench.row("sheet")).toContainText(before ?? "");
  expect(await bench.names()).toEqual(["welcome.odds", "cookbook/points-from-a-sheet.odds", "cookbook/roster.csv"]);
});

test("a sheet under another name can be put in the place of the one that is read", async ({ unopened: bench }) => {
  await bench.visit(
    linkTo({ "game.odds": 'sheet("data/units.csv")[1].Cost', "data/units.csv": "Name,Cost\nLevy,3\n" }),
  );
  await bench.drop(onDisk("units (1).csv", "Name,Cost\nKnight,42\n"));
  await bench.button("Put units (1).csv in its place").click();
  await expect(bench.row("sheet")).toContainText("42");
});

test("a sheet that was typed here is kept beside the one that replaces it", async ({ bench }) => {
  await bench.open({ "game.odds": 'sheet("units.csv")[1].Cost', "units.csv": "Name,Cost\nLevy,3" });
  await bench.show("units.csv");
  await bench.typeAtEnd("3");
  await bench.show("game.odds");
  await bench.drop(onDisk("units.csv", "Name,Cost\nKnight,42\n"));
  await expect(bench.row("sheet")).toContainText("42");
  await bench.show("units (earlier).csv");
  await expect(bench.editor).toContainText("Levy,33");
});

test("a roster dropped on the welcome script leaves both after a reload", async ({ bench }) => {
  await bench.drop(onDisk("roster.csv", "Name,Points\nLevy,3\n"));
  await expect(bench.page.getByText("1 row.")).toBeVisible();
  await bench.page.reload();
  await expect.poll(() => bench.names()).toEqual(["roster.csv", "welcome.odds"]);
});

test("a cell that a script could not read is marked, with the reason", async ({ bench }) => {
  await bench.open({ "units.csv": "Name,Cost\nLevy,#REF!\nKnight,30\n" });
  await expect(bench.page.locator(".cell-unreadable")).toHaveText("#REF!");
  await expect(bench.page.locator(".tables .problem")).toContainText("Cost");
});

test("a .txt is a sheet if it holds cells, and else a script", async ({ bench }) => {
  await bench.open({
    "tabs.txt": 'Name\tNotes\r\nLevy\t"two\nlines"\r\n',
    "unicode.txt": Buffer.from("\uFEFFName\tCost\r\nÉlite\t12\r\n", "utf16le"),
    "rules.txt": 'a = 1\t# one\nb = sheet("unicode.txt")[1].Cost\t# two\na + b + len(sheet("tabs.txt"))\n',
  });
  await expect(bench.row("a + b")).toContainText("14");
  expect(await bench.names()).toEqual(["rules.odds", "tabs.txt", "unicode.txt", "welcome.odds"]);
});

test("a dropped folder is opened, and one or a zip with nothing to open says so", async ({ bench }) => {
  onDisk("game/data/units.csv", "Name,Cost\nLevy,3\n");
  onDisk("game/.git/notes.md", "");
  await bench.drop(dirname(onDisk("game/rules.odds", 'sheet("data/units.csv")[1].Cost * 14')));
  await expect(bench.row("sheet")).toContainText("42");
  expect(await bench.names()).toEqual(["welcome.odds", "game/rules.odds", "game/data/units.csv"]);
  await bench.drop(dirname(onDisk("music/song.mp3", "")), onDisk("more.zip", zipSync({ "a.exe": new Uint8Array(1) })));
  await expect(bench.notices).toContainText("The folder music was not opened: it holds no script");
  await expect(bench.notices).toContainText("more.zip was not opened: it holds no script");
});

test.describe("a folder that is saved into", () => {
  // No test can work the browser's picker, so it gives a folder of the browser's own private file system.
  test.beforeEach(({ page }) =>
    page.addInitScript(() => {
      const showDirectoryPicker = async () =>
        (await navigator.storage.getDirectory()).getDirectoryHandle("game", { create: true });
      Object.assign(window, { showDirectoryPicker });
    }),
  );

  /** Another program writes files, or deletes those that are null. Gives all that are then there. */
  const outside = (bench: Workbench, changes: Record<string, string | null> = {}) =>
    bench.page.evaluate(async (changes) => {
      const folder = await (await navigator.storage.getDirectory()).getDirectoryHandle("game", { create: true });
      return navigator.locks.request("oddsmith folders", async () => {
        for (const [name, text] of Object.entries(changes)) {
          if (text === null) await folder.removeEntry(name);
          else
            await new Blob([text])
              .stream()
              .pipeTo(await (await folder.getFileHandle(name, { create: true })).createWritable());
        }
        const all: Record<string, string> = {};
        for await (const file of (folder as unknown as { values(): AsyncIterable<FileSystemFileHandle> }).values()) {
          all[file.name] = await (await file.getFile()).text();
        }
        return all;
      });
    }, changes);
  const comeBack = (bench: Workbench) => bench.page.evaluate(() => dispatchEvent(new Event("focus")));

  test("gets each change, and gives those made outside", async ({ hosted: bench }) => {
    await outside(bench, { "rules.odds": "mean(d4)\r\n", "old.odds": "1", "notes.pdf": "mine" });
    await bench.button("Open a folder").click();
    await bench.show("game/rules.odds");
    await bench.typeAtEnd("mean(d6)\n");
    await expect.poll(() => outside(bench)).toHaveProperty(["rules.odds"], "mean(d4)\r\nmean(d6)\r\n");
    await expect(bench.saved).toHaveText("Saved in game");

    await outside(bench, { "rules.odds": "mean(d20)", "old.odds": null, "new.odds": "2" });
    await comeBack(bench);
    await expect(bench.row("mean(d20)")).toContainText("10.5");
    await expect.poll(() => bench.names()).toEqual(["welcome.odds", "game/new.odds", "game/rules.odds"]);

    await bench.choose("This document", "Rename");
    await bench.page.getByLabel("Name", { exact: true }).fill("game/melee");
    await bench.page.keyboard.press("Enter");
    await bench.show("game/new.odds");
    await bench.choose("This document", "Delete from the folder");
    await expect.poll(() => outside(bench)).toEqual({ "melee.odds": "mean(d20)", "notes.pdf": "mine" });
    await bench.button("Undo").click();
    await expect.poll(() => outside(bench)).toHaveProperty(["new.odds"], "2");

    await bench.button("Close the folder game").click();
    await expect.poll(() => bench.names()).toEqual(["welcome.odds"]);
    expect(Object.keys(await outside(bench))).toHaveLength(3);
  });

  test("never has a change from outside written over", async ({ hosted: bench }) => {
    await outside(bench, { "rules.odds": "1" });
    await bench.button("Open a folder").click();
    await expect(bench.saved).toHaveText("Saved in game");
    await bench.editor.focus();
    await outside(bench, { "rules.odds": "2" });
    await bench.write("3");
    await expect(bench.notices).toContainText("rules.odds was changed on the disk too");
    await expect.poll(() => outside(bench)).toEqual({ "rules.odds": "2", "rules 2.odds": "3" });
  });
});
