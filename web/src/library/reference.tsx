import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import { Choice, Icon } from "../controls";
import { codeOf } from "../editor/source";
import { capitalised } from "../format";
import { replace, session } from "../state";
import { manualPages } from "./catalogue";

const PAGES = ["language", "notation", "games"].filter((name) => name in manualPages);
const PAGE_FOR_TAB = { odds: "language", games: "games", roll: "notation", draw: "language" };

export function Reference({ onClose }: { onClose: () => void }): VNode {
  const [page, setPage] = useState(PAGE_FOR_TAB[session.value.tab]);
  const article = useRef<HTMLElement>(null);

  const follow = ({ target }: Event): void => {
    const { dataset, previousElementSibling } = target as HTMLElement;
    if (dataset.goto) article.current?.querySelector(`[data-anchor="${dataset.goto}"]`)?.scrollIntoView();
    if (dataset.try === undefined) return;
    const text = `${previousElementSibling?.textContent}\n`;
    replace(/\bbet\b/.test(codeOf(text)) ? { tab: "games", game: text } : { tab: "odds", program: text });
  };

  return (
    <aside class="reference" aria-label="Reference">
      <header>
        <Choice label="Page" choices={PAGES.map((name) => [name, capitalised(name)])} value={page} onChange={setPage} />
        <button aria-label="Close the reference" onClick={onClose}>
          <Icon name="close" />
        </button>
      </header>
      {/* The HTML is the project's own manual, and holds nothing of the user's. */}
      <article
        key={page}
        ref={article}
        tabIndex={0}
        onClick={follow}
        dangerouslySetInnerHTML={{ __html: manualPages[page] ?? "" }}
      />
    </aside>
  );
}
