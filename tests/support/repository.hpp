#pragma once

#include "tests/support/harness.hpp"

namespace srtctl::test {

/// Makes a workspace a git repository, on the branch `main`.
class Repository {
 public:
  explicit Repository(Workspace& space);

  /// Runs a git command that must succeed, and returns its output.
  std::string git(const Words& arguments) const;
  void commit(const std::string& message = "change") const;
  /// Commits, and then switches to a new branch.
  void branch_off(const std::string& name = "pr") const;
  /// The project file, the example matrix and its changelog.
  void add_example_matrix() const;

 private:
  Workspace& space_;
};

}  // namespace srtctl::test
