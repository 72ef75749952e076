#pragma once

// Engines compile kernels at every start, which can take half an hour. The cache keeps the kernels as one archive for
// each combination of image, GPU, driver, model and role. No two containers ever write to one folder. Each container
// unpacks the archive into its own file system, and hands back the kernels that it has added.

#include "srtctl/job/node_watch.hpp"
#include "srtctl/process/run.hpp"

namespace srtctl::job {

class KernelCache {
 public:
  /// Fixes which archives the job starts from, and makes the workers among `steps` use them.
  KernelCache(const Context& context, std::vector<plan::Step>& steps, const NodeWatch::Nodes& nodes);

  /// Stores the kernels that the workers have compiled. The workers must still be running. If no worker can be asked,
  /// returns false and never calls `on_done`.
  bool publish(const Callback& on_done);

 private:
  struct Entry {
    Path archive;
    Words parts;  // One part for each container of the role's first worker.
  };

  Path folder_of(const std::string& role) const { return context_.directory.scratch() / "kernels" / role; }
  Result<bool> prepare(const std::string& role, const Entry& entry) const;

  const Context& context_;
  OrderedMap<Entry> entries_;  // By role.
  std::vector<std::unique_ptr<process::Capture>> publishers_;
  std::size_t unfinished_ = 0;
};

}  // namespace srtctl::job
