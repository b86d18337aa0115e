// The examples that the page carries, read from the repository.

import { copyFileSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { zipSync } from "fflate";
import { root } from "./browser.ts";
import { oddsmith } from "./workbench.ts";

/** Each page that the Guide has, with its transcripts. The pages that it leaves out are about the command. */
export const transcripts = readdirSync(`${root}docs`)
  .filter((page) => page.endsWith(".md") && !/^(architecture|command|editors|performance|repl)\./.test(page))
  .map((page) => {
    const text = readFileSync(`${root}docs/${page}`, "utf8");
    const blocks = Array.from(text.matchAll(/^```oddsmith\n(.*?)^```/gms), ([, block]) => block ?? "");
    return { page, title: /^# (.*)/.exec(text)?.[1] ?? "", blocks };
  })
  .filter(({ blocks }) => blocks.length > 0);

/** What oddsmith says in a transcript. */
export const repliesIn = (block: string): string => block.replace(/^> .*\n(\. .*\n)*/gm, "");

export const cookbook = `${root}examples/`;
export const examples = readdirSync(cookbook, { recursive: true, encoding: "utf8" })
  .filter((name) => /\.(odds|md|csv|tsv|xlsx|ods)$/.test(name))
  .sort();

/** Each page's examples as one script, less those that show an error. */
const manual = new Map<string, Buffer>(
  transcripts.flatMap(({ page, blocks }) => {
    const exchanges = blocks.flatMap((block) => block.split(/^(?=> )/m)).filter((one) => !/^> :|^ {2}× /m.test(one));
    const typed = exchanges.flatMap((one) => one.match(/^> .*\n(\. .*\n)*/)?.[0].replace(/^[>.] /gm, "") ?? []);
    return typed.length > 0 ? [[`manual/${page.replace(/md$/, "odds")}`, Buffer.from(typed.join(""))] as const] : [];
  }),
);

const sheets = examples.filter((name) => /^cookbook\/[^/]*\.csv$/.test(name));

/** The manual's examples read the cookbook's sheets by their bare names. */
export function copySheetsTo(folder: string): void {
  mkdirSync(folder, { recursive: true });
  for (const name of sheets) copyFileSync(cookbook + name, name.replace("cookbook", folder));
}

/** The cookbook, and the manual's scripts in a folder of their own. */
export const zippedExamples = zipSync(
  Object.fromEntries([
    ...examples.map((name) => [name, readFileSync(cookbook + name)]),
    ...sheets.map((name) => [name.replace("cookbook", "manual"), readFileSync(cookbook + name)]),
    ...manual,
  ]),
);
export const exampleScripts = [...examples.filter((name) => name.endsWith(".odds")), ...manual.keys()];

const answered = new Map<string, string>();

/** As JSON Lines. The command runs once, for all the browsers. */
export function commandAnswers(name: string): string {
  const [script, folder] = [manual.get(name), `${root}target/web/`];
  if (script) {
    copySheetsTo(`${folder}manual`);
    writeFileSync(folder + name, script);
  }
  const printed =
    answered.get(name) ?? oddsmith(["run", name, "--format", "json", "--seed", "0"], script ? folder : cookbook);
  // The page shows a warning beside its line, and does not save it among the answers.
  const answers = printed.replace(/^{"kind":"diagnostic","severity":"warning".*\n/gm, "");
  answered.set(name, answers);
  return answers;
}
