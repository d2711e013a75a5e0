// Pricing games that are written from a grammar: bets with decisions, cards, and slot machines.

#include "checks.hpp"
#include "grammar.hpp"

namespace {

const oddsmith::fuzz::Grammar games{
    {'p',
     {"A: $c B: $c SHOE: $q function: f A:n { $b } function: g B:n { $b } "
      "function: dealer T:n from D:s { if T > 4 { result: T } draw C from D result: [dealer T + C from D] } "
      "bet \"bet\" { $t $b }",
      "A: 0 B: 0 DECK: $D bet \"cards\" { $h }",
      "A: 1 B: 0 SHOE: $q REELS: ($R, $R, $R) RULES: $U function: free A:n { $m } function: pick { roll B: $d wins B } "
      "bet \"machine\" { $t $m }"}},
    {'t', {"", "stake 2", "stake $c"}},
    {'n', {"$c", "A", "B", "($n $o $n)", "(!$n)", "[highest of $n and $n]", "#SHOE"}},
    {'d', {"d2", "d6", "2d3", "d{0, 1:3}", "(d3 - $n)", "[explode d3]", "[highest 1 of 2d4]"}},
    {'o', {"=", "<", "+", "-", ">=", "!=", "*", "/", "%", "&", "|"}},
    {'c', {"1", "2", "3", "0", "5"}},

    // Bets.
    {'q', {"{1..3:5}", "{1, 2, 2}", "{1..13}", "{1:20, 2, 4:3}"}},
    {'b', {"$l", "$s $b", "$l if $n $b", "play $x", "play $x if $n $b", "if $n { $b } $b", "averages $v if $n $b"}},
    {'s',
     {"roll A: $d", "roll B: $d", "draw A from SHOE", "roll B: [dealer $c from SHOE]", "raise $c", "B: $n",
      "require $n", "draw H: 2 from SHOE B: [sum of H]", "roll A: $d until $n", "while B < 3 { roll A: $d B: B + 1 }",
      "loop I over {1..$c} { $s }", "B: [move of [f $n]] = \"x\""}},
    {'l',
     {"pays 1 to 1", "loses", "pushes", "\"[A]\" pays $n to 2", "pays $n for $c", "loses half", "pays 0.95 to 1",
      "pays 1 to 1 on 1 and $l"}},
    {'x',
     {"[g $n]", "[f A - 1]", "[f $d]", "[best of $x and $x]", "[best of $x named \"x\" if $n and $x named \"[B]\"]",
      "[worst of $x and $x]"}},
    {'v', {"$n", "[g $n]", "$v - $v", "0.5 * $v"}},

    // Cards.
    {'D',
     {"[deck of {12..14}]", "[deck of {2, 3, 14}]", "{[deck of {13, 14}], Jk}", "[[deck of {2..4}] with {2} wild]",
      "{As, Ks, Qs, Js, Ts, Ah}", "{[deck of {14}]:2}"}},
    {'h',
     {"draw H: $z from DECK $y", "draw H: $z from DECK holding best $y", "draw H: $z from DECK holding by $r $y",
      "draw H: 2 from DECK roll P: [poker H and [draw $c from DECK]] pays P.rank to 1 if P.kind > \"pair\"",
      "draw H: 2 from DECK roll S: [share on [draw 3 from DECK] of H against {9c, 9d}] pays 2 * S for 1"}},
    {'z', {"3", "4", "5", "1"}},
    {'y', {"pays $n to 1 if $a", "pays 2 for 1 if $a $y", "pushes if $a $y"}},
    {'a',
     {"[suited H]", "[poker H].kind >= \"pair\"", "[wilds in H] = 1", "[poker H].rank = 14", "[H contains As]",
      "[poker H] > [poker {Kd, Kc, 5h}]", "[poker H].kicker < 14"}},
    {'r', {"#H", "-#H", "[suited H] * #H", "(H.rank = 14)"}},

    // Machines.
    {'R',
     {R"({"A", "B", "W", "S"})", R"({"A", "A", "B", "S", "B"})", R"({"W", "B":2, "A"})",
      R"({"S", "A", "V", "B", "W", "A"})", R"({"A"})"}},
    {'U', {"(on: $L, pays: $P$F$G)"}},
    {'L', {"{111, 222}", "\"ways\"", "{121, 212, 111}", "\"anywhere\""}},
    {'P', {R"({("A", 0, $c, 5), ("B", 0, 0, 2)})", R"({("W", $c, 4, 20), ("A", 1, 2, $c), ("B", 0, 3, 1)})"}},
    {'F',
     {"", R"(, wild: "W")", R"(, wild: {"W", "V"}, multiplier: {2, 3}, combine: "product")",
      R"(, wild: "W", multiplier: 2, except: "B")"}},
    {'G', {"", R"(, from: "both")", R"(, from: "right")", ", steps: {1, 2}", R"(, scatter: "S", needs: 2)"}},
    {'m',
     {"spin REELS showing 2 $w", "spin REELS showing {2, 3, 2} $w $w", "roll B: $d spin REELS showing 2 $w $w $w"}},
    {'w',
     {"wins A * [prizes by RULES]", "\"s\" wins $W if $W > $c", "\"free\" awards $c of [free $c] if $W = 3",
      "awards [pick] if $W $o $c", "wins [cascade prizes by RULES]", "if $W { $w } else { $w }",
      R"(change C on reel N to {1@C, "W":#C - 1} $w)", "awards [free A - 1] if A > 1",
      R"(wins sum of (C = "A") * $c for C on lines {111, 212})", "roll B: $d wins B * $W"}},
    {'W',
     {R"([showing "S"])", R"([reels showing "W"])", "[prizes by $U]", R"(([reel 2] = "A"))", "[cascade steps by RULES]",
      "[cascade triggers by RULES]", R"([showing {"A", "W"} on {1, 3}])", "$c"}},
};

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  oddsmith::fuzz::check_game(oddsmith::fuzz::text_for(games, {data, size}));
  return 0;
}
