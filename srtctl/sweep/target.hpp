#pragma once

// What `status`, `wait`, `logs` and `cancel` work on: one job, or a sweep.

#include <variant>

#include "srtctl/sweep/progress.hpp"

namespace srtctl::sweep {

using Target = std::variant<record::JobDirectory, Folder>;

inline Path folder_of(const Target& target) {
  return std::visit([](const auto& named) { return named.root; }, target);
}

/// `name` is the folder of a job or a sweep, or the id of one in `output_root`. Empty: the latest sweep there, else the
/// latest `run`.
Result<Target> find_target(const std::string& name, const Path& output_root);

/// Nothing if the job was not submitted by `apply`.
std::optional<Folder> sweep_of(const record::JobDirectory& job);
launch::Controller controller_of(const record::JobDirectory& job);

/// A job on its own. The queue is asked only where the directory does not tell.
Result<JobView> look_at(const record::JobDirectory& job);
Result<Progress> look_at(const Folder& sweep);

/// The target as one job whose nodes have been checked, and which has not ended.
Result<record::JobDirectory> running_job(const Target& target);

/// Cancels the job if it is still ours and active, and says whether it was.
Result<bool> cancel(const record::JobDirectory& job);

}  // namespace srtctl::sweep
