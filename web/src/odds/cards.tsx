// The cards that show each kind of panel.

import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Tail } from "../api";
import { Chart, SaveButtons } from "../charts/chart";
import { Card, Choice } from "../controls";
import { figure } from "../format";
import type { Session } from "../session";
import { update } from "../state";
import { labelChart, numberChart, suitsBars, transposedChart } from "./curves";
import { chanceChart, heatMap, summaryChart } from "./figures";
import { EVERYTHING, naturalRange, seriesOf, type Panel, type Range, type Series } from "./panels";
import { Legend, OutcomeTable, SummaryTable } from "./tables";

export interface Display extends Pick<Session, "view" | "shape" | "log" | "transposed"> {
  /** The range that the user chose for the chart of numbers. */
  zoom?: Range;
  onZoom: (range?: Range) => void;
}

const tailOf = ({ view }: Display): Tail => (view === "summary" ? "exactly" : view);

function RangeEnd({
  label,
  value,
  onChange,
}: {
  label: string;
  value: number;
  onChange: (value: number) => void;
}): VNode {
  // Set only when the value changes, or a reply that arrives would wipe out what is being typed.
  const input = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    if (input.current) input.current.value = String(value);
  }, [value]);
  return (
    <input
      ref={input}
      type="number"
      step="any"
      aria-label={label}
      style={{ width: `${String(value).length + 3}ch` }}
      onChange={({ currentTarget }) => onChange(currentTarget.valueAsNumber)}
    />
  );
}

function RangeFields({ range, display: { zoom, onZoom } }: { range: Range; display: Display }): VNode {
  const field = (end: keyof Range, label: string): VNode => (
    <RangeEnd
      label={label}
      value={range[end]}
      onChange={(value) => {
        const [from, to] = end === "from" ? [value, range.to] : [range.from, value];
        onZoom(Number.isNaN(value) ? undefined : { from: Math.min(from, to), to: Math.max(from, to) });
      }}
    />
  );
  return (
    <div class="range" title="Drag across the chart to zoom in">
      {zoom && (
        <button class="quiet" onClick={() => onZoom()}>
          Reset
        </button>
      )}
      {field("from", "Lowest outcome shown")} to {field("to", "Highest outcome shown")}
    </div>
  );
}

function CurveCards({ panel: { kind, series: all }, display }: { panel: Panel; display: Display }): VNode {
  const [hidden, setHidden] = useState<string[]>([]);
  const { shape, log, transposed, zoom } = display;
  const tail = tailOf(display);
  const numbers = kind === "number";
  const summary = numbers && display.view === "summary";
  const { series, range, bars, drawing } = useMemo(() => {
    const series = all.filter(({ name }) => !hidden.includes(name));
    const range = numbers ? (zoom ?? naturalRange(series, log)) : EVERYTHING;
    const bars = shape === "auto" ? !transposed && (!numbers || suitsBars(series, range)) : shape === "bars";
    const draw = summary ? summaryChart : transposed ? transposedChart : numbers ? numberChart : labelChart;
    return { series, range, bars, drawing: draw(series, { tail, bars, log }, range) };
  }, [all, hidden, display]);

  const zoomTo = (from: number, to: number): void => {
    const round = (value: number): number => (to - from > 2 ? Math.round(value) : Number(value.toFixed(3)));
    display.onZoom({ from: round(from), to: round(to) });
  };
  const tools = (
    <>
      {numbers && !summary && <RangeFields range={range} display={display} />}
      {!summary && (
        <Choice
          label="Shape"
          choices={[
            [true, "Bars"],
            [false, "Lines"],
          ]}
          value={bars}
          onChange={(on) => update({ shape: on ? "bars" : "lines" })}
        />
      )}
      <SaveButtons drawing={drawing} />
    </>
  );
  const hint = summary
    ? "the middle half, 1% to 99%, and ◆ the mean"
    : !numbers && all.length === 1
      ? all[0]?.name
      : "";
  return (
    <>
      <Card title={drawing.title} hint={hint} tools={tools}>
        <Chart drawing={drawing} onRange={numbers && !summary && !transposed ? zoomTo : undefined} />
        {transposed && !summary && <Legend names={drawing.legend ?? []} />}
        {(numbers || all.length > 1) && (
          <SummaryTable series={all} plain={transposed && !summary} hidden={hidden} onHide={setHidden} />
        )}
      </Card>
      {!summary && series.some(({ output }) => output.size > 0) && (
        <section class="card table">
          <OutcomeTable series={series} tail={tail} range={range} transposed={transposed} />
        </section>
      )}
    </>
  );
}

function ChanceCard({ series }: { series: Series[] }): VNode {
  const drawing = useMemo(() => chanceChart(series), [series]);
  return (
    <Card title={drawing.title} hint="outputs that are 1 or 0" tools={<SaveButtons drawing={drawing} />}>
      <Chart drawing={drawing} />
      <details>
        <summary>Table</summary>
        <OutcomeTable series={series} tail="exactly" range={EVERYTHING} transposed />
      </details>
    </Card>
  );
}

/** One field of a tuple by itself. */
function MarginalCard({ series, display }: { series: Series; display: Display }): VNode {
  const { mean, sd, kind } = series.output;
  const drawing = useMemo(() => {
    const look = { tail: tailOf(display), bars: true, log: display.log };
    const made =
      kind === "number"
        ? numberChart([series], look, naturalRange([series], look.log))
        : labelChart([series], look, EVERYTHING);
    return { ...made, height: 200 };
  }, [series, display]);
  const hint = mean === null ? "" : `mean ${figure(mean)}, deviation ${figure(sd)}`;
  return (
    <Card small title={series.name} hint={hint} tools={<SaveButtons drawing={drawing} />}>
      <Chart drawing={drawing} />
    </Card>
  );
}

function TupleCards({ series, display }: { series: Series; display: Display }): VNode {
  const [chosen, setChosen] = useState(0);
  const { joints, marginals } = series.output;
  const pair = chosen < joints.length ? chosen : 0;
  const joint = joints[pair];
  const drawing = useMemo(() => joint && heatMap(series, joint, display.log), [series, joint, display.log]);
  const tools = (
    <>
      {joints.length > 1 && (
        <select aria-label="Fields" value={pair} onChange={(event) => setChosen(event.currentTarget.selectedIndex)}>
          {joints.map(({ fields }, place) => (
            <option key={place} value={place}>
              {fields.map((field) => marginals[field]?.name).join(" and ")}
            </option>
          ))}
        </select>
      )}
      {drawing && <SaveButtons drawing={drawing} />}
    </>
  );
  const hint = joint && joint.cells.length < joint.size ? `the likeliest ${figure(joint.cells.length)} cells` : "";
  return (
    <>
      <Card title={drawing?.title ?? series.name} hint={hint} tools={tools}>
        {drawing && <Chart drawing={drawing} />}
        <details>
          <summary>Table</summary>
          <OutcomeTable series={[series]} tail={tailOf(display)} range={EVERYTHING} />
        </details>
      </Card>
      {marginals.map((output, place) => (
        <MarginalCard key={place} series={seriesOf(output, series.simulated?.marginals[place])} display={display} />
      ))}
    </>
  );
}

export function PanelCards({ panel, display }: { panel: Panel; display: Display }): VNode {
  const [first] = panel.series;
  if (panel.kind === "tuple" && first) return <TupleCards series={first} display={display} />;
  return panel.kind === "chance" ? (
    <ChanceCard series={panel.series} />
  ) : (
    <CurveCards panel={panel} display={display} />
  );
}
