#pragma once

#include "srtctl/compile/job.hpp"

namespace srtctl::compile {

/// Adds the parts of a plan that launch nothing: its name, the site, and the labels of its results.
void describe_job(Job& job);

}  // namespace srtctl::compile
