import type { VNode } from "preact";

interface CountProps {
  label: string;
  value: number;
  max: number;
  onChange: (value: number) => void;
}

export function CountField({ label, value, max, onChange }: CountProps): VNode {
  return (
    <label class="field count">
      {label}
      <input
        type="number"
        required
        min={1}
        max={max}
        value={value || ""}
        onInput={(event) => onChange(event.currentTarget.valueAsNumber || 0)}
      />
    </label>
  );
}

export function SeedField({ value, onChange }: { value: string; onChange: (value: string) => void }): VNode {
  return (
    <label class="field">
      Seed
      <input
        inputMode="numeric"
        placeholder="Fresh each time"
        value={value}
        onInput={(event) => onChange(event.currentTarget.value)}
      />
    </label>
  );
}

export function SeedNote({ seed }: { seed: string }): VNode {
  return (
    <details>
      <summary>Seed, to replay this</summary>
      <code class="seed">{seed}</code>
    </details>
  );
}
