#pragma once

#include <map>

#include "srtctl/sweep/progress.hpp"

namespace srtctl::sweep {

/// The partitions of a sweep's cluster. Slurm is asked for them when they are first needed. There are none
/// if Slurm does not answer.
class Partitions {
 public:
  /// `home` must outlive this object.
  explicit Partitions(const job::Home& home) : home_(home) {}

  const std::vector<launch::Partition>& all() {
    const auto [entry, is_new] = by_cluster_.try_emplace(home_.cluster);
    if (is_new) entry->second = launch::Controller{home_.cluster}.partitions().value_or(entry->second);
    return entry->second;
  }

 private:
  const job::Home& home_;
  std::map<std::string, std::vector<launch::Partition>> by_cluster_;
};

}  // namespace srtctl::sweep
