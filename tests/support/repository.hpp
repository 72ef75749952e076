#pragma once

#include "tests/support/harness.hpp"

namespace srtctl::test {

/// Makes a workspace a git repository, on the branch `main`.
class Repository {
 public:
  explicit Repository(Workspace& space);

  /// What a git command that must succeed prints.
  std::string git(const Words& arguments) const;
  void commit(const std::string& message = "change") const;
  /// Commits, and goes on on a new branch.
  void branch_off(const std::string& name = "pr") const;
  /// Replaces a text that the file must hold.
  void edit(const Path& file, std::string_view from, std::string_view to) const;
  /// The project file, the example matrix and its changelog.
  void add_example_matrix() const;

 private:
  Workspace& space_;
};

}  // namespace srtctl::test
