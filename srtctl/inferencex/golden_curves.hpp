#pragma once

// A golden curve gives the acceptance length that was measured for one model and draft method, at each draft length.

#include "srtctl/inferencex/acceptance.hpp"
#include "srtctl/matrix/project.hpp"

namespace srtctl::inferencex {

struct CurveQuestion {
  std::string model_prefix;
  recipe::Draft draft;
  std::string thinking_mode;
  std::string curve;  // The stem of the curve's file, if a rule names it.
};

/// Looks the length up in the project's curves. Fails, and never guesses, if the curves do not give one length.
Result<double> golden_length(const matrix::Project& project, CurveQuestion question);

}  // namespace srtctl::inferencex
