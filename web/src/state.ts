// The page's state, and its keeping. Each browser tab restores its own text; a new one starts from the latest.

import { effect, signal } from "@preact/signals";
import { examples, games } from "./library/catalogue";
import { FRESH, validFields, type Session } from "./session";
import { fromFragment } from "./share";

type Store = "localStorage" | "sessionStorage";
const MOST_DRAFTS = 12;

/** A message that shows for a moment. */
export const notice = signal("");

function load(store: Store, key: string): unknown {
  try {
    return JSON.parse(window[store].getItem(`oddsmith.${key}`) ?? "null");
  } catch {
    return null;
  }
}

function save(store: Store, key: string, value: unknown): void {
  try {
    window[store].setItem(`oddsmith.${key}`, JSON.stringify(value));
  } catch {
    notice.value = "This browser will not store your text. Use Share to keep it.";
  }
}

export const session = signal<Session>({
  ...FRESH,
  ...validFields(load("sessionStorage", "session") ?? load("localStorage", "session")),
});

function change(fields: Partial<Session>): void {
  session.value = { ...session.value, ...fields };
  save("sessionStorage", "session", session.value);
  save("localStorage", "session", session.value);
}

export function update(fields: Partial<Session>): void {
  // The link in the address bar no longer says what is on the page, and a reload must not go back to it.
  if (location.hash) history.replaceState(null, "", location.pathname);
  change(fields);
}

export interface Draft {
  field: "program" | "game";
  text: string;
}

export function drafts(): Draft[] {
  const stored = load("localStorage", "drafts");
  return Array.isArray(stored) ? (stored as Draft[]) : [];
}

function keepDrafts(replacement: Partial<Session>): void {
  for (const field of ["program", "game"] as const) {
    const text = session.value[field];
    const isOwn = text.trim() && text !== FRESH[field] && ![...examples, ...games].some((each) => each.text === text);
    if (!isOwn || (replacement[field] ?? text) === text) continue;
    const others = drafts().filter((draft) => draft.text !== text);
    save("localStorage", "drafts", [{ field, text }, ...others].slice(0, MOST_DRAFTS));
  }
}

/** As `update`, but what the user wrote is kept among the drafts. */
export function replace(fields: Partial<Session>): void {
  keepDrafts(fields);
  update(fields);
}

function followLink(): void {
  if (!location.hash) return;
  try {
    const fields = fromFragment(location.hash);
    keepDrafts(fields);
    change(fields);
  } catch (error) {
    notice.value = (error as Error).message;
  }
}
followLink();
addEventListener("hashchange", followLink);

const systemDark = matchMedia("(prefers-color-scheme: dark)");
export const dark = signal(Boolean(load("localStorage", "dark") ?? systemDark.matches));
systemDark.addEventListener("change", () => (dark.value = Boolean(load("localStorage", "dark") ?? systemDark.matches)));
effect(() => void (document.documentElement.dataset.theme = dark.value ? "dark" : "light"));

export function toggleTheme(): void {
  dark.value = !dark.value;
  save("localStorage", "dark", dark.value === systemDark.matches ? null : dark.value);
}
