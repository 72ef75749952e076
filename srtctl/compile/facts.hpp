#pragma once

#include "srtctl/compile/job.hpp"

namespace srtctl::compile {

/// The parts of a plan that launch nothing: its name, the site, and what results are labelled with.
void describe_job(Job& job);

}  // namespace srtctl::compile
