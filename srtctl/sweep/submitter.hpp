#pragma once

#include <functional>
#include <set>

#include "srtctl/base/interrupts.hpp"
#include "srtctl/sweep/items.hpp"
#include "srtctl/sweep/lanes.hpp"
#include "srtctl/sweep/party.hpp"

namespace srtctl::sweep {

/// A job that has just been queued.
struct Submitted {
  job::Frozen job;
  std::string id;
  record::JobDirectory directory;
  std::string member;  // Set if several items share the job.
};

struct Observer {
  std::function<void(const Submitted&)> on_submitted;
  std::function<void(const Error&)> on_refusal;  // Once for each cause.
  Interrupts* interrupts = nullptr;
};

/// Submits the items that need a job. Each job is submitted held, gets its directory, is recorded, and is released only
/// then. So if a command is killed, the job that it left behind has not run. The next command finds that job in the
/// queue by its script, and takes it over.
class Submitter {
 public:
  Submitter(const Folder& folder, Progress& progress, launch::Queue queue, Partitions& partitions,
            const Observer& observer);

  Result<> submit_wanted();

 private:
  struct Pending {
    Party party;
    Attempt attempt;
    bool taken_over = false;
    bool has_its_place = false;  // The job has a place in a lane, so it may be released.
  };

  bool wants_job(const Item& item) const { return progress_.wants_job(item) && !taken_.contains(&item); }
  /// False if no more are to be submitted now.
  Result<bool> submit(Item& item);
  Result<> choose_cluster(const TextMap& directives);
  std::optional<launch::Refusal> foreseen_refusal(const Item& item, const TextMap& directives);
  Result<launch::Answer> queue_job(const Path& script, const plan::Plan& plan, const Words& options);
  std::optional<std::string> held_job_of(const Path& script) const;
  bool on_refusal(Item& item, const launch::Refusal& refusal, const TextMap& directives);
  std::vector<const Item*> queued_items() const;
  bool awaits_canary(const Item& item) const;
  std::string dependency_of(const Item& item, const std::optional<Lanes::Place>& place) const;
  Result<> place_held_jobs();
  Result<> give_directory(const Pending& pending) const;
  void record_attempts(const Pending& pending);
  bool batch_is_due() const;
  Result<> commit_batch();
  Result<> release_placed();
  void cancel_strays();

  const Folder& folder_;
  Progress& progress_;
  launch::Queue queue_;
  Partitions& partitions_;
  const Observer& observer_;
  TextMap environment_;
  Lanes lanes_;
  ProgramCopies programs_;
  std::vector<std::pair<launch::Refusal, TextMap>> refusals_;
  std::set<const Item*> taken_;  // The items that have been given a job in this call.
  std::string canary_job_;
  Words placed_;  // The jobs that are to be released next.
  std::vector<Pending> batch_;
  Instant batch_started_ = now();
  Seconds saving_took_{0};  // The state of a large sweep is slow to write, so its batches are longer.
};

}  // namespace srtctl::sweep
