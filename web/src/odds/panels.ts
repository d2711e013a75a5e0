// Which outputs belong on one chart, and how they line up in rows.

import type { Chance, Output, Plot, Tail } from "../api";

export interface Series {
  /** Unlike an output's, it is unique within its panel. */
  name: string;
  /** Its place in the panel, which gives its colour. */
  index: number;
  output: Output;
  simulated?: Output;
}

export interface Panel {
  kind: "number" | "chance" | "label" | "tuple";
  series: Series[];
}

export function seriesOf(output: Output, simulated?: Output, others: Series[] = []): Series {
  const name = output.name.trim();
  const taken = !name || others.some((other) => other.name === name);
  return { name: taken ? `${name} (${others.length + 1})` : name, index: others.length, output, simulated };
}

const onlyZeroOrOne = ({ kind, size, values }: Output): boolean =>
  kind === "number" && size > 0 && values.every((value) => value === 0 || value === 1);

/** Numbers share a chart, as do labels that overlap. Yes-or-no questions would dwarf the rest, so they have their own. */
export function panelsOf(plot: Plot, simulation?: Plot): Panel[] {
  // The hits of "1 dice" belong beside those of "2 dice", though they are only ever 0 or 1.
  const family = ({ name }: Output): string => (/^output \d+$/.test(name) ? name : name.replace(/\d+/g, ""));
  const counts = new Set(plot.outputs.filter((output) => !onlyZeroOrOne(output)).map(family));
  const isQuestion = (output: Output): boolean => onlyZeroOrOne(output) && !counts.has(family(output));
  const hasQuestions = plot.outputs.some((output) => isQuestion(output) && output.size === 2);
  const panels: Panel[] = [];
  plot.outputs.forEach((output, place) => {
    const kind = hasQuestions && isQuestion(output) ? "chance" : output.kind;
    const suits = (panel: Panel): boolean =>
      panel.kind === kind &&
      kind !== "tuple" &&
      (kind !== "label" || output.outcomes.some((label) => panel.series[0]?.output.outcomes.includes(label)));
    let panel = panels.find(suits);
    if (!panel) panels.push((panel = { kind, series: [] }));
    panel.series.push(seriesOf(output, simulation?.outputs[place], panel.series));
  });
  return panels;
}

export interface Range {
  from: number;
  to: number;
}

export const EVERYTHING: Range = { from: -Infinity, to: Infinity };

/** All outcomes if they are few, or else all but the tails that are too thin to see. */
export function naturalRange(series: Series[], withTails: boolean): Range {
  const ends = series.flatMap(({ output: { values, quantiles, size, min, max } }) => {
    if (!quantiles) return [];
    const whole = withTails || (size <= 40 && min !== null && max !== null);
    return whole ? [values[0] ?? 0, values.at(-1) ?? 0] : [quantiles[0], quantiles[6]];
  });
  return ends.length > 0 ? { from: Math.min(...ends), to: Math.max(...ends) } : { from: 0, to: 0 };
}

export function isThinned(output: Output): boolean {
  return output.values.length < output.size;
}

export interface Row {
  value: number;
  text: string;
}

/** The outcomes that any of the series lists within a range, ascending. */
export function rowsOf(series: Series[], { from, to }: Range): Row[] {
  const rows = new Map<string, Row>();
  for (const { output } of series) {
    output.outcomes.forEach((text, place) => {
      const value = output.values[place] ?? 0;
      if (value >= from && value <= to) rows.set(text, { value, text });
    });
  }
  return [...rows.values()].sort((a, b) => a.value - b.value);
}

export interface Cell {
  chance: Chance;
  fraction?: string;
}

/** The first place whose value is not below this one. */
export function placeOf(values: number[], value: number): number {
  let [low, high] = [0, values.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((values[middle] ?? 0) < value) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** What the engine gave for a row. Between two outcomes, a tail is that of the next one. Nothing, if it was left out. */
export function cellOf(output: Output, tail: Tail, row: Row): Cell | undefined {
  let place = placeOf(output.values, row.value);
  // Outcomes beyond 2^53 can share a value, but never a text.
  while (output.values[place] === row.value && output.outcomes[place] !== row.text) place++;
  if (output.outcomes[place] !== row.text) {
    const beyondEnd = place === output.values.length;
    const endless = output.kind === "number" && output.size > 0 && (beyondEnd ? output.max : output.min) === null;
    if (beyondEnd || place === 0 ? endless : isThinned(output)) return undefined;
    place = tail === "exactly" ? -1 : tail === "at-most" ? place - 1 : place;
  }
  return { chance: output[tail][place] ?? "0", fraction: output.fractions && (output.fractions[place] ?? "0") };
}
