// What a link or a saved page carries: `v2.` and then, in URL-safe Base64, the gzip of a JSON parcel.

import { type Content, faultInName, fromBase64, fromStored, toBase64, toStored } from "./document.ts";

const VERSION = 2;

export type Shared = [name: string, content: Content][];

export interface Parcel {
  /** The first is the one to open. */
  files: Shared;
  /** These two may come from a stranger. Version 1 has neither. */
  settings?: unknown;
  looks?: unknown;
}

export interface Carrier {
  name: string;
  mostMegabytes: number;
  mostFiles: number;
}

export const LINK: Carrier = { name: "link", mostMegabytes: 16, mostFiles: 200 };
export const PAGE: Carrier = { name: "page", mostMegabytes: 200, mostFiles: 1000 };

class ParcelError extends Error {}

const tooLarge = ({ name, mostMegabytes, mostFiles }: Carrier) =>
  new ParcelError(`A ${name} has a limit of ${mostMegabytes} MB and ${mostFiles} files, and this is more.`);

export const isLink = (hash: string): boolean => /^#v\d/.test(hash);

export async function pack(parcel: Parcel, carrier: Carrier): Promise<string> {
  const isOver = (bytes: number) => bytes > carrier.mostMegabytes << 20 || parcel.files.length > carrier.mostFiles;
  if (isOver(parcel.files.reduce((bytes, [, content]) => bytes + content.length, 0))) throw tooLarge(carrier);
  const files = parcel.files.map(([name, content]) => ({ name, ...toStored(content) }));
  const json = new Blob([JSON.stringify({ ...parcel, files })]);
  if (isOver(json.size)) throw tooLarge(carrier);
  const packed = new Response(json.stream().pipeThrough(new CompressionStream("gzip")));
  const base64 = toBase64(new Uint8Array(await packed.arrayBuffer()));
  return `v${VERSION}.${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

async function unzipped(base64: string, carrier: Carrier): Promise<string> {
  let size = 0;
  const isOver = () => size > carrier.mostMegabytes << 20;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, next) {
      size += chunk.length;
      if (isOver()) next.error(new Error("too large"));
      else next.enqueue(chunk);
    },
  });
  const packed = new Blob([fromBase64(base64.replaceAll("-", "+").replaceAll("_", "/"))]);
  try {
    return await new Response(packed.stream().pipeThrough(new DecompressionStream("gzip")).pipeThrough(limit)).text();
  } catch (error) {
    throw isOver() ? tooLarge(carrier) : error;
  }
}

export async function unpack(packed: string, carrier: Carrier): Promise<Parcel> {
  // Mail and chat programs leave punctuation on the end of a link. The gzip's own checksum guards the rest.
  const [, version, base64 = ""] = /^v(\d+)\.([\w-]+)/.exec(packed) ?? [];
  if (Number(version) > VERSION) {
    throw new ParcelError(`This ${carrier.name} was made by a later version of the workbench.`);
  }
  try {
    const json = JSON.parse(await unzipped(base64, carrier));
    const parcel: Omit<Parcel, "files"> & { files: { name: string; text?: unknown }[] } =
      version === "1" ? { files: json } : json;
    if (parcel.files.length > carrier.mostFiles) throw tooLarge(carrier);
    if (parcel.files.length === 0 || parcel.files.some(({ name }) => faultInName(name))) {
      throw new Error("not a list of files");
    }
    return { ...parcel, files: parcel.files.map((file) => [file.name, fromStored(file)]) };
  } catch (error) {
    if (error instanceof ParcelError) throw error;
    throw new ParcelError(`This ${carrier.name} is damaged, or was cut short on its way. Ask for it again.`);
  }
}
