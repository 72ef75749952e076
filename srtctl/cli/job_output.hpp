#pragma once

// How the commands that run or follow a job tell of its end.

#include "srtctl/record/job_directory.hpp"
#include "srtctl/record/verdict.hpp"

namespace srtctl::cli {

/// The table, the outcome and where the results are; or the verdict as one line of JSON, with `output_dir`.
void print_verdict(const record::Verdict& verdict, const record::JobDirectory& job, bool as_json);

}  // namespace srtctl::cli
