#pragma once

// Turns frozen jobs into a sweep's items, and writes the files from which each item is submitted.

#include <map>

#include "srtctl/sweep/packed_job.hpp"

namespace srtctl::sweep {

/// Gives items their copies of srtctl. Copies of one program are links to each other.
class ProgramCopies {
 public:
  Result<> provide(const Folder& folder, Item& item, const plan::Site& site);

 private:
  std::map<Path, Path> first_copies_;
};

/// For each of `jobs`, the index of the item that the sweep has for it, if any.
std::vector<std::optional<std::size_t>> find_items(const Folder& folder, const State& state,
                                                   const std::vector<PackedJob>& jobs);

/// Makes `jobs` the sweep's current items. An item that the sweep has already keeps its attempts. Items that are not
/// among `jobs` are marked as superseded.
Result<> set_items(const Folder& folder, State& state, const std::vector<PackedJob>& jobs);

}  // namespace srtctl::sweep
