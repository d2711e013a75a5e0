import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Icon } from "../controls";
import { shortened } from "../format";
import { DEFAULTS, type Session } from "../session";
import { drafts, replace } from "../state";
import { examples } from "./catalogue";

interface Entry {
  title: string;
  about: string;
  text: string;
  fields?: Partial<Session>;
}

const NOTATION: Entry[] = [
  { title: "Advantage and disadvantage", text: "2d20kh1\nd20\n2d20kl1" },
  { title: "Greatsword or greataxe", text: "2d6ro<=2 + 4\nd12ro<=2 + 4" },
  { title: "A pool of exploding tens", text: "5d10!cs>=8\n8d10!cs>=8" },
  { title: "A million outcomes", text: "1000d1000" },
].map((entry) => ({ ...entry, about: entry.text.replaceAll("\n", "  ·  ") }));

function draftEntries(): Entry[] {
  return drafts().map(({ field, text }) => {
    const [title = "", ...rest] = text.replaceAll("\\", "").trim().split("\n");
    const fields = field === "game" ? { tab: "games" as const, game: text } : undefined;
    return { title: shortened(title, 60), about: shortened(rest.join(" "), 140), text, fields };
  });
}

function open({ text, fields }: Entry): void {
  replace(fields ?? { tab: "odds", ...DEFAULTS.odds, program: text });
}

/** A few examples, for the room under a short text. */
export function Starters(): VNode {
  const programs = examples.filter(({ name }) => ["poker-hands", "narrative-dice", "birthdays"].includes(name));
  return (
    <div class="starters">
      <small>Try another question</small>
      {[...NOTATION, ...programs].map((entry) => (
        <button key={entry.title} class="toggle" onClick={() => open(entry)}>
          {entry.title}
        </button>
      ))}
    </div>
  );
}

export function Gallery({ onClose }: { onClose: () => void }): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const [search, setSearch] = useState("");
  useLayoutEffect(() => dialog.current?.showModal(), []);
  const close = (): void => dialog.current?.close();

  const matches = ({ title, text }: Entry): boolean => `${title} ${text}`.toLowerCase().includes(search.toLowerCase());
  const shelves = Object.entries<Entry[]>({
    "Your earlier drafts": draftEntries(),
    "Dice notation": NOTATION,
    Programs: examples,
  })
    .map(([heading, entries]) => ({ heading, entries: entries.filter(matches) }))
    .filter(({ entries }) => entries.length > 0);

  return (
    <dialog
      ref={dialog}
      class="gallery"
      aria-label="Examples"
      onClose={onClose}
      onClick={({ target }) => target === dialog.current && close()}
    >
      <header>
        <h2>Examples</h2>
        <input
          type="search"
          placeholder="Search"
          aria-label="Search"
          onInput={(event) => setSearch(event.currentTarget.value)}
        />
        <button aria-label="Close" onClick={close}>
          <Icon name="close" />
        </button>
      </header>
      <div class="shelves">
        {shelves.map(({ heading, entries }) => (
          <section key={heading}>
            <h3>{heading}</h3>
            {entries.map((entry) => (
              <button key={entry.text} onClick={() => (open(entry), close())}>
                <strong>{entry.title}</strong>
                <span>{entry.about}</span>
              </button>
            ))}
          </section>
        ))}
        {shelves.length === 0 && <p class="empty">No example mentions that.</p>}
      </div>
    </dialog>
  );
}
