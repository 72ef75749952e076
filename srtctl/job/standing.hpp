#pragma once

// What a user wants to know about a job that has not ended. It is read from the job's directory alone.

#include "srtctl/base/json.hpp"
#include "srtctl/record/job_directory.hpp"

namespace srtctl::job {

struct MissingWorker {
  std::string step;
  std::string node;
  std::string last_line;
};
BOOST_DESCRIBE_STRUCT(MissingWorker, (), (step, node, last_line))

struct Standing {
  std::string url;                   // Empty unless the job serves.
  std::optional<double> held_until;  // Unix time.
  std::string failure;               // The failure for which the job keeps its nodes.
  std::vector<MissingWorker> missing_workers;
};
BOOST_DESCRIBE_STRUCT(Standing, (), (url, held_until, failure, missing_workers))

Standing standing_of_job(const record::JobDirectory& job);

/// Indented lines for people. Empty if there is nothing to say.
std::string describe(const Standing& standing);

}  // namespace srtctl::job
