import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { withFields, type Question } from "../api";
import { Chart, SaveButtons } from "../charts/chart";
import { Card, Choice, Icon, Messages, Working } from "../controls";
import { downloadCsv } from "../download";
import { Editor } from "../editor/editor";
import { Sliders } from "../editor/sliders";
import { aligned, figure, percent, shortFraction } from "../format";
import { games } from "../library/catalogue";
import { replace, session, update } from "../state";
import { useAnswer } from "../use-answer";
import { bandChart } from "./bands";
import type { Bet, Game } from "./game";
import { Paytable } from "./paytable";

const BAND_STEPS = 40;

function Figures({ bet }: { bet: Bet }): VNode {
  const tiles = [
    ["House edge", percent(bet.edge_value), bet.edge],
    ["Return to player", percent(bet.return_to_player_value), bet.return_to_player],
    ["Chance to win", percent(bet.win_value), bet.win],
    ["Deviation", aligned(bet.sd), "per unit staked"],
  ];
  return (
    <dl class="card tiles">
      {tiles.map(([name, value, aside = ""]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>
            {value} <small>{shortFraction(aside)}</small>
          </dd>
        </div>
      ))}
    </dl>
  );
}

/** It asks by itself, so that a long walk never holds up the paytable. */
function ManyRounds({ question }: { question: Question }): VNode {
  const { rounds } = session.value;
  const { last, problem, pending } = useAnswer<Game>(
    withFields(question, { rounds, bands: Math.min(rounds, BAND_STEPS) }),
  );
  const bet = last?.answer.bets[0];
  const drawing = useMemo(() => bet?.net && bandChart(bet.name, bet.net), [bet]);
  const tools = (
    <>
      <Choice
        label="Rounds"
        choices={[10, 100, 1000, 10_000].map((count) => [count, figure(count)])}
        value={rounds}
        onChange={(rounds) => update({ rounds })}
      />
      {drawing && <SaveButtons drawing={drawing} />}
    </>
  );
  return (
    <Card title="Over many rounds" tools={tools}>
      <Messages problem={problem} />
      <div class={problem || pending ? "stale" : ""}>
        {drawing && <Chart drawing={drawing} />}
        {bet?.net && (
          <footer>
            <p>
              After {figure(bet.net.rounds)} rounds a player is ahead <b>{percent(bet.net.ahead)}</b> of the time, and
              the mean result is <b>{figure(bet.net.mean)}</b>. The line is the median; the bands hold half of all
              players, and 19 in 20.
            </p>
          </footer>
        )}
      </div>
    </Card>
  );
}

function AllBets({ bets, chosen }: { bets: Bet[]; chosen: Bet }): VNode {
  const largest = Math.max(...bets.map((bet) => bet.edge_value));
  return (
    <Card title="Every bet">
      <div class="scroller">
        <table class="bets" aria-label="Every bet">
          <thead>
            <tr>
              <th>Bet</th>
              <th>House edge</th>
              <th>Exactly</th>
              <th>Chance to win</th>
              <th>Deviation</th>
            </tr>
          </thead>
          <tbody>
            {bets.map((bet) => (
              <tr key={bet.name}>
                <th scope="row">
                  <button aria-pressed={bet === chosen} onClick={() => update({ bet: bet.name })}>
                    {bet.name}
                  </button>
                </th>
                <td>
                  <div class="meter" style={{ "--filled": `${largest > 0 ? (100 * bet.edge_value) / largest : 0}%` }}>
                    <span>{percent(bet.edge_value)}</span>
                  </div>
                </td>
                <td>{shortFraction(bet.edge)}</td>
                <td>{percent(bet.win_value)}</td>
                <td>{aligned(bet.sd)}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </Card>
  );
}

export function GamesView(): VNode {
  const { game: text, bet: wanted } = session.value;
  const question: Question | undefined = text.trim() ? { path: "edge", body: { game: text } } : undefined;
  const { last, problem, pending } = useAnswer<Game>(question);
  const bets = last?.answer.bets ?? [];
  const bet = bets.find(({ name }) => name === wanted) ?? bets[0];
  const edit = (game: string): void => update({ game });
  const open = (name: string): void =>
    replace({ game: games.find((game) => game.name === name)?.text ?? text, bet: "" });

  return (
    <main class="split games">
      <section class="source">
        <header>
          <h2>Game</h2>
          <select
            aria-label="Game"
            value={games.find((game) => game.text === text)?.name ?? ""}
            onChange={(event) => open(event.currentTarget.value)}
          >
            <option value="" hidden>
              your own
            </option>
            {games.map(({ name, title }) => (
              <option key={name} value={name} title={title}>
                {name}
              </option>
            ))}
          </select>
        </header>
        <Editor label="Rules of the game" text={text} problem={pending ? undefined : problem} onChange={edit} />
        <Sliders text={text} onChange={edit} />
        <Messages problem={problem} notes={last?.answer.notes} />
      </section>
      <section class="results" aria-label="Results" aria-busy={pending}>
        <div class="toolbar">
          <h2>Bet</h2>
          <select aria-label="Bet" value={bet?.name} onChange={(event) => update({ bet: event.currentTarget.value })}>
            {bets.map(({ name }) => (
              <option key={name} value={name}>
                {name}
              </option>
            ))}
          </select>
          <button
            class="quiet last"
            title="Save the figures of every bet"
            disabled={!question}
            onClick={() => question && void downloadCsv(question)}
          >
            <Icon name="download" /> CSV
          </button>
          <Working pending={pending} />
        </div>
        {last && bet ? (
          <div class={problem ? "cards broken" : "cards"}>
            <Figures bet={bet} />
            <Card title="Paytable" hint="change a pay, and watch the edge">
              <Paytable
                key={bet.name}
                bet={bet}
                answered={String(last.question.body.game)}
                text={text}
                onChange={edit}
              />
            </Card>
            <ManyRounds question={withFields(last.question, { bets: [bet.name] })} />
            {bets.length > 1 && <AllBets bets={bets} chosen={bet} />}
          </div>
        ) : (
          !pending && <p class="empty">Choose a game, or write a bet, to see what it costs.</p>
        )}
      </section>
    </main>
  );
}
