import { post, problemOf, withFields, type Question } from "./api";
import { capitalised } from "./format";
import { notice } from "./state";

export function download(name: string, content: Blob): void {
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(content), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** Saves the command line's own CSV, which lists every outcome. */
export async function downloadCsv(question: Question): Promise<void> {
  try {
    download("oddsmith.csv", await (await post(withFields(question, { format: "csv" }))).blob());
  } catch (error) {
    notice.value = `${capitalised(problemOf(error).message)}.`;
  }
}
