#pragma once

// Records which images, drivers and packages really ran, and compares them with what the recipe states.

#include <thread>

#include "srtctl/job/node_watch.hpp"

namespace srtctl::job {

class Provenance {
 public:
  /// Starts to digest the plan's image files on a thread of its own.
  Provenance(const plan::Plan& plan, record::JobDirectory job);

  /// Abandons the digests that are not finished, so that no file is read during the benchmark.
  void stop_reading();

  /// Describes each package of the workers whose version differs from the recipe's `identity`.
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
