#pragma once

#include "srtctl/matrix/matrix.hpp"
#include "srtctl/matrix/row.hpp"

namespace srtctl::rows {

/// A row, and where it is to run.
struct Setting {
  const matrix::Matrix& matrix;
  const matrix::Row& row;
  const yaml::Node& record;  // The record of the row's cluster in the runner file, or a null.
  std::string runner;        // The machine that takes the job, or else the row's label.

  const matrix::Project& project() const { return matrix.project; }

  /// The facts about the row and its bound `recipe` that the project's rules can match.
  matrix::Facts facts(const yaml::Node& recipe) const;
};

}  // namespace srtctl::rows
