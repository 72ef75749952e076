#pragma once

// What `status`, `wait`, `logs` and `cancel` work on: one job, or a sweep.

#include <variant>

#include "srtctl/sweep/progress.hpp"

namespace srtctl::sweep {

using Target = std::variant<record::JobDirectory, Folder>;

inline Path folder_of(const Target& target) {
  return std::visit([](const auto& named) { return named.root; }, target);
}

/// `name` is the folder of a job or a sweep, or the id of one in `output_root`. An empty name means the latest sweep
/// there, or else the latest `run`.
Result<Target> find_target(const std::string& name, const Path& output_root);

/// Nothing if the job was not submitted by `apply`.
std::optional<Folder> sweep_of(const record::JobDirectory& job);
launch::Controller controller_of(const record::JobDirectory& job);

/// Looks at a single job. Slurm's queue is asked only if the job's directory does not tell enough.
Result<JobView> look_at(const record::JobDirectory& job);
Result<Progress> look_at(const Folder& sweep);

/// Returns the target's job. Fails unless the target is one job that has checked its nodes and has not ended.
Result<record::JobDirectory> running_job(const Target& target);

/// Cancels the target's jobs that are still ours and active. Returns their ids.
Result<Words> cancel(const Target& target);

}  // namespace srtctl::sweep
