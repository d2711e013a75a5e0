import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import { spanOf, spliced, type Span } from "../editor/source";
import { figure, oneIn, percent, shortFraction } from "../format";
import type { Bet, PayLine } from "./game";

interface Props {
  bet: Bet;
  /** The text that the bet was worked out from, and the text as it is now. */
  answered: string;
  text: string;
  onChange: (text: string) => void;
}

/** Each pay is a window on the game's text. */
export function Paytable({ bet, answered, text, onChange }: Props): VNode {
  // A half-typed pay breaks the game, so an edit holds on to the text and the place that it began with.
  const [edit, setEdit] = useState<{ row: number; base: string; span: Span; pay: string }>();
  const written = useRef<string | null>(null);
  const own = written.current === text;

  const payField = ({ name, pay, pay_location }: PayLine, row: number): VNode => {
    if (!pay_location) return <span class="fixed">{pay}</span>;
    const span = spanOf(pay_location, answered);
    const place =
      own && edit?.row === row
        ? edit
        : { row, base: answered, span, pay: answered.slice(span.from, span.to).replace(/ +/g, " ") };
    const change = (pay: string): void => {
      setEdit({ ...place, pay });
      onChange((written.current = spliced(place.base, place.span, pay)));
    };
    return (
      <input
        class="code"
        aria-label={`Pay for ${name}`}
        title={pay}
        spellcheck={false}
        autocapitalize="off"
        size={Math.max(14, place.pay.length + 1)}
        // Places in an older text would undo what has been typed in the editor since.
        readOnly={!own && text !== answered}
        value={place.pay}
        onInput={(event) => change(event.currentTarget.value)}
      />
    );
  };

  return (
    <div class="scroller" tabIndex={0}>
      <table class="paytable" aria-label="Paytable">
        <thead>
          <tr>
            <th>Result</th>
            <th>Pay</th>
            <th>Chance</th>
            <th>Ways of {shortFraction(bet.total_ways)}</th>
            <th>Return</th>
            <th title="The pay, to 1, at which the house would have no edge">Fair pay</th>
          </tr>
        </thead>
        <tbody>
          {bet.lines.map((line, row) => (
            <tr key={row}>
              <th scope="row">{line.name}</th>
              <td>{payField(line, row)}</td>
              <td title={`${line.probability}  ${oneIn(line.probability_value)}`}>{percent(line.probability_value)}</td>
              <td>{shortFraction(line.ways)}</td>
              <td>{percent(line.share_value)}</td>
              <td title={line.fair_pay}>{line.fair_pay && `${figure(line.fair_pay_value)} to 1`}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
