// Everything that a reload or a link restores.

import { games } from "./library/catalogue";

export const TABS = ["odds", "games", "roll", "draw"] as const;
export const VIEWS = ["exactly", "at-least", "at-most", "summary"] as const;
export const SHAPES = ["auto", "bars", "lines"] as const;

const WELCOME = `\\ Three ways to roll an ability score.
  Edit it, or drag a slider. \\
DICE: 4
KEEP: 3
BEST: [highest KEEP of DICE d6]

output BEST named "best [KEEP] of [DICE]d6"
output 3d6 named "3d6"
output 2d6 + 6 named "2d6 + 6"
`;

/** By tab. The names are part of the format of links. */
export const DEFAULTS = {
  odds: {
    program: WELCOME,
    view: "exactly" as (typeof VIEWS)[number],
    shape: "auto" as (typeof SHAPES)[number],
    transposed: false,
    log: false,
    fractions: false,
  },
  games: { game: games.find(({ name }) => name === "chuck-a-luck")?.text ?? "", bet: "", rounds: 1000 },
  roll: { expression: "4d6kh3", times: 1 },
  draw: { names: false, count: 6, range: "1..49", entrants: "", sorted: false },
};

type Tabs = typeof DEFAULTS;
export type Session = { tab: keyof Tabs } & Tabs["odds"] & Tabs["games"] & Tabs["roll"] & Tabs["draw"];

export const FRESH: Session = { tab: "odds", ...DEFAULTS.odds, ...DEFAULTS.games, ...DEFAULTS.roll, ...DEFAULTS.draw };

const CHOICES: Record<string, readonly unknown[]> = { tab: TABS, view: VIEWS, shape: SHAPES };

/** The fields of a session that `data` has in good order. */
export function validFields(data: unknown): Partial<Session> {
  const isValid = ([key, value]: [string, unknown]): boolean =>
    Object.hasOwn(FRESH, key) &&
    typeof value === typeof FRESH[key as keyof Session] &&
    (CHOICES[key]?.includes(value) ?? true);
  return Object.fromEntries(Object.entries(data ?? {}).filter(isValid));
}
