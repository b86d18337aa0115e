// Where the built page, the browsers and the command are. CHROMIUM, FIREFOX, GECKODRIVER and ODDSMITH name others.

import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../..", import.meta.url));
export const address = new URL("../dist/oddsmith.html", import.meta.url).href;
export const command = process.env.ODDSMITH ?? `${root}target/debug/oddsmith`;

export const found = (variable: string, program: string): string =>
  process.env[variable] ?? execFileSync("which", [program], { encoding: "utf8" }).trim();

export const launchOptions = { executablePath: found("CHROMIUM", "chromium") };
