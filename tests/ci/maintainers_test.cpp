// Tests the mistakes that pull requests to a busy repository make, and the waivers that excuse a run.

#include "tests/ci/example_project.hpp"

namespace srtctl::test {

class BusyRepository : public ExampleProject {
 protected:
  Outcome fix() const { return space_.srtctl({"changelog", "fix", "--base", "main"}); }
  void share_a_script() {
    space_.edit("recipes/matrix/multi-node/qwen3-8b/disagg.yaml", "  engine: sglang",
                "  engine: sglang\n  setup_script: patch.sh");
    space_.edit("recipes/matrix/single-node/qwen3-8b/sglang.yaml", "  engine: sglang",
                "  engine: sglang\n  setup_script: patch.sh");
    space_.write("recipes/matrix/multi-node/configs/patch.sh", "echo one\n");
    repository_.branch_off();
    space_.write("recipes/matrix/multi-node/configs/patch.sh", "echo two\n");
  }
  const Path log_ = "changelog/perf-changelog.yaml";
  const std::string old_ = "- config-keys: [qwen3-*]\n  description: [Old]\n  pr-link: XXX\n";
  const std::string new_ = "- config-keys:\n    - qwen3-*\n  description: [New]\n  pr-link: XXX\n";
};

TEST_F(BusyRepository, TheRealCauseIsNamedAndFixMendsIt) {
  const std::string base = old_ + "\n\n" + old_;
  space_.write(log_, base);
  repository_.branch_off();
  const TextMap cases{{old_ + "\n" + new_ + "\n" + old_, "this new entry stands above 1 old one"},
                      {old_ + "\n" + old_ + "\n" + new_, "if only in spacing: blank lines"},
                      {base + "\n\n" + new_ + "\n", "exactly one empty line"},
                      {replace_all(base + "\n" + new_, "\n", "\r\n"), "CRLF line ends"}};
  for (const auto& [text, cause] : cases) {
    space_.write(log_, text);
    EXPECT_THAT(ci().out,
                AllOf(HasSubstr(cause), HasSubstr("changelog fix"), Not(HasSubstr("restore the old entries"))));
    EXPECT_EQ(fix().status, 0);
    EXPECT_EQ(space_.read(log_), base + "\n" + new_);
    EXPECT_EQ(ci().status, 0);
  }
  space_.write(log_, old_ + "\n# Why it runs again.\n" + new_ + "\n" + old_);
  EXPECT_THAT(ci().out, AllOf(HasSubstr("stands above 1 old one"), HasSubstr("with any comment on it")));
  const std::string edited = replace_all(base, "Old", "Older") + "\n" + new_;
  space_.write(log_, edited);
  EXPECT_THAT(fix().err, HasSubstr("entry 1 of the base has been changed"));
  EXPECT_EQ(space_.read(log_), edited);
}

TEST_F(BusyRepository, KeysWithOneCauseShareAFindingAndCanBeWaived) {
  share_a_script();
  EXPECT_THAT(ci().out, AllOf(HasSubstr("and 1 other key would run differently"), HasSubstr("failed: 1 error")));
  EXPECT_THAT(ci({"--waive", "qwen3-*"}).out, AllOf(HasSubstr("it needs keys and a reason"), HasSubstr("failed")));
  EXPECT_EQ(ci({"--json", "--waive", "*dynamo*: unused there"}).json()["errors"], Json(1));

  repository_.git({"commit", "--quiet", "--all", "--message",
                   "Reword\n\n* No-rerun: `qwen3-*`: only a log\n  line changes\nOther: text"});
  const Outcome waived = ci({"--strict", "--format", "markdown"});
  EXPECT_EQ(waived.status, 0) << waived;
  EXPECT_THAT(waived.out, AllOf(HasSubstr("Waived for 2 keys"), HasSubstr("only a log line changes"),
                                Not(HasSubstr("Other: text"))));
}

TEST_F(BusyRepository, FilesThatNoPlanNamesAreListed) {
  share_a_script();
  space_.write("benchmarks/single_node/toy.sh", "echo\n");
  space_.write("README.md", "Prose.\n");
  EXPECT_EQ(ci({"--json"}).json()["untraced"], Json(Words{"benchmarks/single_node/toy.sh"}));
  EXPECT_THAT(ci().out, AllOf(HasSubstr("could not be traced to config keys"), HasSubstr("1 file not traced")));
}

TEST_F(BusyRepository, ARepairThatAlsoAddsAnEntryFailsAsThePlanDoes) {
  space_.write(log_, replace_all(old_, "[Old]", "[Old"));
  repository_.branch_off();
  space_.write(log_, old_);
  EXPECT_EQ(ci({"--strict"}).status, 0);
  space_.write(log_, old_ + "\n" + new_);
  repository_.git({"commit", "--quiet", "--all", "--message", "Repair"});
  EXPECT_EQ(space_.srtctl({"changelog", "plan", "--base-ref", "main", "--head-ref", "HEAD"}).status, 1);
  const Outcome checked = ci();
  EXPECT_EQ(checked.status, 1);
  EXPECT_THAT(checked.out, HasSubstr("repair the file in a pull request of its own"));
}

}  // namespace srtctl::test
