#pragma once

#include <optional>

#include "srtctl/job/freeze.hpp"
#include "srtctl/launch/slurm_queue.hpp"
#include "srtctl/plan/members.hpp"
#include "srtctl/record/job_directory.hpp"
#include "srtctl/record/verdict.hpp"

namespace srtctl::sweep {

/// One job, as its directory and the queue show it.
struct JobView {
  std::string id;
  record::JobDirectory directory;
  std::optional<launch::QueuedJob> queued;
  std::optional<record::Verdict> verdict;
  bool active = false;  // The job is waiting or running. It may have its verdict already.
  /// Set if this is one member's view of a shared job. `verdict` is then that member's own verdict.
  std::optional<plan::Member> member;
  Words required;                // The member's benchmarks that must complete.
  bool was_passed_over = false;  // Another member ended the job before this member's turn.

  bool is_pending() const { return queued && queued->is_pending(); }
  bool is_running() const { return active && !is_pending(); }
  /// Replaces the whole job's verdict by the member's verdict.
  void narrow_verdict();

  /// "pending (Resources)", "startup", "completed".
  std::string stage() const;
  /// The steps whose images are being pulled or unpacked.
  Words awaited_containers() const;
};

/// `script` is the script that the job was submitted with, or empty if that is unknown. It keeps a later job with the
/// same id from being mistaken for this job, in the queue or on disk.
JobView view_job(const std::string& id, const record::JobDirectory& directory, const Path& script,
                 const launch::Queue& queue);

/// Call this for a job that is missing from the queue. It fails if that queue does not belong to the job's `home`,
/// because the job may then still be running. Slurm is asked only if `home` does not settle it.
Result<> check_home(const job::Home& home);
/// Fails if the job is running although the queue does not list it.
Result<> check_not_running_elsewhere(const JobView& job);

/// Whether this user owns `folder` and can write to it. Any other user can only watch.
bool is_ours(const Path& folder);

/// Makes the verdict and the bundle of a job that has ended without them. They are not stored if the job is another
/// user's, or if the disk is full.
Result<> settle(JobView& job, const launch::Controller& controller);

}  // namespace srtctl::sweep
