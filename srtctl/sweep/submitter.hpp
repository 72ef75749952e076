#pragma once

#include <functional>

#include "srtctl/base/interrupts.hpp"
#include "srtctl/sweep/items.hpp"
#include "srtctl/sweep/lanes.hpp"

namespace srtctl::sweep {

/// A job that has just been queued.
struct Submitted {
  job::Frozen job;
  std::string id;
  record::JobDirectory directory;
};

struct Observer {
  std::function<void(const Submitted&)> on_submitted;
  std::function<void(const Error&)> on_refusal;  // Once for each cause.
  Interrupts* interrupts = nullptr;
  /// The jobs that the caller has in memory already, one for each of the sweep's items.
  const std::vector<job::Frozen>* frozen = nullptr;
};

/// The partitions of a sweep's cluster, asked for when they are first needed.
class Partitions {
 public:
  /// `home` must outlive this.
  explicit Partitions(const job::Home& home) : home_(home) {}
  const std::vector<launch::Partition>& all();

 private:
  const job::Home& home_;
  std::map<std::string, std::vector<launch::Partition>> by_cluster_;
};

/// Submits the items that want a job. Each is submitted held, given its directory, recorded and only then released. So
/// a job that a killed command left behind has not run, and is found in the queue by its script and taken over.
class Submitter {
 public:
  Submitter(const Folder& folder, Progress& progress, launch::Queue queue, Partitions& partitions,
            const Observer& observer);

  Result<> submit_wanted();

 private:
  struct Pending {
    std::size_t index = 0;
    Attempt attempt;
    Submitted submitted;
    bool taken_over = false;
    bool has_its_place = false;  // In a lane, so that it may be released.
  };

  launch::Controller controller() const { return {progress_.state.home.cluster}; }
  Result<job::Frozen> load(std::size_t index) const;
  /// False if no more are to be submitted now.
  Result<bool> submit(std::size_t index);
  Result<> choose_cluster(const TextMap& directives);
  std::optional<launch::Refusal> foreseen_refusal(const Item& item, const TextMap& directives);
  Result<launch::Answer> queue_job(const Path& script, const plan::Plan& plan, const Words& options);
  std::optional<std::string> held_job_of(const Path& script) const;
  bool on_refusal(std::size_t index, const launch::Refusal& refusal, const TextMap& directives);
  std::vector<const Item*> queued_items() const;
  bool awaits_canary(const Item& item) const;
  std::string dependency_of(const Item& item, const std::optional<Lanes::Place>& place) const;
  Result<> place_held_jobs();
  Result<> give_directory(const Pending& pending) const;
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
  std::string canary_job_;
  std::vector<std::size_t> placed_;  // The items whose jobs are to be released next.
  std::vector<Pending> batch_;
  Instant batch_started_ = now();
};

}  // namespace srtctl::sweep
