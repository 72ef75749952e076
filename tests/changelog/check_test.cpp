#include "tests/changelog/fixture.hpp"

namespace srtctl::test {

class ChangelogCheck : public ChangelogTest {};

TEST_F(ChangelogCheck, ATbdLinkFailsBeforeAnyGpuHasRun) {
  commit_log(history_ + "\n" + entry_text("New", "TBD"));
  const Outcome refused = against_main("check", {"--pr-number", "7"});
  EXPECT_EQ(refused.status, 1);
  EXPECT_THAT(refused.err,
              AllOf(HasSubstr("perf-changelog.yaml:11:"), HasSubstr("`TBD`"), HasSubstr("pr-link: " + kPulls + "7")));
  EXPECT_EQ(space_.srtctl({"ci", "--base", "main"}).status, 1);
}

TEST_F(ChangelogCheck, EachBrokenRuleIsNamed) {
  const std::string added = entry_text("New");
  for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
           {history_, "adds no entry"},
           {added + "\n" + history_, "this new entry stands above 1 old one"},
           {replace_all(history_, "Old,", "Older,") + "\n" + added, "entry 1 of the base has been changed"},
           {replace_all(history_, "'  \n", "'\n") + "\n" + added, "if only in spacing"},
           {history_ + added, "exactly one empty line"},
           {history_ + "\n" + added + "\n", "must not end with an empty line"},
           {history_ + "\n" + replace_all(added, "\n", "\r\n"), "carriage return"},
           {history_ + "\n" + entry_text("Image: newer"), "quote a text that holds `: `"},
           {history_ + "\n" + replace_all(added, "pr-link: ", "pr-link:\n    "), "must be one line"},
           {history_ + "\n" + entry_text("New", "https://github.com/example/other/pull/7"), "nor a placeholder"},
           {history_ + "\n" + entry_text("New", "XXX", "qwen3-8b-bf16-gb200-sglnag"), "did you mean"}}) {
    commit_log(text);
    const Outcome refused = against_main("check");
    EXPECT_EQ(refused.status, 1) << text;
    EXPECT_THAT(refused.err, HasSubstr(message));
  }
}

TEST_F(ChangelogCheck, ABranchPassesAlthoughMainHasMovedOn) {
  commit_log(history_ + "\n" + entry_text("Ours"));
  commit_on_main(history_ + "\n" + entry_text("Theirs", kPulls + "2"));
  EXPECT_EQ(against_main("check").out, "1 new entry: 3 jobs, 10 GPUs in all, at most 4 in one\n");
}

TEST_F(ChangelogCheck, ACorrectedLinkPassesAlone) {
  const std::string corrected = replace_all(history_, "pull/1", "pull/11");
  commit_log(corrected);
  EXPECT_EQ(against_main("check").out, "1 link corrected\n");
  commit_log(corrected + "\n" + entry_text("New"));
  EXPECT_THAT(against_main("check").err, HasSubstr("cannot both correct an old link and add"));
}

TEST_F(ChangelogCheck, AnAppendOnlyEntryPlansJustTheNewPoints) {
  space_.edit("recipes/matrix/master.yaml", "tp: 2, conc-list: [4]", "tp: 2, conc-list: [4, 8]");
  commit_log(history_ + "\n" + entry_text("More") + "  append-only: true\n");
  const Json rows = against_main("plan").json()["single_node"]["1k1k"];
  ASSERT_EQ(rows.items().size(), 1);
  EXPECT_EQ(rows.items()[0]["conc"], 8);
  space_.edit("recipes/matrix/master.yaml", "sglang:v0.5.12", "sglang:v0.6");
  EXPECT_THAT(against_main("plan").err, HasSubstr("has changed or removed concurrency 4"));
}

TEST_F(ChangelogCheck, AFingerprintFollowsTheRecipeButNotTheConcurrency) {
  commit_log(history_ + "\n" + entry_text("New"));
  const auto fingerprint = [&](std::size_t row) {
    return against_main("plan").json()["single_node"]["1k1k"].items().at(row)["recipe-fingerprint"].text();
  };
  const std::string before = fingerprint(1);
  EXPECT_EQ(fingerprint(2), before);
  EXPECT_NE(fingerprint(0), before);
  space_.edit("recipes/matrix/single-node/qwen3-8b/sglang.yaml", "4096", "8192");
  EXPECT_NE(fingerprint(1), before);
}

class ChangelogWrite : public ChangelogTest {};

TEST_F(ChangelogWrite, AddThenLinkLeavesHistoryAndPermissionsAlone) {
  std::filesystem::permissions(space_.path(kLog), std::filesystem::perms(0660));
  const std::string description = "Say \"hi\": #1\n\u2028 中文";
  ASSERT_EQ(space_.srtctl({"changelog", "add", "--config-keys", "*-dynamo-*", "--description", description}).status, 0);
  ASSERT_EQ(space_.srtctl({"changelog", "link", "--base-ref", "main", "--pr-number", "7"}).status, 0);
  EXPECT_EQ(space_.read(kLog),
            history_ + "\n" + entry_text(R"("Say \"hi\": #1\n\u2028 中文")", kPulls + "7", R"("*-dynamo-*")"));
  EXPECT_EQ(std::filesystem::status(space_.path(kLog)).permissions(), std::filesystem::perms(0660));
  repository_.commit();
  EXPECT_EQ(against_main("plan").json()["changelog_metadata"]["entries"].items()[0]["description"],
            Json(Words{description}));
}

TEST_F(ChangelogWrite, ARefusedEntryWritesNothing) {
  EXPECT_EQ(
      space_
          .srtctl({"changelog", "add", "--config-keys", "qwen*", "--description", "x", "--append-only", "--all-evals"})
          .status,
      1);
  EXPECT_EQ(space_.srtctl({"changelog", "add", "--config-keys", "nothing*", "--description", "x"}).status, 1);
  EXPECT_EQ(space_.read(kLog), history_);
}

TEST_F(ChangelogWrite, TheRepositoryComesFromTheFlagTheProjectTheLinksOrTheRemote) {
  const auto link = [&](const std::string& log, const Words& more = {}) {
    space_.write(kLog, log);
    Words words{"changelog", "add", "--config-keys", "qwen*", "--description", "x", "--pr-number", "7"};
    append(words, more);
    const Outcome added = space_.srtctl(words);
    return added.out + added.err;
  };
  EXPECT_THAT(link(""), HasSubstr("give --repo"));
  repository_.git({"remote", "add", "origin", "git@github.com:example/remote.git"});
  EXPECT_THAT(link(""), HasSubstr("example/remote/pull/7"));
  EXPECT_THAT(link(history_), HasSubstr("example/benchmarks/pull/7"));
  space_.write(".srtctl.yaml", space_.read(".srtctl.yaml") + "repo: example/project\n");
  EXPECT_THAT(link(history_), HasSubstr("example/project/pull/7"));
  EXPECT_THAT(link(history_, {"--repo", "example/flag"}), HasSubstr("example/flag/pull/7"));
}

}  // namespace srtctl::test
