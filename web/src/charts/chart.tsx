import type { EChartsOption } from "echarts";
import { BarChart, BoxplotChart, HeatmapChart, LineChart, ScatterChart } from "echarts/charts";
import {
  GridComponent,
  LegendPlainComponent,
  TitleComponent,
  TooltipComponent,
  VisualMapContinuousComponent,
} from "echarts/components";
import { init, use, type EChartsType } from "echarts/core";
import { CanvasRenderer, SVGRenderer } from "echarts/renderers";
import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Icon } from "../controls";
import { download } from "../download";
import { shortened } from "../format";
import { dark } from "../state";
import { DARK, LIGHT, type Theme } from "./theme";

use([BarChart, BoxplotChart, HeatmapChart, LineChart, ScatterChart, CanvasRenderer, SVGRenderer]);
use([GridComponent, LegendPlainComponent, TitleComponent, TooltipComponent, VisualMapContinuousComponent]);

export interface Drawing {
  title: string;
  /** The series that an exported picture names in a legend. On the page, a table does that. */
  legend?: string[];
  /** In pixels. By default it suits the window. */
  height?: number;
  option: (theme: Theme) => EChartsOption;
}

export function currentTheme(): Theme {
  return dark.value ? DARK : LIGHT;
}

interface Props {
  drawing: Drawing;
  /** If this is given, dragging across the chart picks a range of its horizontal axis. */
  onRange?: (from: number, to: number) => void;
}

export function Chart({ drawing, onRange }: Props): VNode {
  const element = useRef<HTMLDivElement>(null);
  const chart = useRef<EChartsType | null>(null);
  const [drag, setDrag] = useState<[number, number]>();
  const theme = currentTheme();

  useLayoutEffect(() => {
    const made = (chart.current = init(element.current));
    const observer = new ResizeObserver(() => made.resize());
    if (element.current) observer.observe(element.current);
    return () => (observer.disconnect(), made.dispose());
  }, []);
  useLayoutEffect(() => chart.current?.setOption(drawing.option(theme), { notMerge: true }), [drawing, theme]);

  const xOf = (event: PointerEvent): number => event.clientX - (element.current?.getBoundingClientRect().left ?? 0);
  const finishDrag = (): void => {
    setDrag(undefined);
    if (!drag || Math.abs(drag[0] - drag[1]) < 8) return;
    const valueAt = (x: number): number => chart.current?.convertFromPixel({ xAxisIndex: 0 }, x) ?? 0;
    onRange?.(valueAt(Math.min(...drag)), valueAt(Math.max(...drag)));
  };
  return (
    <div
      class="chart"
      role="img"
      aria-label={`Chart: ${drawing.title}`}
      style={{ height: drawing.height && `${drawing.height}px` }}
      onPointerDown={(event) => onRange && event.pointerType === "mouse" && setDrag([xOf(event), xOf(event)])}
      onPointerMove={(event) => drag && setDrag([drag[0], xOf(event)])}
      onPointerUp={finishDrag}
      onPointerLeave={finishDrag}
    >
      <div ref={element} />
      {drag && (
        <div class="selection" style={{ left: `${Math.min(...drag)}px`, width: `${Math.abs(drag[0] - drag[1])}px` }} />
      )}
    </div>
  );
}

/** Draws the chart anew, at a fixed size and with its own title and legend, so that it stands by itself. */
function save(drawing: Drawing, type: "svg" | "png"): void {
  const theme = currentTheme();
  const option = drawing.option(theme);
  const names = drawing.legend ?? [];
  const legendHeight =
    26 * Math.ceil(names.reduce((width, name) => width + 50 + 7 * Math.min(name.length, 60), 0) / 800);
  const size = { width: 960, height: (drawing.height ?? 460) + 60 + legendHeight };
  const canvas = document.createElement("canvas");
  const chart =
    type === "svg"
      ? init(null, null, { ...size, renderer: "svg", ssr: true })
      : init(canvas, null, { ...size, devicePixelRatio: 2 });
  chart.setOption({
    ...option,
    backgroundColor: theme.surface,
    tooltip: undefined,
    title: { text: drawing.title, left: 12, top: 10, textStyle: { color: theme.text, fontSize: 16 } },
    legend: {
      data: names,
      left: 12,
      top: 38,
      textStyle: { color: theme.text },
      formatter: (name: string) => shortened(name, 60),
    },
    grid: { ...option.grid, top: 56 + legendHeight },
  });
  const finish = (content: Blob | null): void => {
    if (content) download(`oddsmith.${type}`, content);
    chart.dispose();
  };
  if (type === "png") return canvas.toBlob(finish);
  // XML allows no control characters, even escaped.
  finish(new Blob([chart.renderToSVGString().replace(/(?!\n)\p{Cc}/gu, " ")], { type: "image/svg+xml" }));
}

export function SaveButtons({ drawing }: { drawing: Drawing }): VNode {
  return (
    <>
      {(["svg", "png"] as const).map((type) => (
        <button key={type} class="quiet" title="Save this chart" onClick={() => save(drawing, type)}>
          <Icon name="download" /> {type.toUpperCase()}
        </button>
      ))}
    </>
  );
}
