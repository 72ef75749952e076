#include <random>

#include "srtctl/changelog/rewrite.hpp"
#include "tests/changelog/fixture.hpp"

namespace srtctl::test {

class ChangelogMerge : public ChangelogTest {
 protected:
  void install_driver() {
    space_.environment["PATH"] = srtctl_program().parent_path().native() + ":" + space_.environment["PATH"];
    repository_.git({"checkout", "--quiet", "main"});
    ASSERT_EQ(space_.srtctl({"changelog", "merge", "--install"}).status, 0);
    ASSERT_EQ(space_.srtctl({"changelog", "merge", "--install"}).status, 0);
    ASSERT_EQ(space_.read("changelog/.gitattributes"), "/perf-changelog.yaml merge=perf-changelog\n");
    repository_.commit();
    repository_.git({"checkout", "--quiet", "-B", "pr"});
  }

  const std::string ours_ = entry_text("Ours");
};

TEST_F(ChangelogMerge, MainMovesOnFiveTimesUnderAnOpenBranch) {
  install_driver();
  commit_log(history_ + "\n" + ours_);
  std::string main = history_;
  for (int move = 1; move <= 5; ++move) {
    main += "\n" + entry_text(fmt::format("Theirs {}", move), kPulls + std::to_string(move + 10));
    commit_on_main(main);
    repository_.git(move % 2 == 1 ? Words{"merge", "--no-edit", "main"} : Words{"rebase", "main"});
    ASSERT_EQ(space_.read(kLog), main + "\n" + ours_);
    ASSERT_EQ(against_main("check").status, 0);
  }
  main += "\n" + entry_text("Last", kPulls + "20");
  commit_on_main(main);
  repository_.git({"checkout", "--quiet", "main"});
  repository_.git({"merge", "--no-edit", "pr"});
  EXPECT_EQ(space_.read(kLog), main + "\n" + ours_);
}

TEST_F(ChangelogMerge, ARebaseCarriesALinkThatALaterCommitSet) {
  install_driver();
  commit_log(history_ + "\n" + ours_);
  commit_log(history_ + "\n" + entry_text("Ours", kPulls + "7"));
  const std::string main = history_ + "\n" + entry_text("Theirs");
  commit_on_main(main);
  repository_.git({"rebase", "main"});
  EXPECT_EQ(space_.read(kLog), main + "\n" + entry_text("Ours", kPulls + "7"));
}

TEST_F(ChangelogMerge, ARefusalLeavesConflictMarkersAndBothSides) {
  install_driver();
  commit_log(replace_all(history_, "Old", "Rewritten") + "\n" + ours_);
  commit_on_main(history_ + "\n" + entry_text("Theirs"));
  EXPECT_NE(space_.run({"git", "merge", "--no-edit", "main"}).status, 0);
  EXPECT_THAT(space_.read(kLog),
              AllOf(HasSubstr("<<<<<<< "), HasSubstr("- Ours"), HasSubstr("- Theirs"), HasSubstr("Rewritten")));
}

TEST_F(ChangelogMerge, WithoutTheDriverAConflictIsResolvedAfterwards) {
  commit_log(history_ + "\n" + ours_);
  const std::string main = history_ + "\n" + entry_text("Theirs");
  commit_on_main(main);
  EXPECT_THAT(space_.srtctl({"changelog", "merge", "--pr-number", "7"}).err, HasSubstr("is not in conflict"));
  ASSERT_NE(space_.run({"git", "merge", "--no-edit", "main"}).status, 0);
  ASSERT_EQ(space_.srtctl({"changelog", "merge", "--pr-number", "7"}).status, 0);
  EXPECT_EQ(space_.read(kLog), main + "\n" + entry_text("Ours", kPulls + "7"));
}

TEST(MergeProperty, NoEntryIsLostAndWhatPassesTheCheckMerges) {
  std::mt19937 random(20270102);
  // There are few descriptions, so that both sides often add the same entry.
  const Words descriptions = {"a", "b", "c", "|\n      block\n\n      text", "'- config-keys:'", "d  # comment"};
  using Counts = std::map<std::string, int>;
  const auto grown = [&](std::string text, unsigned least, bool is_tidy) {
    for (unsigned n = least + random() % 3; n > 0; --n) {
      const char* gap = text.empty() ? "" : is_tidy ? "\n" : std::array{"", "\n", "\n\n", "  \n"}[random() % 4];
      text += gap + entry_text(descriptions[random() % descriptions.size()], random() % 2 == 0 ? "XXX" : kPulls + "7");
    }
    return text;
  };
  const auto counts_of = [](const std::string& text) {
    Counts counts;
    const changelog::File file = changelog::read_changelog({"log", text});
    for (const yaml::Node& entry : file.entries) ++counts[changelog::content_of(entry)];
    return counts;
  };
  for (int round = 0; round < 400; ++round) {
    const std::string base = grown("", 0, false);
    const std::string main = grown(base, 0, false);
    const bool is_tidy = round % 2 == 0;
    const std::string branch = grown(base, 1, is_tidy);
    SCOPED_TRACE(fmt::format("base:\n{}main:\n{}branch:\n{}", base, main, branch));
    const auto change = changelog::Change::read({"base", base}, {"branch", branch});
    const changelog::Links links{"example/benchmarks", 7};
    EXPECT_TRUE(!is_tidy || !all_faults(change, links).has_errors());

    Diagnostics faults;
    const std::string merged = must(
        merge_into(changelog::read_changelog({"main", main}), change, links, changelog::Strictness::forgiving, faults));
    ASSERT_THAT(merged, StartsWith(main));
    Counts expected = counts_of(main);
    for (const auto& [content, count] : counts_of(branch)) expected[content] = std::max(expected[content], count);
    ASSERT_EQ(counts_of(merged), expected);
  }
}

}  // namespace srtctl::test
