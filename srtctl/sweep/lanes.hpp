#pragma once

// Lanes cap the jobs in flight in a way that Slurm enforces by itself. There are as many lanes as the cap allows, and
// each job depends on all earlier jobs in its lane. If a job depended only on its predecessor, cancelling that
// predecessor would let the job start too soon.

#include "srtctl/sweep/progress.hpp"

namespace srtctl::sweep {

class Lanes {
 public:
  /// The longest lane. Slurm tests every dependency in every pass of its scheduler, so further jobs stay held.
  static constexpr std::size_t kLongest = 64;

  /// The lanes hold the jobs that have been released.
  explicit Lanes(Progress& progress);

  struct Place {
    int lane = 0;
    int position = 0;
    Words after;  // The jobs to depend on.
  };

  /// The end of the shortest lane. Nothing if all are full.
  std::optional<Place> next_place() const;
  void occupy(const Place& place, const std::string& job_id);

  struct Move {
    Item* item = nullptr;
    Place place;
  };

  /// Moves waiting jobs from long lanes to empty lanes.
  std::vector<Move> rebalance();

 private:
  struct Entry {
    std::string job_id;
    int position = 0;
    bool unfinished = true;
    Item* waiting_item = nullptr;  // Set if the job is pending, and may be moved.
  };
  using Lane = std::vector<Entry>;

  static std::ptrdiff_t length_of(const Lane& lane);

  std::vector<Lane> lanes_;
};

}  // namespace srtctl::sweep
