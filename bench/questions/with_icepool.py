"""The designers' questions in examples/, as an Icepool user would write them.

`python with_icepool.py NAME` prints the seconds for one, with cold caches, and the mean of its first output.
"""

import functools
import sys
import time
from collections.abc import Callable
from typing import Any

import icepool
from icepool import Deck, Die, Pool, Vector, d

Dice = list[Die[Any]]
QUESTIONS: dict[str, Callable[[], Dice]] = {}


def question(solve: Callable[[], Dice]) -> Callable[[], Dice]:
    QUESTIONS[solve.__name__.replace("_", "-")] = solve
    return solve


@question
def ability_score() -> Dice:
    score = d(6).highest(4, 3)
    return [score, score >= 15]


@question
def attack_with_advantage() -> Dice:
    weapon = d(6).reroll([1, 2], depth=1)

    def attack(hit: int) -> Any:
        if hit in (1, 20):
            return 0 if hit == 1 else 4 @ weapon + 4
        return (hit + d(4) + 7 >= 18).if_else(2 @ weapon + 4, 0)

    return [d(20).highest(2).map(attack)]


@question
def wild_die() -> Dice:
    return [icepool.highest(d(8).explode(depth=9), d(6).explode(depth=9))]


@question
def hits_and_glitches() -> Dice:
    both = 12 @ d(6).map(lambda face: Vector([int(face >= 5), int(face == 1)]))
    return [both.marginals[0], both.marginals[1] > 6, both.map(lambda hits, ones: (ones > 6) + (ones > 6 > 6 * hits))]


@question
def roll_and_keep() -> Dice:
    return [d(10).explode(depth=9).highest(10, 5)]


@question
def explosions_as_dice() -> Dice:
    sixes = 6 @ d(6).map(lambda face: int(face == 6)).explode(depth=9)
    return [sixes.map(lambda count: 18 if count >= 3 else 6 * count + d(5).highest(6, 3 - count))]


def fight(armies: int) -> Dice:
    @functools.cache
    def wins(attackers: int, defenders: int) -> Die[int]:
        rolls = d(6).pool(attackers).expand(), d(6).pool(defenders).expand()
        return icepool.map(lambda ours, theirs: sum(a > b for a, b in zip(ours[::-1], theirs[::-1])), *rolls)

    @functools.cache
    def left(a: int, b: int) -> Die[int]:
        if a == 0 or b == 0:
            return Die([a])
        return wins(min(a, 3), min(b, 2)).map(lambda won: left(a - min(a, b, 2) + won, b - won)).simplify()

    return [left(armies, armies), left(armies, armies) > 0]


@question
def risk() -> Dice:
    return fight(10)


QUESTIONS["risk ARMIES 60"] = lambda: fight(60)


@question
def effect_die() -> Dice:
    def die(sides: int) -> Die[Any]:
        return d(sides).map(lambda face: (face * (face > 1), -sides))

    def read(*roll: tuple[int, int]) -> tuple[int, int]:
        return roll[-1][0] + roll[-2][0], max([4] + [-smallness for value, smallness in roll[:-2] if value])

    both = Pool([die(sides) for sides in (12, 10, 8, 8, 6)]).expand().map(read, star=True)
    return [both.marginals[0], both.map(lambda total, effect: total >= 15 and effect >= 10)]


@question
def thirty_mixed_dice() -> Dice:
    return [Pool({d(sides): 5 for sides in (4, 6, 8, 10, 12, 20)}).highest(10).sum()]


@question
def narrative_dice() -> Dice:
    def die(faces: str) -> Die[Any]:
        def symbols(face: str) -> Vector[int]:
            s, a, t, f, h, x = map(face.count, "SATFHD")
            return Vector([s + t - f - x, a - h, t, x])

        return Die([symbols(face) for face in faces.split()])

    net = (
        2 @ die("- - S SA AA A")
        + 2 @ die("- S S SS A A SA AA")
        + 3 @ die("- S S SS SS A SA SA SA AA AA T")
        + 2 @ die("- - F F H H")
        + 2 @ die("- F FF H H H HH FH")
        + 2 @ die("- F F FF FF H H FH FH HH HH D")
    )
    return [
        net.marginals[0] >= 1,
        net.map(lambda s, a, t, x: s >= 1 and a >= 1),
        net.map(lambda s, a, t, x: s >= 1 and t >= 1 and x == 0),
        net.marginals[:2],
    ]


@question
def large_straight() -> Dice:
    @functools.cache
    def hold(held: tuple[int, ...], again: int) -> Die[bool]:
        rolls = d(6).pool(5 - len(held)).expand()
        return rolls.map(lambda new: face(tuple(sorted(held + new)), again), star=False)

    @functools.cache
    def face(dice: tuple[int, ...], again: int) -> Die[bool]:
        if again == 0:
            return Die([dice in ((1, 2, 3, 4, 5), (2, 3, 4, 5, 6))])
        return hold_some(dice, again - 1)

    @functools.cache
    def hold_some(dice: tuple[int, ...], again: int) -> Die[bool]:
        fewer = {dice[:place] + dice[place + 1 :] for place in range(len(dice))}
        return max([hold(dice, again), *(hold_some(rest, again) for rest in fewer)], key=lambda option: option.mean())

    return [hold((), 2)]


@question
def sets_and_runs() -> Dice:
    @icepool.multiset_function
    def set_and_run(roll: Any) -> Any:
        return roll.largest_count(), roll.largest_straight()

    both = set_and_run(d(20).pool(30))
    return [both.marginals[1], both.map(lambda most, run: most >= 5 and run >= 10)]


@question
def sorted_pairs() -> Dice:
    return [d(10).pool(20).sort_pair(">", d(10).pool(18), extra="drop").size()]


@question
def hit_wound_save() -> Dice:
    hits = d(6).reroll([1], depth=1).map(lambda face: (face >= 3) + (face == 6))
    unsaved = (10 @ d(6)) @ (hits @ ((d(6) >= 4) & (d(6) <= 4)))
    damage = d(3) @ (d(6) < 6)
    taken = [Die([0])]
    for _ in range(unsaved.max_outcome()):
        taken.append(icepool.map(lambda lost, more: min(lost + more, (lost // 3 + 1) * 3, 30), taken[-1], damage))
    return [unsaved, unsaved.map(lambda wounds: taken[wounds]) // 3]


@question
def opening_hand() -> Dice:
    cards = {Vector([1, 0, 0]): 24, Vector([0, 1, 0]): 4, Vector([0, 0, 1]): 4, Vector([0, 0, 0]): 28}
    hand = Deck(cards).deal(10).sum()
    return [hand.marginals[0] >= 3, hand.map(lambda lands, a, b: lands >= 3 and a > 0 and b > 0)]


@question
def seven_card_poker() -> Dice:
    longest_suit = Deck(range(4), times=13).deal(7).largest_count()
    sets = Deck(range(13), times=4).deal(7).all_counts()

    def with_a_pair(suited: int) -> Any:
        if suited in (5, 6):
            others = Deck(range(13), times=3).deal(7 - suited)
            return (others + list(range(suited))).largest_count() >= 2
        return False

    return [
        longest_suit >= 5,
        sets.map(lambda counts: counts[0] == 4, star=False),
        sets.map(lambda counts: counts[0] == 3 and counts[1] >= 2, star=False),
        longest_suit.map(with_a_pair),
    ]


@question
def blackjack_dealer() -> Dice:
    @functools.cache
    def dealer(hand: tuple[int, ...]) -> Die[Any]:
        best = sum(hand) + 10 * (1 in hand and sum(hand) <= 11)
        if best >= 17:
            return Die([(best, len(hand))])
        shoe = Die({card: (96 if card == 10 else 24) - hand.count(card) for card in range(1, 11)})
        return shoe.map(lambda card: dealer(tuple(sorted((*hand, card)))))

    final = dealer((2,))
    return [final.marginals[0] > 21, final.marginals[1]]


@question
def craps() -> Dice:
    def shoot(point: int, total: int) -> int:
        if abs(point) == 1:
            return point
        if point == 0:
            return 1 if total in (7, 11) else -1 if total in (2, 3, 12) else total
        return 1 if total == point else -1 if total == 7 else point

    return [Die([0]).map(shoot, 2 @ d(6), repeat="inf"), Die([Die([0]).mean_time_to_absorb(shoot, 2 @ d(6))])]


@question
def duel() -> Dice:
    """Icepool's chain solver does not finish this, so a round in which both miss is rerolled, by hand."""
    blows = icepool.tupleize((d(20) >= 9).if_else(d(8) + 3, 0), (d(20) >= 12).if_else(2 @ d(6) + 2, 0))
    blows = blows.reroll([(0, 0)], depth="inf")

    @functools.cache
    def left(a: int, b: int) -> Die[int]:
        def exchange(dealt: int, taken: int) -> Any:
            return a if dealt >= b else 0 if taken >= a else left(a - taken, b - dealt)

        return blows.map(exchange, star=True).simplify()

    return [left(50, 50), left(50, 50) > 0]


@question
def snakes_and_ladders() -> Dice:
    starts = (1, 4, 9, 21, 28, 36, 51, 71, 80, 16, 47, 49, 56, 62, 64, 87, 93, 95, 98)
    ends = (38, 14, 31, 42, 84, 44, 67, 91, 100, 6, 26, 11, 53, 19, 60, 24, 73, 75, 78)
    jumps = dict(zip(starts, ends))

    def move(square: int, roll: int) -> int:
        return square if square + roll > 100 else jumps.get(square + roll, square + roll)

    return [Die([Die([0]).mean_time_to_absorb(move, d(6))]), Die([0]).map(move, d(6), repeat=20) == 100]


@question
def hundred_d_hundred() -> Dice:
    return [100 @ d(100)]


@question
def thousand_dice() -> Dice:
    return [1000 @ d(6)]


@question
def best_fifty() -> Dice:
    return [d(100).highest(200, 50)]


if __name__ == "__main__":
    sys.setrecursionlimit(100_000)
    start = time.perf_counter()
    outputs = QUESTIONS[sys.argv[1]]()
    print(time.perf_counter() - start, float(outputs[0].mean()))
