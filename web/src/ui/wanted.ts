// From the chances that a designer types to the script that finds dice for them.

export const OWNED_DICE = ["d4", "d6", "d8", "d10", "d12", "d20", "d100"];

export interface Wanted {
  chances: string[];
  dice: string[];
  most: number;
  even: boolean;
}

/** `30%`, `30`, `0.3`, `12,5%`, `1/3` or `1 in 3`, as a script writes it. Anything else is a fault in words. */
function chanceOf(typed: string): { written: string } | { fault: string } {
  const fault = { fault: `“${typed}” is not a chance from 0% to 100%.` };
  const [, top, bottom] = /^(\d+)\/(\d+)$/.exec(typed) ?? [];
  if (top && bottom) return Number(bottom) > 0 && Number(top) <= Number(bottom) ? { written: typed } : fault;
  const [, digits, sign] = /^(\d*[.,]?\d+)(%?)$/.exec(typed) ?? [];
  const size = Number(digits?.replace(",", "."));
  if (!(size <= 100)) return fault;
  if (!sign && size === 1) return { fault: "Is 1 a certainty? Write 100% or 1%." };
  return { written: sign || size > 1 || size === 0 ? `${size}%` : `${size}` };
}

/** A comma parts two chances, unless it stands inside one percentage in a list that has spaces too. */
export function chancesOf(typed: string): string[] | string {
  const text = typed
    .trim()
    .replace(/\s*(?:\/|\bin\b|\bout of\b)\s*/gi, "/")
    .replace(/\s*(?:%|\bpercent\b)/gi, "%");
  const words = text.split(/[\s;]+|(?<=%),|,(?!\d)/).filter((word) => word && word !== "and");
  const parts = words.flatMap((word) => (/^(\d+,\d+%|0,\d+)$/.test(word) ? [word] : word.split(",")));
  if (parts.length === 0) return "Type at least one chance.";
  const chances = parts.map(chanceOf);
  for (const chance of chances) if ("fault" in chance) return chance.fault;
  return chances.flatMap((chance) => ("written" in chance ? [chance.written] : []));
}

export function scriptFor({ chances, dice, most, even }: Wanted): string {
  return `# The chances that the rule should give, and the dice in the box.
wanted = [${chances.join(", ")}]
dice_owned = [${dice.join(", ")}]
most_dice = ${most}

# Nearest first. "Use" puts a row into this script.
rules_for(wanted, among: common_rolls(dice_owned, most: most_dice)${even ? ", even: true" : ""})
`;
}
