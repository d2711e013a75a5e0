// Output that cannot be written, from every command in every format.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "shell.hpp"

namespace {

using oddsmith::test::shell;
using testing::AllOf;
using testing::EndsWith;
using testing::HasSubstr;

/// Short output fails when it is flushed at the end, and long output on the way.
std::vector<std::string> commands() {
  std::vector<std::string> all{"o --help",
                               "o --version",
                               "o help --man",
                               "o completions bash",
                               "o edge craps --show",
                               "o shuffle -e a b",
                               "o shuffle -i 1-100000",
                               "o shuffle -r -e a",
                               "seq 100000 | o shuffle",
                               "seq 100000 | o shuffle -n 3"};
  for (const std::string command :
       {"o 3d6", "o d20000 --all", "o 100d6 --exact --all", "o 3d6 --simulate 100", "o run -e 'output d6 output d8'",
        "o edge --list", "o edge craps", "o edge chuck-a-luck --bet big --rounds 9000 --all", "o roll d6",
        "o roll d6 -n 1e15", "o draw 6 1..49", "o draw 6 1..49 -n 1e15", "echo a,1 | o draw 1 --weights - -n 1e15"}) {
    for (const char* format : {"text", "json", "csv"}) all.push_back(command + " --format " + format);
  }
  return all;
}

TEST(Output, AFullDiskIsAnError) {
  for (const std::string& command : commands()) {
    EXPECT_EQ(shell(command + " >/dev/full"), "oddsmith: error: cannot write the output: No space left on device\n[1]")
        << command;
  }
  for (const std::string input : {"-e a", "-i 1-100000", "-r -e a"}) {
    EXPECT_EQ(shell("o shuffle -o /dev/full " + input),
              "oddsmith: error: cannot write '/dev/full': No space left on device\n[1]");
  }
  EXPECT_THAT(shell("ulimit -f 1; o d20000 --all >$T/out"), AllOf(HasSubstr("File too large"), EndsWith("[1]")));
  EXPECT_THAT(shell("o 3d6 >&-"), AllOf(HasSubstr("cannot write"), EndsWith("[1]")));
}

TEST(Output, AClosedPipeEndsQuietlyByItsSignal) {
  // Descriptor 4 is left as a pipe that has no reader.
  const std::string pipe = "mkfifo $T/pipe; exec 3<>$T/pipe 4>$T/pipe 3<&-; ";
  for (const std::string& setup : {pipe, pipe + "trap '' PIPE; "}) {
    for (const std::string& command : commands())
      EXPECT_EQ(shell(setup + command + " >&4; exit $?"), "[141]") << command;
  }
}

TEST(Output, AFullStandardErrorLosesNoResult) {
  EXPECT_EQ(shell("o draw 1 7..7 --show-seed 2>/dev/full"), "7\n[0]");
  EXPECT_EQ(shell("o 2d6+ 2>/dev/full"), "[1]");
}

}  // namespace
