#pragma once

#include "tests/support/repository.hpp"

namespace srtctl::test {

/// A git repository that holds the example matrix, for `srtctl ci` to check.
class ExampleProject : public Test {
 protected:
  void SetUp() override { repository_.add_example_matrix(); }

  Outcome ci(const Words& more = {}) const {
    Words words{"ci", "--base", "main"};
    append(words, more);
    return space_.srtctl(words);
  }

  Workspace space_;
  Repository repository_{space_};
};

}  // namespace srtctl::test
