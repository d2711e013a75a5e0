import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import { withFields, type Plot } from "../api";
import { Choice, Icon, Messages, Toggle, Working } from "../controls";
import { downloadCsv } from "../download";
import { Editor } from "../editor/editor";
import { Sliders } from "../editor/sliders";
import { placed, questionOf } from "../editor/source";
import { roughly } from "../format";
import { Starters } from "../library/gallery";
import { session, update } from "../state";
import { useAnswer } from "../use-answer";
import { PanelCards, type Display } from "./cards";
import { isThinned, panelsOf, type Range } from "./panels";
import { useSimulation } from "./use-simulation";

/** More than this would make typing slow, and nobody reads them all. */
const MOST_PANELS = 12;

function Results({ plot, simulation, display }: { plot: Plot; simulation?: Plot; display: Display }): VNode {
  const panels = panelsOf(plot, simulation);
  return (
    <>
      {panels.slice(0, MOST_PANELS).map((panel, place) => (
        <PanelCards key={`${panel.kind} ${place}`} panel={panel} display={display} />
      ))}
      {panels.length > MOST_PANELS && <p class="empty">The CSV has the outputs that are not charted here.</p>}
      {panels.length === 0 && <p class="empty">The program ran, but reached no output.</p>}
    </>
  );
}

export function OddsView(): VNode {
  const { program, view, shape, log, transposed, fractions } = session.value;
  const [simulating, setSimulating] = useState(false);
  // A range belongs to the text that it was chosen for.
  const [zoomed, setZoomed] = useState<{ program: string; range?: Range; thinned?: boolean }>();
  const zoom = zoomed?.program === program ? zoomed.range : undefined;

  const question = questionOf(program);
  // Zooming needs another run only if the answer left outcomes out.
  const plotted = question && withFields(question, { plot: true, ...(zoomed?.thinned && zoom) });
  const asked = useAnswer<Plot>(plotted && fractions ? withFields(plotted, { exact: true, view }) : plotted);
  const { last, pending } = asked;
  const simulation = useSimulation(simulating && !pending && !asked.problem ? plotted : undefined);
  const problem = placed(asked.problem ?? simulation?.problem, program);

  // Fractions are of one view, so the charts keep to that until the next answer comes.
  const shownView = (last?.question.body.view as typeof view | undefined) ?? view;
  const results = useMemo(() => {
    const onZoom = (range?: Range): void =>
      setZoomed({ program: session.value.program, range, thinned: last?.answer.outputs.some(isThinned) });
    const display = { view: shownView, shape, log, transposed, zoom, onZoom };
    return last && <Results plot={last.answer} simulation={simulation?.plot} display={display} />;
  }, [last, simulation?.plot, shownView, shape, log, transposed, zoom]);

  const edit = (text: string): void => update({ program: text });
  return (
    <main class="split">
      <section class="source">
        <header>
          <h2>{question?.path === "run" ? "Program" : "Dice notation"}</h2>
          <small>
            {question?.path === "run"
              ? "or type plain dice, such as 4d6kh3"
              : "one a line, or write a program with output"}
          </small>
        </header>
        <Editor label="Program" text={program} problem={pending ? undefined : problem} onChange={edit} />
        <Sliders text={program} onChange={edit} />
        <Messages problem={problem} notes={last?.answer.notes} />
        {program.split("\n").length <= 12 && <Starters />}
      </section>
      <section class="results" aria-label="Results" aria-busy={pending}>
        <div class="toolbar">
          <Choice<typeof view>
            label="View"
            choices={[
              ["exactly", "Exactly"],
              ["at-least", "At least"],
              ["at-most", "At most"],
              ["summary", "Summary"],
            ]}
            value={view}
            onChange={(view) => update({ view })}
          />
          <Toggle
            on={transposed}
            title="Put the outputs along the axis"
            onChange={(transposed) => update({ transposed })}
          >
            Transpose
          </Toggle>
          <Toggle on={log} title="Make rare outcomes visible" onChange={(log) => update({ log })}>
            Log scale
          </Toggle>
          <Toggle on={fractions} title="Give exact fractions too" onChange={(fractions) => update({ fractions })}>
            Fractions
          </Toggle>
          <Toggle
            on={simulating}
            title="Really roll the dice, and draw the results over the odds"
            onChange={setSimulating}
          >
            <Icon name="play" /> Simulate
          </Toggle>
          {simulation && (
            <span class="trials">
              {roughly(simulation.trials)} trials{simulation.running && "…"}
            </span>
          )}
          <button
            class="quiet last"
            title="Save every outcome"
            disabled={!question}
            onClick={() => question && void downloadCsv(withFields(question, { view, exact: fractions }))}
          >
            <Icon name="download" /> CSV
          </button>
          <Working pending={pending} />
        </div>
        <div class={asked.problem ? "cards stale" : "cards"}>
          {results ?? (!pending && <p class="empty">The odds appear here as you type.</p>)}
        </div>
      </section>
    </main>
  );
}
