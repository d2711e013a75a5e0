import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Card, Messages } from "../controls";
import { figure } from "../format";
import { session, update } from "../state";
import { CountField, SeedField, SeedNote } from "./fields";
import { useFresh } from "./use-fresh";

interface Die {
  value: number;
  faces?: number[];
  rerolled?: true;
  exploded?: true;
  dropped?: true;
  score?: number;
}

interface Rolls {
  expression: string;
  reading: string;
  seed: string;
  rolls: { total: number; exact_total?: string; terms: { text: string; dice: Die[] }[] }[];
}

const FAVOURITES = ["d20", "2d20kh1+5", "4d6kh3", "8d6", "3d6!", "6d10cs>=8", "4dF", "d%"];
const MOST_DICE = 120;

function DieFace({ die: { value, faces, rerolled, exploded, dropped, score = 0 } }: { die: Die }): VNode {
  const states = Object.entries({ rerolled, exploded, dropped, success: score > 0, failure: score < 0 })
    .filter(([, holds]) => holds)
    .map(([name]) => name);
  const title = [...states, ...(faces ? [`showed ${faces.join(", ")}`] : [])].join(", ");
  const badge = rerolled ? "↻" : exploded ? "!" : score > 0 ? "✓" : score < 0 ? "✗" : "";
  return (
    <li
      class={`die ${states.join(" ")}`}
      title={title}
      aria-label={`${value} ${title}`}
      data-badge={badge || undefined}
    >
      {figure(value)}
    </li>
  );
}

function RollCard({ expression, reading, seed, rolls }: Rolls): VNode {
  return (
    <Card title={expression} hint={reading}>
      {rolls.map(({ total, exact_total, terms }, place) => (
        <div key={place} class="roll">
          <b class="total">{exact_total ?? figure(total)}</b>
          {terms.map(({ text, dice }, place) => (
            <ul key={place} class="pieces" aria-label={text}>
              {terms.length > 1 && <li class="aside">{text}</li>}
              {dice.slice(0, MOST_DICE).map((die, place) => (
                <DieFace key={place} die={die} />
              ))}
              {dice.length > MOST_DICE && <li class="aside">and {figure(dice.length - MOST_DICE)} more</li>}
            </ul>
          ))}
        </div>
      ))}
      <SeedNote seed={seed} />
    </Card>
  );
}

export function RollView(): VNode {
  const { expression, times } = session.value;
  const [seed, setSeed] = useState("");
  const { history, problem, make } = useFresh<Rolls>();
  const roll = (expression: string): void => {
    update({ expression });
    make({ path: "roll", body: { expression, times: times || 1 } }, seed);
  };
  return (
    <main class="single">
      <form class="card form" onSubmit={(event) => (event.preventDefault(), roll(expression))}>
        <label class="field wide">
          Dice
          <input
            class="code"
            required
            spellcheck={false}
            autocapitalize="off"
            value={expression}
            onInput={(event) => update({ expression: event.currentTarget.value })}
          />
        </label>
        <CountField label="Times" value={times} max={100} onChange={(times) => update({ times })} />
        <SeedField value={seed} onChange={setSeed} />
        <button class="primary">Roll</button>
        <div class="favourites">
          {FAVOURITES.map((each) => (
            <button key={each} type="button" class="toggle code" onClick={() => roll(each)}>
              {each}
            </button>
          ))}
        </div>
        <Messages problem={problem && { ...problem, line: undefined }} />
      </form>
      <div class="history" aria-live="polite">
        {history.map(({ id, answer }) => (
          <RollCard key={id} {...answer} />
        ))}
        {history.length === 0 && <p class="empty">Roll any dice notation, and see each die as it fell.</p>}
      </div>
    </main>
  );
}
