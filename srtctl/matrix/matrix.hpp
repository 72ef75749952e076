#pragma once

// The matrix is InferenceX's list of everything that is benchmarked. This folder reads its master configs and its
// runner file, and expands each entry into rows, which are InferenceX's unit of work. It also finds the recipe of each
// row. `srtctl matrix` prints the rows, rows/ compiles them into jobs, and changelog/ and ci/ use them to work out what
// a pull request must run.

#include <unordered_map>

#include "srtctl/matrix/master.hpp"
#include "srtctl/matrix/project.hpp"
#include "srtctl/matrix/runners.hpp"

namespace srtctl::matrix {

/// Members of master configs; the `key` of each is its config key.
using Entries = std::vector<const yaml::Node*>;

/// A project's master configs and runners. It holds only the valid entries, and the others are reported.
struct Matrix {
  Project project;
  Runners runners;
  Entries entries;
  bool is_later_format = false;
  std::unordered_map<std::string_view, const yaml::Node*> by_key;

  const yaml::Node* find(std::string_view key) const;
};

/// Loads the files that the project's layout names.
Matrix load_matrix(Project project, Diagnostics& diagnostics);
Matrix load_matrix(Project project, const std::vector<Path>& master_configs, const Path& runners,
                   Diagnostics& diagnostics);

enum class Wildcards {
  shell,  // A name with a `*` or a `?` is a shell pattern.
  star,   // Only `*` is special.
};

/// Returns the entries that a key or a pattern names, in file order. Fails if there are none.
Result<Entries> entries_named(const Matrix& matrix, const std::string& pattern, Wildcards wildcards);
/// Returns the entries that several keys or patterns name, in the order of the patterns and without repeats.
Result<Entries> entries_named(const Matrix& matrix, const Words& patterns, Wildcards wildcards);

}  // namespace srtctl::matrix
