#pragma once

// A cap on jobs in flight that Slurm keeps by itself: there are as many lanes as the cap allows, and each job depends
// on the one before it in its lane.

#include "srtctl/sweep/progress.hpp"

namespace srtctl::sweep {

class Lanes {
 public:
  /// `progress` must outlive this.
  explicit Lanes(Progress& progress);

  struct Place {
    int lane = 0;
    int position = 0;
    std::string after;  // The job to depend on, or empty.
  };

  /// The end of the shortest lane.
  Place next_place() const;
  void occupy(const Place& place, const std::string& job_id);

  /// Puts a job ahead of all that wait, as a canary's second attempt must be.
  Place first_place() const { return {.position = -1}; }
  void put_first(const std::string& job_id);

  /// Moves waiting jobs from long lanes to those that have run dry.
  void rebalance();

 private:
  struct Entry {
    std::string job_id;
    int position = 0;
    bool unfinished = true;
    std::optional<std::size_t> waiting_item;  // Set if the job is pending, and may be moved.
  };
  using Lane = std::vector<Entry>;
  static std::ptrdiff_t length_of(const Lane& lane);

  Progress& progress_;
  std::vector<Lane> lanes_;
};

}  // namespace srtctl::sweep
