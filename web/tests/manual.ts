// The examples that the page carries, read from the repository.

import { readdirSync, readFileSync } from "node:fs";
import { zipSync } from "fflate";
import { root } from "./browser.ts";

/** Each page that the Guide has, with its transcripts. The pages that it leaves out are about the command. */
export const transcripts = readdirSync(`${root}docs`)
  .filter((page) => page.endsWith(".md") && !/^(architecture|command|performance|repl)\./.test(page))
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
export const zippedExamples = zipSync(
  Object.fromEntries(examples.map((name) => [name, readFileSync(cookbook + name)])),
);

/** Each page's examples as one script, less those that show an error. */
export const manualScripts = transcripts.map(({ page, blocks }) => {
  const exchanges = blocks.flatMap((block) => block.split(/^(?=> )/m)).filter((one) => !/^> :|^ {2}× /m.test(one));
  const typed = exchanges.flatMap((exchange) => exchange.match(/^> .*\n(\. .*\n)*/)?.[0].replace(/^[>.] /gm, "") ?? []);
  return [`manual-${page.replace(/md$/, "odds")}`, typed.join("")] as const;
});
