// Puts the page, its styles, the engine and the manual into one file. Its argument is the engine's .wasm.

import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { brotliCompressSync, constants, gzipSync } from "node:zlib";
import { type BuildOptions, build, type Plugin } from "esbuild";
import { marked } from "marked";
import { gfmHeadingId } from "marked-gfm-heading-id";

const MOST_BYTES = 5_000_000;
/** The pages of the manual that are of no use in a browser. The engine gives the reference. */
const LEFT_OUT = ["architecture.md", "command.md", "editors.md", "performance.md", "reference.md", "repl.md"];

const isQuick = process.argv.includes("--quick");
const web = fileURLToPath(new URL("..", import.meta.url));
const read = (...path: string[]) => readFileSync(join(web, ...path), "utf8");

function examples(): Record<string, unknown> {
  const folder = join(web, "../examples");
  const names = readdirSync(folder, { recursive: true, encoding: "utf8" }).map((name) => name.replaceAll("\\", "/"));
  const wanted = names.filter(
    (name) => /\.(odds|md|csv|tsv|xlsx|ods)$/.test(name) && !/(README|SUMMARY)\.md$/.test(name),
  );
  const stored = (name: string) =>
    /\.(xlsx|ods)$/.test(name)
      ? { base64: readFileSync(join(folder, name), "base64") }
      : { text: read("../examples", name) };
  return Object.fromEntries(wanted.sort().map((name) => [name, stored(name)]));
}

function manual(): Record<string, string> {
  const pages = readdirSync(join(web, "../docs")).filter((page) => page.endsWith(".md") && !LEFT_OUT.includes(page));
  marked.use(gfmHeadingId(), { renderer: { image: () => "" } });
  const paths = ["examples/README.md", ...pages.map((page) => `docs/${page}`)];
  // A terminal's bars are too long for the Guide.
  const narrowed = (html: string) =>
    html.replace(/[█-▏]+$/gm, ({ length }) => `<span class="bar" style="width:${length / 3}ch"></span>`);
  return Object.fromEntries(paths.map((path) => [path, narrowed(marked.parse(read("..", path), { async: false }))]));
}

/** The licences of the packages that the page carries. Those with the same words share one copy. */
function licences(): string {
  const lock: { packages: Record<string, { dev?: boolean }> } = JSON.parse(read("package-lock.json"));
  const byText = new Map<string, string[]>([[read("../LICENSE-MIT"), ["oddsmith"]]]);
  for (const [path, { dev }] of Object.entries(lock.packages)) {
    if (path === "" || dev || !existsSync(join(web, path))) continue;
    const file = readdirSync(join(web, path)).find((name) => /^licen[cs]e/i.test(name));
    const text = file ? read(path, file) : undefined;
    if (text) byText.set(text, [...(byText.get(text) ?? []), path.replace("node_modules/", "")]);
  }
  return [...byText].map(([text, names]) => `== ${names.join(", ")} ==\n\n${text.trim()}`).join("\n\n\n");
}

async function bundled(entry: string, options: BuildOptions = {}): Promise<string> {
  const { outputFiles } = await build({
    absWorkingDir: web,
    entryPoints: [entry],
    bundle: true,
    minify: true,
    format: "iife",
    target: ["chrome123", "firefox127", "safari17.5"],
    define: { "import.meta.url": '""' },
    loader: { ".woff2": "dataurl" },
    ...options,
    write: false,
  });
  return outputFiles[0]?.text ?? "";
}

const carried = { examples: examples(), manual: manual(), licences: licences() };
const embedded = {
  workerSource: await bundled("src/engine/worker.ts"),
  packedTexts: gzipSync(JSON.stringify(carried), { level: 9 }).toString("base64"),
  welcome: read("src/welcome.odds"),
};
const embedding: Plugin = {
  name: "embedded",
  setup(bundler) {
    bundler.onResolve({ filter: /^embedded$/ }, ({ path }) => ({ path, namespace: path }));
    bundler.onLoad({ filter: /^/, namespace: "embedded" }, () => ({
      contents: JSON.stringify(embedded),
      loader: "json",
    }));
  },
};

/** Inside a script element, "<!--" changes where the HTML parser takes the script to end. */
const inline = async (entry: string) => (await bundled(entry, { plugins: [embedding] })).replaceAll("<!--", "\\x3C!--");
const [boot, script] = [await inline("src/engine/boot.ts"), await inline("src/main.tsx")];
const allowed = (text: string) => `'sha256-${createHash("sha256").update(text).digest("base64")}'`;
const policy = [
  "default-src 'none'",
  `script-src ${allowed(boot)} ${allowed(script)} 'wasm-unsafe-eval'`,
  "worker-src blob:",
  "style-src 'unsafe-inline'",
  "img-src data: blob:",
  "font-src data:",
  "base-uri 'none'",
  "form-action 'none'",
].join("; ");
const parts: Record<string, string> = {
  policy,
  boot,
  script,
  style: await bundled("src/style/main.css"),
  brotli: gzipSync(readFileSync(fileURLToPath(import.meta.resolve("brotli-dec-wasm/web/bg.wasm")))).toString("base64"),
  engine: brotliCompressSync(readFileSync(process.argv[2] ?? ""), {
    params: { [constants.BROTLI_PARAM_LGWIN]: 24, [constants.BROTLI_PARAM_QUALITY]: isQuick ? 4 : 11 },
  }).toString("base64"),
};
const page = read("src/index.html").replace(/\{\{(\w+)\}\}/g, (_, name: string) => parts[name] ?? "");

const bytes = Buffer.byteLength(page);
if (bytes > MOST_BYTES && !isQuick) {
  throw new Error(`The page has ${bytes} bytes, and may have ${MOST_BYTES}.`);
}
mkdirSync(join(web, "dist"), { recursive: true });
writeFileSync(join(web, "dist/oddsmith.html"), page);
console.log(`web/dist/oddsmith.html: ${(bytes / 1e6).toFixed(2)} MB`);
