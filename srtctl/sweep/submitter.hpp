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

/// Submits the items that want a job. Each is submitted held, given its directory, recorded and only then released. So
/// a job that a killed command left behind has not run, and is found in the queue by its script and taken over.
class Submitter {
 public:
  Submitter(const Folder& folder, Progress& progress, launch::Queue queue, const Observer& observer);

  Result<> submit_wanted();

 private:
  struct Pending {
    std::size_t index = 0;
    Attempt attempt;
    Submitted submitted;
    bool taken_over = false;
  };

  Result<job::Frozen> load(std::size_t index) const;
  /// False if no more are to be submitted now.
  Result<bool> submit(std::size_t index);
  Result<> check_fits(const Item& item, const std::string& partition);
  Result<std::string> queue_job(const Path& script, const plan::Plan& plan, const std::string& after);
  std::optional<std::string> held_job_of(const Path& script) const;
  bool on_refusal(std::size_t index, const Error& error, const TextMap& directives);
  Result<> give_directory(const Pending& pending) const;
  Result<> commit_batch();
  Result<> release_held();
  void cancel_strays();

  const Folder& folder_;
  Progress& progress_;
  launch::Queue queue_;
  const Observer& observer_;
  TextMap environment_;
  Lanes lanes_;
  ProgramCopies programs_;
  std::vector<std::pair<std::string, TextMap>> refusals_;
  std::map<std::string, int> partition_sizes_;
  std::vector<Pending> batch_;
  Instant batch_started_ = now();
};

}  // namespace srtctl::sweep
