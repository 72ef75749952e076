#pragma once

#include "srtctl/sweep/packed_job.hpp"
#include "srtctl/sweep/progress.hpp"

namespace srtctl::sweep {

/// The parts of the policy that the user chose. The other parts keep their values.
struct PolicyChoice {
  std::optional<int> max_in_flight;
  std::optional<int> retries;
  std::optional<int> stop_after;
  bool canary = false;
  bool retry_failed = false;  // On resuming, also run the recipes that failed through their own fault.
  std::optional<job::Sharing> sharing;
};

/// Describes the most that `jobs` can cost: "24 jobs on up to 2 nodes each: at most 192 GPU-hours". A second line says
/// what sharing saves, if anything.
std::string describe_cost(const std::vector<PackedJob>& jobs, job::Sharing sharing);

/// Freezes `jobs`, which share an output folder, as a new sweep. Nothing is submitted yet.
Result<Folder> create(const std::vector<PackedJob>& jobs, const std::string& source, const PolicyChoice& choice);

/// Opens a new round of a sweep. If `jobs` is not empty, it holds the sweep's recipes as they are now. A recipe that
/// has changed replaces its item.
Result<> resume(const Folder& folder, const PolicyChoice& choice, const std::vector<PackedJob>& jobs = {},
                const std::string& source = "");

/// Resumes the latest sweep of `source`, or creates one if there is none.
Result<Folder> resume_or_create(const std::vector<PackedJob>& jobs, const std::string& source,
                                const PolicyChoice& choice);

/// Removes from `jobs` what resume_or_create() would not submit, and returns the reason for each removal. It changes no
/// file.
Result<Words> narrow_as_a_resume_would(std::vector<PackedJob>& jobs, const std::string& source);

}  // namespace srtctl::sweep
