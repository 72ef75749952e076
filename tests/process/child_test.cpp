#include <fcntl.h>

#include <csignal>

#include "srtctl/base/parallel.hpp"
#include "tests/support/harness.hpp"

namespace srtctl::test {

TEST(Child, GetsItsInputEnvironmentAndFolder) {
  const auto output = must(process::run({.argv = {"sh", "-c", "cat; pwd; echo $A >&2; exit 15"},
                                         .environment = TextMap{{"PATH", "/usr/bin:/bin"}, {"A", "a b"}},
                                         .directory = "/usr",
                                         .input = "in "}));
  EXPECT_EQ(output.out, "in /usr\n");
  EXPECT_EQ(output.err, "a b\n");
  EXPECT_EQ(output.exit.describe(), "exited with status 15");
}

TEST(Child, ASignalIsToldFromAStatus) {
  EXPECT_EQ(must(process::run({{"sh", "-c", "kill $$"}})).exit.describe(), "was killed by SIGTERM");
}

TEST(Child, ItsOwnChildrenEndWithIt) {
  const std::string pid(trim(must(process::output_of({{"sh", "-c", "sleep 1000 & echo $!"}}))));
  EXPECT_TRUE(eventually([&] { return read_file("/proc/" + pid + "/cmdline").value_or("").empty(); }));
}

TEST(Child, IsKilledWhenItsTimeIsUp) { EXPECT_TRUE(must(process::run({{"sleep", "1000"}}, Seconds(0.05))).timed_out); }

TEST(Child, AProgramThatCannotBeExecutedIsAnErrorAndHarmsNothing) {
  const Workspace space;
  EXPECT_THAT(process::run({{space.write("data", "no program", 0777)}}).error().message, EndsWith("Exec format error"));
  EXPECT_EQ(must(process::output_of({{"echo", "still here"}})), "still here\n");
}

TEST(Child, AMissingProgramIsNamed) {
  EXPECT_EQ(process::run({{"no-such-program"}}).error().message, "cannot run no-such-program: it is not in PATH");
}

TEST(Child, InheritsNoOtherDescriptor) {
  const Descriptor inheritable(::open("/dev/null", O_RDONLY));
  EXPECT_EQ(must(process::output_of({{"sh", "-c", "ls /proc/$$/fd; true"}})), "0\n1\n2\n");
}

TEST(Child, ManyThreadsMayStartChildrenAtOnce) {
  Words answers(200);
  const auto ask = [&](std::size_t i) { answers[i] = must(process::output_of({{"echo", "-n", std::to_string(i)}})); };
  parallel_for(answers.size(), ask, 8);
  for (std::size_t i = 0; i < answers.size(); ++i) EXPECT_EQ(answers[i], std::to_string(i));
}

}  // namespace srtctl::test
