#pragma once

#include <string>
#include <vector>

namespace oddsmith {

/// Between them, these roll every kind of node in every way that the sampler has.
inline std::vector<std::string> sample_texts() {
  const std::string endless = R"(set "maximum function depth" to "unlimited" )";
  return {
      "d2",
      "3d6",
      "d7+d256-d257",
      "d70000",
      "d100000>d70000",
      "100d6",
      "3d1000",
      "d{1,1,2,500}",
      "4d6kh3",
      "4d6kl3",
      "5d20kh1",
      "7d8dh2dl1",
      "3d400kh2",
      "3d100000kl1",
      "{2d6+d8+d300}kh2",
      "300d6kh150",
      "d6!",
      "10d10!!kh5",
      "5d10!kh3",
      "d300!>=100",
      "4dF!!",
      "d6r<=2",
      "4d6ro1",
      "3d6cs=6",
      "5d1000cs>=700f<=100",
      "d6*d6",
      "d20*d20",
      "d6^d3",
      "d6/d4",
      "d20%d6",
      "d400>d300",
      "d6>=d8",
      "max(d6,2d4)-min(d300,d6-3)",
      "abs(d6-d10)",
      "(d4)d(d6)",
      "floor(d6!/2)",
      "d30/d30",
      "1/d6!",
      "output (d5 - 3)d(d6 - 2) output (d3 * 100)d6",
      "X: d6 output X - X output [explode 2d4] output {1, 1, 3}@5d6 output 3 output d{}",
      // A dropped branch renormalises its own call, and no other.
      R"(function: odd N:n { if N - N / 2 * 2 = 1 { result: N } }
         function: outer N:n { if N > 1 { result: [odd N d 4] } result: 0 }
         output [outer d3] output [outer d3] + [odd d6])",
      R"(function: rare N:n { if N > 995 { result: N } } output [rare d1000] output 2 d [rare d1000])",
      R"(function: never N:n { if N > 6 { result: N } } output [never d6] output [never d6] + d4)",
      R"(function: twice N:n { result: N * N - N } output [twice 2d6] output [twice [twice d4]])",
      R"(function: again N:n { if N >= 5 { result: N + [again d6] } result: N } output [again d6] output [again d6] > d8)",
      R"(function: mix A:s and B:n and C:s { result: 1@A * B - 2@C + 3@A } output [mix 3d4 and d3 and 2d6]
         set "position order" to "lowest first" output [mix 3d4 and d3 and 2d6] + d2)",
      R"(function: gap A:s { result: 1@A - #A@A } output [gap 6d10] output [gap 3d40] output [gap 2d300] output [gap 140d2])",
      R"(function: many N:n { result: N d 3 } output [many d40] + d2 output [many d40])",
      R"(function: carry N:n { T: T + N result: T } T: 0 output [carry d4] + d2)",
      R"(roll dice R: 3d6 require R = 6 roll S: d4 until S != 2 require S < 1@R - 2 output 2@R + S output 3@R)",
      R"(function: high { roll A: d6 roll B: d6 require A + B > 9 result: A } output [high] - [high])",
      R"(output [draw 5 from {1..13:4}] output [highest 2 of [draw 3 from {1..4}]] output [draw 3 from {1..300}]
         output [highest 1 of [draw 130 from {1..140}]] output [draw 4 from {1..4}])",
      R"(DECK: {1..5:2} draw A: 2 from DECK draw B from DECK output B - 1@A)",
      R"(function: attack { roll HIT: d20 if HIT < 10 { result: (kind: "miss", damage: 0) }
         result: (kind: "hit", damage: d8) } output [attack])",
      R"(function: with N:n { if N = 1 { result: d6 } roll F: d6 result: [best of F and [with N - 1]] } output [with 3])",
      endless + R"(function: from U:n { if U = 0 | U = 6 { result: U } roll S: d{-1, 1} result: [from U + S] }
         output [from 2] output [steps of [from 2]] output [from 2] + [from 3])",
      endless + R"(function: boxes N:n { if N = 4 { result: 0 } roll C: d4 result: 1 + [boxes N + (C > N)] }
         function: start N:n { result: [boxes N] } output [boxes 0] output [steps of [start d3]])",
      endless + R"(function: play { roll PRIZE: d10 result: [best of PRIZE and [play] - 1] } output [play])",
  };
}

}  // namespace oddsmith
