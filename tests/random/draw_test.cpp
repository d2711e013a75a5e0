#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <string>
#include <vector>

#include "fairness.hpp"
#include "oddsmith/error.hpp"
#include "oddsmith/random.hpp"

namespace oddsmith {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Picks = std::vector<std::uint64_t>;

template <class Source>
Picks draw(const Source& source, const DrawOptions& options) {
  Rng rng(1);
  Picks picks;
  source.draw(options, rng, [&](auto piece) { picks.insert(picks.end(), piece.begin(), piece.end()); });
  return picks;
}

/// "LINE: message", or only the message if it has no place.
template <class Work>
std::string error_of(Work work) {
  try {
    work();
  } catch (const Error& error) {
    return (error.location ? std::to_string(error.location->line) + ": " : "") + error.what();
  }
  return "no error";
}

TEST(NumberRange, ReadsWhatPeopleType) {
  const auto reads = [](std::string_view text, __int128_t low, __int128_t high) {
    const NumberRange range = NumberRange::parse(text);
    return range.low == low && range.high == high;
  };
  EXPECT_TRUE(reads("1..49", 1, 49));
  EXPECT_TRUE(reads("001-049", 1, 49));
  EXPECT_TRUE(reads("-9..-5", -9, -5));
  EXPECT_TRUE(reads("-5..+5", -5, 5));
  EXPECT_TRUE(reads("1_000..1,000,000", 1000, 1'000'000));
  EXPECT_TRUE(reads("1..1.234567890123456789e18", 1, 1'234'567'890'123'456'789));
  EXPECT_TRUE(reads("-9223372036854775808..18446744073709551615", INT64_MIN, UINT64_MAX));
  for (const char* text : {"", "5", "1..", "..5", "1...5", "1..2..3", "a..b", "1..2.5", "1..1.000", "1..1,5", "1..1e20",
                           "-9223372036854775809..0", "0..18446744073709551616", "1..1e99999"}) {
    EXPECT_THROW(NumberRange::parse(text), Error) << text;
  }
}

TEST(Urn, LeavesOutTheExclusions) {
  const Urn urn({-3, 10}, NumberRange::parse_list("-99..-3, 0 2..5,4..6,3,10..12,50"));
  EXPECT_THAT(draw(urn, {.count = 6, .sorted = true}), ElementsAre(1, 2, 4, 10, 11, 12));
  EXPECT_THAT(error_of([&] { draw(urn, {.count = 7}); }), HasSubstr("only 6 after the exclusions"));
}

TEST(Urn, IsFairAroundExclusions) {
  const Picks picks = draw(Urn({0, 6}, {{2, 3}}), {.count = 3, .times = 50'000});
  Orders orders(3, 7);
  for (std::size_t at = 0; at < picks.size(); at += 3) orders.add(&picks[at]);
  EXPECT_TRUE(orders.fair({1, 1, 0, 0, 1, 1, 1}));
}

TEST(Urn, TakesRangesUpToTheWidest) {
  Rng rng(1);
  EXPECT_THAT(draw(Urn({INT64_MIN, INT64_MAX}), {.count = 1, .times = 2}), ElementsAre(rng(), testing::_));
  EXPECT_THAT(draw(Urn({0, UINT64_MAX}, {{1, UINT64_MAX - 1}}), {.count = 2, .sorted = true}),
              ElementsAre(0, UINT64_MAX));
  EXPECT_THAT(error_of([] { Urn({-1, UINT64_MAX}); }), HasSubstr("more than 2^64"));
  EXPECT_THAT(error_of([] { Urn({5, 1}); }), HasSubstr("backward"));
  EXPECT_THAT(error_of([] { Urn({1, 5}, {{4, 2}}); }), HasSubstr("backward"));
  EXPECT_THAT(error_of([] { draw(Urn({0, INT64_MAX}), {.count = 1ULL << 62}); }), HasSubstr("memory limit"));
}

TEST(Urn, KeepsItsFirstDrawsWhenAskedForMoreOrSorted) {
  for (const NumberRange range : {NumberRange{1, 49}, {1, 100'000}}) {
    const Picks many = draw(Urn(range), {.count = 6, .times = 25'000});
    for (const std::uint64_t times : {1, 11'000}) {
      const Picks fewer = draw(Urn(range), {.count = 6, .times = times});
      EXPECT_TRUE(std::equal(fewer.begin(), fewer.end(), many.begin()));
    }
    const Picks sorted = draw(Urn(range), {.count = 6, .sorted = true});
    EXPECT_TRUE(std::ranges::is_sorted(sorted) && std::is_permutation(sorted.begin(), sorted.end(), many.begin()));
  }
}

TEST(Raffle, ReadsFilesAsPeopleSaveThem) {
  for (const char* text : {
           "Ada,3\nZoë B,1200\n",
           "\uFEFFname,tickets\r\nAda,3\r\nZoë B,1200",
           "Name;Tickets\rAda;3,00\rZoë B;1 200\r",
           "Ada\t3\nZoë B\t1200.0\n\n\n",
           "Ada 3\nZoë B   1200\n",
           "| Tickets | Name |\n| 3 | Ada |\n| 1200 | Zoë B |\n",
           "sep=,\nSpring raffle,,\n,,\nid,Name,Tickets (paid),\n1, Ada ,3,\n,,\n2,\"Zoë B\",\"1,200\"\n",
           "who,weight\nAda,1\nZoë B,1.2e3\nwho,weight\nAda,2\nTotal,1203\n",
           "Ada,3\nZoë B,1200\nSum,1203\n",
           "# entered by Friday\nAda,3\nZoë B,1200\n",
       }) {
    const Raffle raffle = Raffle::parse(text);
    EXPECT_THAT(raffle.names, ElementsAre("Ada", "Zoë B")) << text;
    EXPECT_THAT(raffle.tickets, ElementsAre(3, 1200)) << text;
  }
}

TEST(Raffle, KeepsQuotedNamesAndFractionsExactly) {
  const Raffle raffle = Raffle::parse("\"Li, \"\"Al\"\"\",0.125\n\"two\nlines\",2\nCount,1.500\n");
  EXPECT_THAT(raffle.names, ElementsAre("Li, \"Al\"", "two\nlines", "Count"));
  EXPECT_THAT(raffle.tickets, ElementsAre(125, 2000, 1500));
}

TEST(Raffle, NamesTheLineAndCauseOfAFault) {
  for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
           {"Ada,x\nBo,1\n", "1: 'x' is not a number"},
           {"Ada,1\nBo,-1\n", "2: tickets cannot be negative"},
           {"Ada,1\nBo,nan\n", "2: 'nan' is not a number"},
           {"Ada,1\nBo\n", "2: this row has no number"},
           {"Ada,1\n,2\n", "2: this row has no name"},
           {"name,tickets\nAda,1,000\n", "2: this row has 3 cells"},
           {"Ada;1.200\n", "1: '1.200' could be 1200 or a fraction"},
           {"Ada,1\n\"Bo,2\nCy,3\n", "2: this quote is never closed"},
           {"Ada,1\n\"Bo,2\n\"Cy,3\n", "2: this quote is never closed"},
           {"Ada,1\nTotal,7\n", "2: this row reads as a total"},
           {"Ada,1\nname,tickets\nBo,2\n", "1: this row is above the header"},
           {"first,last,tickets\nA,B,1\n", "1: cannot tell which column holds the names"},
           {"name,ticket number\nAda,1041\n", "1: 'ticket number' is not a number"},
           {"Ada,1e19\nBo,1e19\n", "2: the tickets add up to 2^64"},
           {"Ada,1\nZo\xEB,2\n", "2: this is not UTF-8"},
           {"name,tickets\n", "lists nobody"},
       }) {
    EXPECT_THAT(error_of([&text = text] { Raffle::parse(text); }), HasSubstr(message));
  }
}

TEST(Raffle, DrawsOnlyThoseWhoCanWin) {
  Raffle raffle = Raffle::parse("Di,1\nBo,0\nCy,5\nAda,2\n");
  EXPECT_THAT(draw(raffle, {.count = 3, .sorted = true}), ElementsAre(3, 2, 0));
  raffle.exclude("Cy");
  EXPECT_THAT(draw(raffle, {.count = 2, .sorted = true}), ElementsAre(3, 0));
  EXPECT_THAT(error_of([&] { draw(raffle, {.count = 3}); }), HasSubstr("only 2 can win"));
  EXPECT_THAT(error_of([&] { raffle.exclude("cy"); }), HasSubstr("nobody has exactly that name"));
}

}  // namespace
}  // namespace oddsmith
