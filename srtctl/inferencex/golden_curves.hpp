#pragma once

// A golden curve gives the acceptance length that was measured for one model and draft method, at each draft length.

#include "srtctl/inferencex/acceptance.hpp"
#include "srtctl/matrix/project.hpp"

namespace srtctl::inferencex {

struct CurveQuestion {
  std::string model_prefix;
  Draft draft;
  std::string thinking_mode;
  std::string curve;  // The stem of its file, if the project names it.
};

/// The length from the project's curves. It is never guessed.
Result<double> golden_length(const matrix::Project& project, CurveQuestion question);

}  // namespace srtctl::inferencex
