// Links that hold a whole program: "#v1." and then JSON, deflated, in URL-safe Base64.

import { deflateSync, inflateSync, strFromU8, strToU8 } from "fflate";
import { DEFAULTS, validFields, type Session } from "./session";

const PREFIX = "#v1.";
const LARGEST = 4 << 20;

export function toFragment(session: Session): string {
  const keys = ["tab", ...Object.keys(DEFAULTS[session.tab])];
  const bytes = deflateSync(strToU8(JSON.stringify(session, keys)), { level: 9 });
  return PREFIX + btoa(strFromU8(bytes, true)).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** Throws an error whose message is for the user. */
export function fromFragment(fragment: string): Partial<Session> {
  if (/^#v\d+\./.test(fragment) && !fragment.startsWith(PREFIX)) {
    throw new Error("This link was made by a newer version of Oddsmith.");
  }
  try {
    const bytes = strToU8(atob(fragment.slice(PREFIX.length).replaceAll("-", "+").replaceAll("_", "/")), true);
    const fields = validFields(JSON.parse(strFromU8(inflateSync(bytes, { out: new Uint8Array(LARGEST) }))));
    const tab = fields.tab ?? "odds";
    // The editor has only one kind of line end, and places in the text must agree with it.
    for (const key of ["program", "game"] as const) if (fields[key]) fields[key] = fields[key].replace(/\r\n?/g, "\n");
    return { tab, ...DEFAULTS[tab], ...fields };
  } catch (cause) {
    throw new Error("This link is damaged, or was cut short when it was copied.", { cause });
  }
}
