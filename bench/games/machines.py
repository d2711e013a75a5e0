"""Writes games for the machines of ../shared/slots.jsonl, which is not part of the project, and checks their sheets."""

import json
from fractions import Fraction
from typing import Any

import harness

Machine = dict[str, Any]

PATH = harness.ROOT.parent / "shared/slots.jsonl"

PLAIN = """
bet "spin" {{
  stake {stake}
  spin REELS showing {rows}
  wins [prizes by (on: LINES, pays: PAYS, wild: {wild})]
  wins [prizes by SCATTERS]
}}"""

FREE_SPINS = """
RULES: (on: LINES, pays: PAYS, wild: {wild}, multiplier: {multiplier})
function: spin STRIPS times M {{
  spin STRIPS showing {rows}
  wins M * [prizes by RULES]
  wins M * [prizes by SCATTERS]
  "free spins" awards {spins} of [spin FREE times {times}] if [showing "SCAT"] >= 3
}}
bet "spin" {{ stake {stake}  play [spin REELS times 1] }}"""

EXPANDING_WILD = """
function: expand CELLS {{
  if CELLS = "WILD" {{ result: {{"WILD": #CELLS}} }}
  result: CELLS
}}
bet "spin" {{
  stake {stake}
  spin REELS showing {rows}
  FIRST: [showing "SCAT"]
  "[FIRST] SCAT" wins [pay for "SCAT" run FIRST in SCATTER_PAYS]
  "3 SCAT2" wins [pay for "SCAT2" run [showing "SCAT2"] in SCATTER_PAYS] if FIRST < 3
  change CELLS on reel N to [expand CELLS]
  wins [prizes by (on: LINES, pays: PAYS, wild: "WILD")]
}}"""

EXPANDING_SYMBOL = """
RULES: (on: LINES, pays: PAYS, wild: "BOOK")
function: hide SYMBOL in CELLS if TEST {{
  REST: {{}}
  loop CELL over CELLS {{ if TEST & CELL = SYMBOL {{ REST: {{REST, "none"}} }} else {{ REST: {{REST, CELL}} }} }}
  result: REST
}}
function: free spin with SPECIAL {{
  spin FREE showing {rows}
  wins [prizes by SCATTERS]
  "expanded [SPECIAL]" wins #LINES * [pay for SPECIAL run [showing SPECIAL] in PAYS]
  awards 10 of [free spin with SPECIAL] if [showing "BOOK"] >= 3
  change CELLS on reel N to [hide SPECIAL in CELLS if N = 1]
  wins [prizes by RULES]
}}
function: free spins {{
  roll SPECIAL: d{{{symbols}}}
  awards 10 of [free spin with SPECIAL]
}}
bet "spin" {{
  stake {stake}
  spin REELS showing {rows}
  wins [prizes by RULES]
  wins [prizes by SCATTERS]
  "free spins" awards [free spins] if [showing "BOOK"] >= 3
}}"""

CASCADE = """
RULES: (on: LINES, pays: PAYS, wild: "WILD", steps: {{1..5}}, scatter: "SCAT", needs: 3)
function: spin times M {{
  spin REELS showing {rows}
  wins M * [cascade prizes by RULES]
  loop TRIGGER over {{1..[cascade triggers by RULES]}} {{ "free spins" awards 10 of [spin times 3] }}
}}
bet "spin" {{ stake {stake}  play [spin times 1] }}"""

UNPLAYED_FEATURE = """
function: nothing {{ wins 0 }}
bet "spin" {{
  stake {stake}
  spin REELS showing {rows}
  wins [prizes by (on: LINES, pays: PAYS, wild: "WILD")]
  "feature" awards [nothing] if [showing "SCAT"] >= 3
}}"""

RULES: dict[str, tuple[str, dict[str, int]]] = {
    "lines-wild-free-spins": (FREE_SPINS, {"multiplier": 2, "spins": 15, "times": 3}),
    "ways-243-free-spins": (FREE_SPINS, {"multiplier": 1, "spins": 12, "times": 3}),
    "four-rows-40-lines-free-spins": (FREE_SPINS, {"multiplier": 1, "spins": 5, "times": 1}),
    "lines-expanding-wild": (EXPANDING_WILD, {}),
    "free-spins-expanding-symbol": (EXPANDING_SYMBOL, {}),
    "cascade-rising-multiplier": (CASCADE, {}),
    "lines-219-stops": (UNPLAYED_FEATURE, {}),
}


def load() -> list[Machine]:
    return [json.loads(line) for line in PATH.read_text().splitlines()] if PATH.exists() else []


def game_of(machine: Machine) -> str:
    def strips(reels: list[list[str]]) -> str:
        return "(" + ",\n".join("{" + json.dumps(strip)[1:-1] + "}" for strip in reels) + ")"

    def pays(table: dict[str, dict[str, int]]) -> str:
        runs = range(1, len(machine["reels"]) + 1)
        rows = (json.dumps([symbol, *(row.get(str(n), 0) for n in runs)])[1:-1] for symbol, row in table.items())
        return "{" + ", ".join(f"({row})" for row in rows) + "}"

    lines = ", ".join("".join(str(row + 1) for row in line) for line in machine["lines"] or [])
    values = {
        "REELS": strips(machine["reels"]),
        "FREE": strips(machine["free_reels"]) if "free_reels" in machine else "REELS",
        "LINES": "{" + lines + "}" if lines else '"ways"',
        "PAYS": pays(machine["pays"]),
        "SCATTER_PAYS": pays(machine.get("scatter_pays", {})),
        "SCATTERS": '(on: "anywhere", pays: SCATTER_PAYS)',
    }
    rules, numbers = RULES.get(machine["id"], (PLAIN, {}))
    return "\n".join(f"{name}: {value}" for name, value in values.items()) + rules.format(
        stake=machine["stake"],
        rows=machine["rows"],
        wild='"WILD"' if any("WILD" in strip for strip in machine["reels"]) else "{}",
        symbols=json.dumps(list(machine["pays"]))[1:-1],
        **numbers,
    )


def check(machine: Machine, bet: dict[str, Any]) -> None:
    """Every exact figure must be the expected one."""
    sheet = bet["machine"]
    base, *features = sheet["parts"]
    feature = features[0] if features else {}
    found = {
        "rtp": bet["return_to_player"],
        "round_variance": bet["variance"],
        "base_rtp": base["share"],
        "hit_frequency": sheet["hit_frequency"],
        "base_variance": sheet["base_variance"],
        "max_base_win": sheet["top_win"],
        "max_base_win_chance": sheet["top_win_chance"],
        "distinct_base_wins": len(sheet["base_wins"]),
        "feature_chance": feature.get("chance"),
        "mean_free_spins_per_award": feature.get("plays_per_award"),
        "mean_credits_per_award": feature.get("win_per_award"),
    }
    for name, expected in machine["expect"].items():
        wanted = expected["exact"] if isinstance(expected, dict) else expected
        assert name in ("units", "round_sd") or found[name] == wanted, f"{machine['id']}: {name} is {found[name]}"
    rows = [row for part in sheet["parts"] for row in part["rows"]]
    assert sum(Fraction(row["share"]) for row in rows) == Fraction(found["rtp"]), "the rows do not add up"
