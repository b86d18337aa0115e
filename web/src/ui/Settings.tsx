// How answers are worked out in this tab, and the page's colours.

import { settings, usualSettings } from "../engine/engines.ts";
import type { Settings } from "../engine/protocol.ts";
import { Button, Dialog } from "./controls.tsx";
import { dialog, theme } from "./panels.ts";

type Quantity = Exclude<keyof Settings, "method">;

const METHODS: Record<Settings["method"], string> = {
  auto: "The best that is affordable",
  exact: "Exact fractions",
  float: "Floating point",
  sample: "Sampled throws",
};

const QUANTITIES: { name: Quantity; label: string; least: number; most: number; about: string }[] = [
  { name: "effort", label: "Effort", least: 1, most: 1000, about: "Multiplies the work allowed." },
  { name: "digits", label: "Decimal places", least: 0, most: 100, about: "Of every figure." },
  { name: "samples", label: "Throws in a sample", least: 100, most: 1e10, about: "More give a narrower margin." },
  { name: "seed", label: "Seed", least: 0, most: Number.MAX_SAFE_INTEGER, about: "The same seed, the same throws." },
];

/** Whatever this dialog could not have set is left as usual. */
export function validSettings(given: unknown): Settings {
  const fields: Record<string, unknown> = Object(given);
  const valid = { ...usualSettings };
  if (typeof fields.method === "string" && Object.hasOwn(METHODS, fields.method)) {
    valid.method = fields.method as Settings["method"];
  }
  for (const { name, least, most } of QUANTITIES) {
    const value = fields[name];
    if (typeof value === "number" && Number.isInteger(value) && least <= value && value <= most) valid[name] = value;
  }
  return valid;
}

function NumberField({ name, label, least, most, about }: (typeof QUANTITIES)[number]) {
  const set = ({ currentTarget: input }: { currentTarget: HTMLInputElement }) => {
    if (input.reportValidity()) settings.value = validSettings({ ...settings.value, [name]: input.valueAsNumber });
  };
  return (
    <label>
      {label}
      <input
        type="number"
        min={least}
        max={most}
        placeholder="Automatic"
        value={settings.value[name] ?? ""}
        onChange={set}
      />
      <span class="hint">{about}</span>
    </label>
  );
}

export function SettingsDialog({ close }: { close(): void }) {
  return (
    <Dialog title="Settings" close={close}>
      <div class="fields">
        <label>
          Colours
          <select
            value={theme.value}
            onChange={(event) => (theme.value = event.currentTarget.value as typeof theme.value)}
          >
            <option value="auto">As the system</option>
            <option value="light">Light</option>
            <option value="dark">Dark</option>
          </select>
        </label>
        <label>
          Method
          <select
            value={settings.value.method}
            onChange={(event) =>
              (settings.value = validSettings({ ...settings.value, method: event.currentTarget.value }))
            }
          >
            {Object.entries(METHODS).map(([method, label]) => (
              <option key={method} value={method}>
                {label}
              </option>
            ))}
          </select>
        </label>
        {QUANTITIES.map((quantity) => (
          <NumberField key={quantity.name} {...quantity} />
        ))}
      </div>
      <div class="tools">
        <Button kind="outlined" onClick={() => (settings.value = usualSettings)}>
          Back to the usual
        </Button>
        <span class="spring" />
        <Button onClick={() => (dialog.value = "licences")}>Licences</Button>
      </div>
    </Dialog>
  );
}
