import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Card, Choice, Messages, Toggle } from "../controls";
import { session, update } from "../state";
import { CountField, SeedField, SeedNote } from "./fields";
import { useFresh } from "./use-fresh";

interface Draws {
  seed: string;
  draws: string[][];
}

/** A list of names alone gives each one ticket. */
function withTickets(entrants: string): string {
  return /[,;\t]/.test(entrants)
    ? entrants
    : entrants.replace(/\S.*/g, (name) => `"${name.trim().replaceAll('"', '""')}",1`);
}

export function DrawView(): VNode {
  const { names, count, range, entrants, sorted } = session.value;
  const [seed, setSeed] = useState("");
  const { history, problem, make } = useFresh<Draws>();
  const draw = (event: Event): void => {
    event.preventDefault();
    // As strings, since JavaScript would round numbers beyond 2^53.
    make(
      {
        path: "draw",
        body: { count, sorted, ...(names ? { weights: withTickets(entrants) } : { range, strings: true }) },
      },
      seed,
    );
  };
  return (
    <main class="single">
      <form class="card form" onSubmit={draw}>
        <div class="favourites">
          <Choice
            label="What to draw"
            choices={[
              [false, "Numbers"],
              [true, "Names"],
            ]}
            value={names}
            onChange={(names) => update({ names })}
          />
          <Toggle on={sorted} onChange={(sorted) => update({ sorted })}>
            Sorted
          </Toggle>
        </div>
        {names && (
          <label class="field whole">
            One name a line. To give some more tickets, put a comma and a number after every name.
            <textarea
              required
              rows={6}
              placeholder={"Red team, 3\nBlue team, 1\nGreen team, 2"}
              value={entrants}
              onInput={(event) => update({ entrants: event.currentTarget.value })}
            />
          </label>
        )}
        <CountField label="How many" value={count} max={1000} onChange={(count) => update({ count })} />
        {!names && (
          <label class="field wide">
            From
            <input
              class="code"
              required
              value={range}
              onInput={(event) => update({ range: event.currentTarget.value })}
            />
          </label>
        )}
        <SeedField value={seed} onChange={setSeed} />
        <button class="primary">Draw</button>
        <Messages problem={problem} />
      </form>
      <div class="history" aria-live="polite">
        {history.map(({ id, answer: { draws, seed } }) => (
          <Card key={id} title={`Draw ${id + 1}`}>
            <ol class="pieces balls">
              {draws[0]?.map((pick) => (
                <li key={pick}>{pick}</li>
              ))}
            </ol>
            <SeedNote seed={seed} />
          </Card>
        ))}
        {history.length === 0 && (
          <p class="empty">Draw a lottery or a raffle. Nothing comes up twice, and every order is fair.</p>
        )}
      </div>
    </main>
  );
}
