// Charts of probability against outcome, and their transposes.

import type { SeriesOption } from "echarts";
import type { Chance, Output, Tail } from "../api";
import type { Drawing } from "../charts/chart";
import { axisStyle, colourOf, frame, percentTick, pointed, tip, type Theme, type TipRow } from "../charts/theme";
import { figure, log10, oneIn, percent, shortened, shortFraction } from "../format";
import { cellOf, isThinned, placeOf, rowsOf, type Cell, type Range, type Row, type Series } from "./panels";

export interface Look {
  tail: Tail;
  bars: boolean;
  log: boolean;
}

export const TITLES: Record<Tail, string> = {
  exactly: "Chance of each outcome",
  "at-least": "Chance of at least each outcome",
  "at-most": "Chance of at most each outcome",
};

const SYMBOLS = ["circle", "rect", "triangle", "diamond"];
const DASHES = ["solid", "dashed", "dotted"] as const;
const MOST_MARKED = 70;
const MOST_BARS = 300;
const MOST_TRANSPOSED = 28;

export function suitsBars(series: Series[], range: Range): boolean {
  const rows = rowsOf(series, range).length;
  return series.length === 1 ? rows <= 120 : rows * series.length <= 36;
}

interface Scale {
  height: (chance: Chance | undefined) => number | null;
  axis: (theme: Theme) => object;
}

/** A log scale is a plain axis of powers of ten, since the library's own would end at 1e-308. */
function scaleOf({ log, tail }: Look, chances: (Chance | undefined)[]): Scale {
  if (!log) {
    return {
      height: (chance) => (chance === undefined ? null : Number(chance)),
      axis: (theme) => ({ ...axisStyle(theme, true, percentTick), min: 0, max: tail === "exactly" ? undefined : 1 }),
    };
  }
  const powers = chances.map((chance) => log10(chance ?? "0")).filter(Number.isFinite);
  const depth = powers.reduce((deepest, power) => Math.max(deepest, -power), 0) + 0.2;
  const unit = 10 ** Math.floor(Math.log10(Math.max(1, depth / 7)));
  const interval = unit * ([1, 2, 5].find((step) => depth / (step * unit) <= 7) ?? 10);
  const floor = interval * Math.ceil(depth / interval);
  const tick = (height: number): string => {
    const power = Math.round(height - floor);
    return power >= -6 ? percentTick(10 ** power) : `1 in 1e${-power}`;
  };
  return {
    height: (chance) => (Number.isFinite(log10(chance ?? "0")) ? log10(chance ?? "0") + floor : null),
    axis: (theme) => ({ ...axisStyle(theme, true, tick), min: 0, max: floor, interval }),
  };
}

type Point = [number, number | null];

/** Lines differ in their marks and dashes as well as in colour. */
function curve(theme: Theme, name: string, index: number, data: Point[], bars: boolean, filled = false): SeriesOption {
  const color = colourOf(theme, index);
  const common = { name, data, color, silent: true, emphasis: { disabled: true } };
  if (bars) {
    const itemStyle = { borderRadius: data.length <= 40 ? [3, 3, 0, 0] : 0 };
    return { ...common, type: "bar", barMaxWidth: 56, barCategoryGap: "18%", barGap: "6%", itemStyle };
  }
  return {
    ...common,
    type: "line",
    symbol: SYMBOLS[index % SYMBOLS.length],
    symbolSize: 7,
    showSymbol: data.length <= MOST_MARKED,
    showAllSymbol: true,
    lineStyle: { width: 2, type: DASHES[Math.floor(index / theme.series.length) % DASHES.length] },
    areaStyle: filled ? { opacity: 0.09 } : undefined,
  };
}

/** What a simulation saw. Over bars, a ring of their own colour would vanish. */
function rings(theme: Theme, index: number, data: Point[], bars: boolean): SeriesOption {
  const few = data.length <= MOST_MARKED;
  const borderColor = bars || !few ? theme.text : colourOf(theme, index);
  const itemStyle = { color: theme.surface, borderColor, borderWidth: few ? 2 : 0.8, opacity: 1 };
  return { type: "scatter", data, symbolSize: few ? 9 : 3.5, silent: true, z: 5, itemStyle, progressive: 0 };
}

export function tipRow(name: string, colour: string | undefined, cell: Cell, simulated?: Cell): TipRow {
  const aside = simulated
    ? `rolled ${percent(simulated.chance)}`
    : cell.fraction
      ? shortFraction(cell.fraction)
      : oneIn(cell.chance);
  return { colour, cells: [shortened(name, 40), percent(cell.chance), aside] };
}

function tipAt(theme: Theme, series: Series[], tail: Tail, row: Row | undefined): HTMLElement | string {
  if (!row) return "";
  const rows = series.flatMap(({ name, index, output, simulated }) => {
    const cell = cellOf(output, tail, row);
    return cell ? [tipRow(name, colourOf(theme, index), cell, simulated && cellOf(simulated, tail, row))] : [];
  });
  return tip(tail === "exactly" ? row.text : `${tail === "at-least" ? "At least" : "At most"} ${row.text}`, rows);
}

/** The values and chances of an output within a range. */
function within(output: Output, tail: Tail, { from, to }: Range): [number, Chance | undefined][] {
  return output.values.flatMap((value, place) => (value >= from && value <= to ? [[value, output[tail][place]]] : []));
}

/** Adds the ends of each gap, or a line would slope across outcomes that cannot happen. */
function withGaps(output: Output, tail: Tail, pairs: [number, Chance | undefined][]): [number, Chance | undefined][] {
  const step = leastGap(output.values);
  if (isThinned(output) || !output.values.every(Number.isSafeInteger)) return pairs;
  return pairs.flatMap((pair, place) => {
    const [from, to] = [pair[0] + step, (pairs[place + 1]?.[0] ?? -Infinity) - step];
    const ends = from > to ? [] : [...new Set([from, to])];
    return [pair, ...ends.map((value): typeof pair => [value, cellOf(output, tail, { value, text: "" })?.chance])];
  });
}

function leastGap(values: number[]): number {
  return values.reduce((least, value, i) => Math.min(least, value - (values[i - 1] ?? -Infinity)), Infinity);
}

/** Gives the outcome that the pointer is on. */
type RowFinder = (at: ReturnType<typeof pointed>) => Row | undefined;

/** A chart with a curve for each output. */
function outputsChart(series: Series[], tail: Tail, rowAt: RowFinder, content: Drawing["option"]): Drawing {
  return {
    title: TITLES[tail],
    legend: series.map(({ name }) => name),
    option: (theme) => ({
      ...frame(theme, { trigger: "axis", formatter: (at: unknown) => tipAt(theme, series, tail, rowAt(pointed(at))) }),
      ...content(theme),
    }),
  };
}

export function numberChart(series: Series[], look: Look, range: Range): Drawing {
  const rows = rowsOf(series, range);
  const values = rows.map(({ value }) => value);
  // Bars thinner than a pixel would shimmer, and those of a thinned output would show gaps that are not there.
  const bars = look.bars && rows.length <= MOST_BARS;
  const listed = series.map(({ output }) => {
    const pairs = within(output, look.tail, range);
    return bars ? pairs : withGaps(output, look.tail, pairs);
  });
  const scale = scaleOf(
    look,
    listed.flat().map(([, chance]) => chance),
  );
  const points = (pairs: [number, Chance | undefined][]): Point[] =>
    pairs.map(([x, chance]) => [x, scale.height(chance)]);
  const gap = leastGap(values);
  const margin = (Number.isFinite(gap) ? gap : 1) * (bars ? 0.6 : 0.3);
  const whole = values.every(Number.isInteger);
  const axis = (theme: Theme): object => {
    const style = axisStyle(theme, false, figure) as { axisLabel: object };
    return {
      ...style,
      min: range.from - margin,
      max: range.to + margin,
      containShape: false,
      minInterval: whole ? 1 : 0,
      splitNumber: range.to - range.from <= 24 && whole ? 24 : 10,
      axisLabel: { ...style.axisLabel, showMinLabel: false, showMaxLabel: false },
    };
  };
  const filled = series.length <= 4 && (look.tail === "exactly" || series.length === 1);
  const rowAt: RowFinder = ({ axisValue }) => rows[placeOf(values, axisValue)];
  return outputsChart(series, look.tail, rowAt, (theme) => ({
    xAxis: { type: "value", ...axis(theme) },
    yAxis: { type: "value", ...scale.axis(theme) },
    series: series.flatMap(({ name, index, simulated }, place) => [
      curve(theme, name, index, points(listed[place] ?? []), bars, filled),
      ...(simulated ? [rings(theme, index, points(within(simulated, look.tail, range)), bars)] : []),
    ]),
  }));
}

function categoryAxis(theme: Theme, names: string[]): object {
  const style = axisStyle(theme, false, (name: string) => shortened(name, 22)) as { axisLabel: object };
  const crowded = names.length * Math.max(...names.map((name) => Math.min(name.length, 22))) > innerWidth / 16;
  const axisLabel = { ...style.axisLabel, rotate: crowded ? 35 : 0, interval: names.length <= 30 ? 0 : "auto" };
  return { ...style, type: "category", data: names, axisLabel };
}

export function labelChart(series: Series[], look: Look, range: Range): Drawing {
  const rows = rowsOf(series, range);
  const chances = (output: Output): (Chance | undefined)[] => rows.map((row) => cellOf(output, look.tail, row)?.chance);
  const scale = scaleOf(
    look,
    series.flatMap(({ output }) => chances(output)),
  );
  const points = (output: Output): Point[] => chances(output).map((chance, place) => [place, scale.height(chance)]);
  const rowAt: RowFinder = ({ dataIndex }) => rows[dataIndex];
  return outputsChart(series, look.tail, rowAt, (theme) => ({
    xAxis: categoryAxis(
      theme,
      rows.map(({ text }) => text),
    ),
    yAxis: { type: "value", ...scale.axis(theme) },
    series: series.flatMap(({ name, index, output, simulated }) => [
      curve(theme, name, index, points(output), look.bars),
      ...(simulated ? [rings(theme, index, points(simulated), look.bars)] : []),
    ]),
  }));
}

/** The outcomes that get a curve each when a chart is transposed: all, or some that are evenly spread. */
export function transposedRows(series: Series[], range: Range): Row[] {
  const whole = series.filter(({ output }) => !isThinned(output));
  const rows = rowsOf(whole.length > 0 ? whole : series, range);
  return rows.filter((_, place) => place % Math.ceil(rows.length / MOST_TRANSPOSED) === 0);
}

/** Outputs along the axis, and a curve for each outcome. */
export function transposedChart(series: Series[], look: Look, range: Range): Drawing {
  const rows = transposedRows(series, range);
  const cells = rows.map((row) => series.map(({ output }) => cellOf(output, look.tail, row)));
  const scale = scaleOf(
    look,
    cells.flat().map((cell) => cell?.chance),
  );
  const tipFor = (theme: Theme, place: number): HTMLElement =>
    tip(
      series[place]?.name ?? "",
      rows.flatMap(({ text }, index) => {
        const cell = cells[index]?.[place];
        return cell && cell.chance !== "0" ? [tipRow(text, colourOf(theme, index), cell)] : [];
      }),
    );
  return {
    title: `${TITLES[look.tail]}, by output`,
    legend: rows.map(({ text }) => text),
    option: (theme) => ({
      ...frame(theme, { trigger: "axis", formatter: (at: unknown) => tipFor(theme, pointed(at).dataIndex) }),
      xAxis: categoryAxis(
        theme,
        series.map(({ name }) => name),
      ),
      yAxis: { type: "value", ...scale.axis(theme) },
      series: rows.map(({ text }, index) => {
        const data = (cells[index] ?? []).map((cell, place): Point => [place, scale.height(cell?.chance)]);
        return curve(theme, text, index, data, look.bars);
      }),
    }),
  };
}
