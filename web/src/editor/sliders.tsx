import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import { knobsOf, spliced, type Knob } from "./source";

function rangeAround(value: number): { min: number; max: number } {
  const reach = Math.max(10, 2 * Math.abs(value));
  return { min: value < 0 ? -reach : 0, max: reach };
}

function Slider({ knob, onChange }: { knob: Knob; onChange: (value: number) => void }): VNode {
  // The range holds still under a drag, and follows a value that was typed.
  const held = useRef({ value: knob.value, range: rangeAround(knob.value) });
  if (held.current.value !== knob.value) held.current = { value: knob.value, range: rangeAround(knob.value) };
  const { min, max } = held.current.range;
  return (
    <label>
      <span>{knob.name}</span>
      <input
        type="range"
        min={min}
        max={max}
        value={knob.value}
        aria-label={knob.name}
        style={{ "--filled": `${(100 * (knob.value - min)) / (max - min)}%` }}
        onInput={({ currentTarget }) => onChange((held.current.value = currentTarget.valueAsNumber))}
      />
      <b>{knob.value}</b>
    </label>
  );
}

/** A slider edits the text, so what is shared or saved is always what is seen. */
export function Sliders({ text, onChange }: { text: string; onChange: (text: string) => void }): VNode {
  return (
    <div class="sliders">
      {knobsOf(text).map((knob) => (
        <Slider key={knob.name} knob={knob} onChange={(value) => onChange(spliced(text, knob, String(value)))} />
      ))}
    </div>
  );
}
