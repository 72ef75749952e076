#pragma once

#include <optional>

#include "srtctl/launch/slurm_queue.hpp"
#include "srtctl/record/job_directory.hpp"
#include "srtctl/record/verdict.hpp"

namespace srtctl::sweep {

/// One job, as its directory and the queue show it.
struct JobView {
  std::string id;
  record::JobDirectory directory;
  std::optional<launch::QueuedJob> queued;
  std::optional<record::Verdict> verdict;
  bool active = false;  // Waiting or running; it may have its verdict already.

  /// "pending (Resources)", "startup", "completed".
  std::string stage() const;
  /// The steps whose images are being pulled or unpacked.
  Words awaited_containers() const;
};

/// `script` is the one that the job was submitted with, or empty if that is not known. With it, a later job that has
/// been given the same id is not taken for this one.
JobView view_job(const std::string& id, const record::JobDirectory& directory, const Path& script,
                 const launch::Queue& queue);

/// Gives a job that has ended without a verdict its verdict and its bundle.
Result<> settle(JobView& job);

}  // namespace srtctl::sweep
