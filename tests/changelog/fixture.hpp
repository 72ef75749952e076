#pragma once

#include "tests/support/repository.hpp"

namespace srtctl::test {

constexpr const char* kLog = "changelog/perf-changelog.yaml";
inline const std::string kPulls = "https://github.com/example/benchmarks/pull/";

inline std::string entry_text(std::string_view description, std::string_view link = "XXX",
                              std::string_view key = "qwen3-8b-bf16-gb200-sglang") {
  return fmt::format("- config-keys:\n    - {}\n  description:\n    - {}\n  pr-link: {}\n", key, description, link);
}

/// The example matrix with one old entry, and the branch `pr` checked out.
class ChangelogTest : public Test {
 protected:
  void SetUp() override {
    repository_.add_example_matrix();
    space_.write(kLog, history_);
    repository_.branch_off();
  }

  void commit_log(const std::string& text) {
    space_.write(kLog, text);
    repository_.commit();
  }
  void commit_on_main(const std::string& text) {
    repository_.git({"checkout", "--quiet", "main"});
    commit_log(text);
    repository_.git({"checkout", "--quiet", "pr"});
  }
  Outcome against_main(const std::string& command, const Words& more = {}) const {
    Words words{"changelog", command, "--base-ref", "main", "--head-ref", "pr"};
    append(words, more);
    return space_.srtctl(words);
  }

  const std::string history_ = entry_text("'Old,  with odd spacing'  ", kPulls + "1", "retired-key");
  Workspace space_;
  Repository repository_{space_};
};

}  // namespace srtctl::test
