import { effect, type Signal, signal } from "@preact/signals";

/** A preference, which is kept if it can be and is no loss if it cannot. */
export function remembered<T>(area: "localStorage" | "sessionStorage", name: string, usual: T): Signal<T> {
  const key = `oddsmith:1:${name}`;
  const value = signal(usual);
  try {
    value.value = JSON.parse(window[area].getItem(key) ?? "null") ?? usual;
  } catch {}
  let written = value.peek();
  effect(() => {
    if (value.value === written) return;
    written = value.value;
    try {
      window[area].setItem(key, JSON.stringify(written));
    } catch {}
  });
  return value;
}
