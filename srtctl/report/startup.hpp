#pragma once

#include "srtctl/report/job.hpp"

namespace srtctl::report {

/// Returns the phases and then the steps, from the first event until the job was healthy or gave up.
std::vector<Stretch> startup_of(const std::vector<record::Event>& events, const plan::Plan& plan);

}  // namespace srtctl::report
