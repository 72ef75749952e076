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
  bool active = false;  // Waiting or running; it may have its verdict already.
  /// Set where this is one member's view of a shared job. `verdict` is then that member's own.
  std::optional<plan::Member> member;
  Words required;                // The member's benchmarks that must complete.
  bool was_passed_over = false;  // Another member ended the job before this one's turn.

  /// Makes the whole job's verdict the member's.
  void narrow_verdict();

  /// "pending (Resources)", "startup", "completed".
  std::string stage() const;
  /// The steps whose images are being pulled or unpacked.
  Words awaited_containers() const;
};

/// `script` is the one that the job was submitted with, or empty if that is not known. With it, a later job that has
/// been given the same id is not taken for this one, in the queue or on the disk.
JobView view_job(const std::string& id, const record::JobDirectory& directory, const Path& script,
                 const launch::Queue& queue);

/// Fails if the queue that a job was missing from is not that of its `home`, so that the job may be running still.
/// Slurm is asked only if `home` does not tell.
Result<> check_home(const job::Home& home);
/// Fails if the job runs, though the queue does not have it.
Result<> check_not_running_elsewhere(const JobView& job);

/// Whether `folder` is this user's, and can be written. Anybody else only looks on.
bool is_ours(const Path& folder);

/// Gives a job that has ended without a verdict its verdict and its bundle. They are not stored where the job is
/// another user's, or the disk is full.
Result<> settle(JobView& job, const launch::Controller& controller);

}  // namespace srtctl::sweep
