// What all charts share: colours, axes and tooltips.

import type { EChartsOption } from "echarts";
import { percent } from "../format";

export interface Theme {
  text: string;
  muted: string;
  grid: string;
  axis: string;
  surface: string;
  /** Okabe and Ito's colours, which stay apart under every common kind of colour blindness. */
  series: string[];
  /** From unlikely to likely. Lightness alone tells them apart. */
  heat: string[];
}

export const LIGHT: Theme = {
  text: "#1b2330",
  muted: "#5d6879",
  grid: "#eceff3",
  axis: "#c3cad5",
  surface: "#ffffff",
  series: ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#333333"],
  heat: ["#eef5fb", "#9ccbea", "#2f8bc6", "#083d6b"],
};

export const DARK: Theme = {
  text: "#e4e9f1",
  muted: "#97a3b6",
  grid: "#242c39",
  axis: "#445063",
  surface: "#171d27",
  series: ["#56b4e9", "#e69f00", "#12b286", "#cc79a7", "#e8701a", "#f0e442", "#d5d9e0"],
  heat: ["#1c2838", "#1d5d8f", "#56b4e9", "#e9f6ff"],
};

export const FONT = "Inter, system-ui, sans-serif";

export function colourOf(theme: Theme, index: number): string {
  return theme.series[index % theme.series.length] ?? theme.text;
}

export function axisStyle(theme: Theme, gridLines: boolean, formatter?: (value: never) => string): object {
  return {
    axisLine: { show: !gridLines, onZero: false, lineStyle: { color: theme.axis } },
    axisTick: { show: false },
    axisLabel: { color: theme.muted, hideOverlap: true, formatter },
    splitLine: { show: gridLines, lineStyle: { color: theme.grid } },
    nameLocation: "middle",
    nameTextStyle: { color: theme.muted },
  };
}

export function percentTick(share: number): string {
  return share > 0 && share < 1e-6 ? percent(share) : `${Number((100 * share).toPrecision(6))}%`;
}

export interface TipRow {
  colour?: string;
  cells: string[];
}

/** Built from elements, never from markup, so that a name is only ever text. */
export function tip(heading: string, rows: TipRow[]): HTMLElement {
  const table = Object.assign(document.createElement("table"), { className: "tip" });
  table.createCaption().textContent = heading;
  for (const { colour, cells } of rows.slice(0, 16)) {
    const row = table.insertRow();
    for (const text of cells) row.insertCell().textContent = text;
    if (colour) row.style.setProperty("--swatch", colour);
  }
  return table;
}

export function frame(theme: Theme, tooltip: EChartsOption["tooltip"] & object): EChartsOption {
  return {
    animation: false,
    textStyle: { fontFamily: FONT },
    grid: { left: 12, right: 16, top: 14, bottom: 8, outerBoundsMode: "same" },
    tooltip: {
      confine: true,
      transitionDuration: 0,
      backgroundColor: theme.surface,
      borderColor: theme.axis,
      axisPointer: { lineStyle: { color: theme.axis } },
      ...tooltip,
    },
  };
}

/** The first item that a tooltip is about. */
export function pointed(parameters: unknown): { dataIndex: number; axisValue: number } {
  return [parameters].flat()[0] as { dataIndex: number; axisValue: number };
}
