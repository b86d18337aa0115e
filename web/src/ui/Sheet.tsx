// A sheet, shown as scripts will read it. One that is plain text can be edited too.

import { useSignal } from "@preact/signals";
import { useEffect, useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { baseName, type Doc, toBase64, toBytes } from "../documents/document.ts";
import { mountEditor } from "../editor/editor.ts";
import { assistant } from "../engine/engines.ts";
import type { Tab } from "../engine/protocol.ts";
import { Prose } from "./controls.tsx";
import { counted } from "./wording.ts";

function TabView({ tab, file }: { tab: Tab; file: string }) {
  const call = `sheet(${JSON.stringify(file)}${tab.name === null ? "" : `, tab: ${JSON.stringify(tab.name)}`})`;
  return (
    <section aria-label={tab.name ?? file}>
      {tab.name !== null && <h2>{tab.name}</h2>}
      {tab.problem ? (
        <p class="problem error" role="alert">
          <span class="prose">
            <Prose text={tab.problem} />
          </span>
        </p>
      ) : (
        <>
          <p class="hint">
            {counted(tab.rows.length + tab.unshown, "row", "rows")}. In a script, write <code>units = {call}</code>
          </p>
          {tab.flaws.map((flaw) => (
            <p key={flaw} class="problem warning">
              <span class="prose">
                <Prose text={flaw} />
              </span>
            </p>
          ))}
          <table>
            <thead>
              <tr>
                {tab.headings.map((heading, index) => (
                  <th key={index} scope="col">
                    {heading}
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {tab.rows.map((row, index) => (
                <tr key={index}>
                  {row.map(({ text, kind }, index) => (
                    <td key={index} class={`cell-${kind}`}>
                      {text}
                    </td>
                  ))}
                </tr>
              ))}
            </tbody>
          </table>
          {tab.unshown > 0 && <p class="hint">And {tab.unshown.toLocaleString("en")} more.</p>}
        </>
      )}
    </section>
  );
}

export function Sheet({ doc }: { doc: Doc }) {
  const host = useRef<HTMLDivElement>(null);
  const tabs = useSignal<Tab[]>([]);
  const isText = typeof doc.content === "string";
  useLayoutEffect(
    () => (isText && host.current ? mountEditor(host.current, doc.id, []).unmount : undefined),
    [doc.id, isText],
  );
  useEffect(() => {
    let isLatest = true;
    const failed = (error: Error) => [
      {
        name: null,
        headings: [],
        rows: [],
        unshown: 0,
        flaws: [],
        problem: `This sheet could not be read: ${error.message}`,
      },
    ];
    void assistant
      .ask("sheet", { name: doc.name })
      .catch(failed)
      .then((read) => {
        if (isLatest) tabs.value = read;
      });
    return () => {
      isLatest = false;
    };
  }, [doc, tabs]);
  return (
    <div class="sheet">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so it must take the arrow keys */}
      <div class="tables" tabIndex={0}>
        {doc.content === "" ? (
          <p class="hint">
            Paste cells below, or type a line of headings, such as <code>Name, Hit, Save</code>, and then a line for
            each unit.
          </p>
        ) : (
          tabs.value.map((tab) => <TabView key={tab.name} tab={tab} file={baseName(doc.name)} />)
        )}
      </div>
      {isText && <div class="code" ref={host} />}
    </div>
  );
}

export function Picture({ doc }: { doc: Doc }) {
  const { name, content } = doc;
  // An SVG can hold a script, and so gets no address that shares this page's storage.
  const address = useMemo(
    () =>
      /\.svg$/i.test(name)
        ? `data:image/svg+xml;base64,${toBase64(toBytes(content))}`
        : URL.createObjectURL(new Blob([content], { type: "image/png" })),
    [name, content],
  );
  useEffect(() => () => URL.revokeObjectURL(address), [address]);
  return (
    <div class="picture">
      <p class="hint">
        In a rulebook, write <code>![What it shows]({encodeURI(baseName(doc.name))})</code>
      </p>
      <img src={address} alt={baseName(doc.name)} />
    </div>
  );
}
