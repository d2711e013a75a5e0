import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { DrawView } from "./chance/draw";
import { RollView } from "./chance/roll";
import { Icon } from "./controls";
import { capitalised } from "./format";
import { GamesView } from "./games/view";
import { Gallery } from "./library/gallery";
import { Reference } from "./library/reference";
import { OddsView } from "./odds/view";
import { TABS } from "./session";
import { toFragment } from "./share";
import { dark, notice, session, toggleTheme, update } from "./state";

const VIEWS = { odds: OddsView, games: GamesView, roll: RollView, draw: DrawView };

async function share(): Promise<void> {
  history.replaceState(null, "", toFragment(session.value));
  try {
    await navigator.clipboard.writeText(location.href);
    notice.value = "Link copied. It holds the whole text, and nothing was uploaded.";
  } catch {
    notice.value = "The link is in the address bar. It holds the whole text.";
  }
}

function Notice(): VNode {
  const text = notice.value;
  useEffect(() => {
    const timer = setTimeout(() => (notice.value = ""), 6000);
    return () => clearTimeout(timer);
  }, [text]);
  return (
    <div class="notice" role="status">
      {text}
    </div>
  );
}

export function App(): VNode {
  const { tab } = session.value;
  const [gallery, setGallery] = useState(false);
  const [reference, setReference] = useState(false);
  const View = VIEWS[tab];
  return (
    <>
      <header class="top">
        <h1>
          <img src="icon.svg" alt="" width={26} height={26} />
          Oddsmith
        </h1>
        <nav aria-label="Views">
          {TABS.map((each) => (
            <button key={each} aria-current={each === tab && "page"} onClick={() => update({ tab: each })}>
              {capitalised(each)}
            </button>
          ))}
        </nav>
        <div class="actions">
          <button onClick={() => setGallery(true)}>
            <Icon name="examples" /> <span>Examples</span>
          </button>
          <button aria-pressed={reference} onClick={() => setReference(!reference)}>
            <Icon name="reference" /> <span>Reference</span>
          </button>
          <button onClick={() => void share()}>
            <Icon name="share" /> <span>Share</span>
          </button>
          <button aria-label={dark.value ? "Light theme" : "Dark theme"} onClick={toggleTheme}>
            <Icon name={dark.value ? "sun" : "moon"} />
          </button>
        </div>
      </header>
      <div class="body">
        {reference && <Reference onClose={() => setReference(false)} />}
        <View />
      </div>
      {gallery && <Gallery onClose={() => setGallery(false)} />}
      <Notice />
    </>
  );
}
