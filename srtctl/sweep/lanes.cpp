#include "srtctl/sweep/lanes.hpp"

namespace srtctl::sweep {

Lanes::Lanes(Progress& progress) {
  if (progress.policy.max_in_flight == 0) return;
  lanes_.resize(std::min<std::size_t>(progress.policy.max_in_flight, progress.items.size()));
  for (Item& item : progress.items) {
    for (const Attempt& attempt : item.attempts) {
      const JobView& job = attempt.job;
      if (!job.active || !attempt.host_script.empty() || (!attempt.released && job.is_pending())) continue;
      lanes_[attempt.lane % lanes_.size()].push_back(
          {job.id, attempt.position, !job.verdict, job.is_pending() ? &item : nullptr});
    }
  }
  for (Lane& lane : lanes_) std::ranges::stable_sort(lane, {}, &Entry::position);
}

std::ptrdiff_t Lanes::length_of(const Lane& lane) { return std::ranges::count_if(lane, &Entry::unfinished); }

std::optional<Lanes::Place> Lanes::next_place() const {
  if (lanes_.empty()) return Place{};
  const auto shortest = std::ranges::min_element(lanes_, {}, length_of);
  if (shortest->size() >= kLongest) return std::nullopt;
  Place place{static_cast<int>(shortest - lanes_.begin()), shortest->empty() ? 0 : shortest->back().position + 1};
  for (const Entry& entry : *shortest) place.after.push_back(entry.job_id);
  return place;
}

void Lanes::occupy(const Place& place, const std::string& job_id) {
  if (!lanes_.empty()) lanes_[place.lane].push_back({job_id, place.position});
}

std::vector<Lanes::Move> Lanes::rebalance() {
  std::vector<Move> moves;
  while (!lanes_.empty()) {
    const std::optional<Place> place = next_place();
    Lane& longest = *std::ranges::max_element(lanes_, {}, length_of);
    if (!place || length_of(lanes_[place->lane]) > 0 || length_of(longest) < 2 || !longest.back().waiting_item) break;
    moves.push_back({longest.back().waiting_item, *place});
    occupy(*place, longest.back().job_id);
    longest.pop_back();
  }
  return moves;
}

}  // namespace srtctl::sweep
