#pragma once

// What really ran: images, drivers and packages, against what the recipe says should have.

#include <thread>

#include "srtctl/job/node_watch.hpp"

namespace srtctl::job {

class Provenance {
 public:
  /// Starts to digest the plan's image files on a thread of its own.
  Provenance(const plan::Plan& plan, record::JobDirectory job);

  /// Drops the digests that are not done, so that no reading goes on beside the benchmark.
  void stop_reading();

  /// Where the packages that the workers have differ from the recipe's `identity`.
  Words mismatches() const;

  /// Writes `recipe.lock.yaml`: the recipe, and under `lock` all of the above.
  Result<> write_lockfile(const NodeWatch::Nodes& nodes, const record::Verdict* verdict = nullptr) const;

 private:
  Json packages() const;
  Json verification() const;

  const plan::Plan& plan_;
  record::JobDirectory job_;
  Words images_;
  std::jthread digester_;
};

}  // namespace srtctl::job
