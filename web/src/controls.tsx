// The small pieces that every view is made of.

import type { ComponentChildren, VNode } from "preact";
import type { Note, Problem } from "./api";
import { capitalised } from "./format";

const ICONS = {
  examples: "M4 4h6v6H4zM14 4h6v6h-6zM4 14h6v6H4zM14 14h6v6h-6z",
  reference: "M12 6c-2-1.5-5-2-9-2v14c4 0 7 .5 9 2 2-1.5 5-2 9-2V4c-4 0-7 .5-9 2zv14",
  share: "M9 15l6-6M11 6l1.5-1.5a4.95 4.95 0 0 1 7 7L18 13M13 18l-1.5 1.5a4.95 4.95 0 0 1-7-7L6 11",
  moon: "M20 14.5A8.5 8.5 0 0 1 9.5 4 8.5 8.5 0 1 0 20 14.5z",
  sun: "M12 8a4 4 0 1 0 0 8 4 4 0 0 0 0-8zM12 2v2M12 20v2M2 12h2M20 12h2M5 5l1 1M18 18l1 1M5 19l1-1M18 6l1-1",
  download: "M12 4v11M7 10l5 5 5-5M5 20h14",
  close: "M6 6l12 12M18 6L6 18",
  play: "M7 4.5v15l12-7.5z",
};

export function Icon({ name }: { name: keyof typeof ICONS }): VNode {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={ICONS[name]} />
    </svg>
  );
}

interface ChoiceProps<Value> {
  label: string;
  choices: [Value, string][];
  value: Value;
  onChange: (value: Value) => void;
}

export function Choice<Value>({ label, choices, value, onChange }: ChoiceProps<Value>): VNode {
  return (
    <div class="choice" role="group" aria-label={label}>
      {choices.map(([each, text]) => (
        <button key={text} type="button" aria-pressed={each === value} onClick={() => onChange(each)}>
          {text}
        </button>
      ))}
    </div>
  );
}

interface ToggleProps {
  on: boolean;
  title?: string;
  disabled?: boolean;
  onChange: (on: boolean) => void;
  children: ComponentChildren;
}

export function Toggle({ on, onChange, ...rest }: ToggleProps): VNode {
  return <button type="button" class="toggle" aria-pressed={on} onClick={() => onChange(!on)} {...rest} />;
}

interface CardProps {
  title: string;
  hint?: string;
  tools?: ComponentChildren;
  small?: boolean;
  children: ComponentChildren;
}

export function Card({ title, hint, tools, small, children }: CardProps): VNode {
  return (
    <section class={small ? "card small" : "card"}>
      <header>
        <h2>
          {title} {hint && <small>{hint}</small>}
        </h2>
        <div class="tools">{tools}</div>
      </header>
      {children}
    </section>
  );
}

/** The engine's messages put code between backticks. */
function withCode(text: string): ComponentChildren {
  return text.split(/`([^`]+)`/).map((piece, index) => (index % 2 ? <code key={index}>{piece}</code> : piece));
}

export function Messages({ problem, notes = [] }: { problem?: Problem; notes?: Note[] }): VNode {
  const where = (line?: number): ComponentChildren => line && <span class="where">Line {line}</span>;
  return (
    <div class="messages" aria-live="polite">
      {problem && (
        <p class="message problem">
          {where(problem.line)}
          <strong>{withCode(capitalised(problem.message))}</strong>
          {problem.mend && <span class="mend">{withCode(capitalised(problem.mend))}</span>}
        </p>
      )}
      {!problem &&
        notes.map((note) => (
          <p key={note.text} class="message">
            {where(note.line)}
            {withCode(capitalised(note.text))}
          </p>
        ))}
    </div>
  );
}

/** Shows only if it stays for a while, so that quick runs do not flicker. */
export function Working({ pending }: { pending: boolean }): VNode {
  return <div class="working" hidden={!pending} role="progressbar" aria-label="Working" />;
}
