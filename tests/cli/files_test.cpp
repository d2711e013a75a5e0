// Files as people save them, and their text on the way out.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>

#include "shell.hpp"

namespace {

using oddsmith::test::shell;
using testing::AllOf;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;

struct Reader {
  std::string text;  ///< For printf.
  std::string command;
};

const Reader readers[] = {
    {R"(X: 2\noutput Xd4 named "Zoë 骰子"\n)", "o run - --format csv"},
    {R"(bet "Zoë 骰子" {\n  roll R: d6\n  "six" pays 4 to 1 if R = 6\n}\n)", "o edge - --format csv"},
    {R"(name,tickets\nZoë 骰子,3\nAda,1\nBo,2\n)", "o draw 3 -n 9 --seed 1 --weights -"},
};

TEST(Files, GiveTheSameResultHoweverTheyWereSaved) {
  for (const auto& [text, command] : readers) {
    const std::string source = "printf '" + text + "' | ";
    const auto saved_by = [&, reading = " | " + command](std::string_view filter) {
      return shell(std::string(source).append(filter).append(reading));
    };
    const std::string clean = saved_by("cat");
    EXPECT_THAT(clean, AllOf(HasSubstr("Zoë 骰子"), EndsWith("[0]")));
    for (const char* saving : {R"({ printf '\357\273\277'; cat; })", R"(sed 's/$/\r/')", R"(tr '\n' '\r')", "sed G",
                               R"(sed 's/$/ \t/')", "head -c -1"}) {
      EXPECT_EQ(saved_by(saving), clean) << saving;
    }
    for (const char* encoding : {"UTF-16", "UTF-16BE", "WINDOWS-1252"}) {
      EXPECT_THAT(saved_by(std::string("iconv -c -f UTF-8 -t ") + encoding),
                  AllOf(HasSubstr("this is not UTF-8"), EndsWith("[1]")));
    }
  }
  EXPECT_EQ(shell(R"sh(o draw 1 1..3 --exclude "$(printf '\357\273\2771\r\n\r\n2\r\n')")sh"), "3\n[0]");
}

TEST(Files, AListTellsOfMarksThatCannotBeSeen) {
  for (const std::string shuffle : {" | o shuffle >/dev/null", " | o shuffle -n 1 >/dev/null"}) {
    EXPECT_THAT(shell(R"(printf '\357\273\277a\nb\n')" + shuffle),
                AllOf(HasSubstr("byte-order mark"), EndsWith("[0]")));
    EXPECT_THAT(shell(R"(printf 'a\rb\r')" + shuffle), AllOf(HasSubstr("carriage returns"), EndsWith("[0]")));
    EXPECT_EQ(shell(R"(printf 'a\r\nb\r\n')" + shuffle), "[0]");
  }
}

TEST(UsersText, BringsNoEscapeCodeToAnyStream) {
  for (const std::string command :
       {R"(o run -e "output (a: \"$E\", b: d2) output d{\"$E\"} named \"$E\"")",
        R"(o run -e "output d{\"$E\"}" --simulate 9)", R"(echo "output 1 $E" >"$T/$E"; o run "$T/$E")", R"(o run "$E")",
        R"(o "d6[$E]" d4)", R"(o roll "d6[$E]+1")",
        R"(echo "bet \"$E\" { \"$E\" pays 1 to 1 \"$E\" loses }" >"$T/$E"; o edge "$T/$E")",
        R"(o edge craps --bet "$E")", R"(echo "$E,1" | o draw 1 --weights -)", R"(echo "a,$E" | o draw 1 --weights -)",
        R"(o d6 "--$E")"}) {
    for (const char* format : {"text", "json", "csv"}) {
      EXPECT_THAT(shell(R"(E=$(printf '\033(0\302\233zz'); )" + command + " --format " + format),
                  AllOf(HasSubstr("zz"), Not(HasSubstr("\x1b")), Not(HasSubstr("\u009b"))))
          << command;
    }
  }
}

TEST(UsersText, IsNoFormulaInAnySheet) {
  const std::string game = R"(o edge -e 'bet "=b" { "@l" pays 1 to 1 }' --rounds 2 --simulate 9 --sheet )";
  for (const std::string& command :
       {game + "bets", game + "lines", game + "results", game + "bands", game + "runs",
        std::string(R"(o run -e 'output (a: d{"@l"}, b: 1) named "=b"' --format csv)"),
        std::string(R"(o run -e 'output d{"@l"} named "=b"' --simulate 9 --format csv)")}) {
    EXPECT_THAT(shell(command), AllOf(HasSubstr("\n'=b,"), Not(HasSubstr("\n=")), Not(HasSubstr(",@")))) << command;
  }
}

TEST(UsersText, ShuffledLinesAreMadeSafeOnlyForATerminal) {
  const std::string list = R"(printf 'a\tb\033[2J\n' >$T/list; )";
  EXPECT_EQ(shell(list + "o shuffle $T/list"), "a\tb\x1b[2J\n[0]");
  if (shell("script --version >/dev/null") != "[0]") GTEST_SKIP() << "util-linux's script is not installed";
  EXPECT_EQ(shell(list + R"(script -qec "'$ODDSMITH' shuffle $T/list" /dev/null)"), "a\tb\uFFFD[2J\r\n[0]");
}

}  // namespace
