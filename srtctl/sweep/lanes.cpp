#include "srtctl/sweep/lanes.hpp"

namespace srtctl::sweep {

Lanes::Lanes(Progress& progress) : progress_(progress) {
  if (progress.state.policy.max_in_flight == 0) return;
  lanes_.resize(std::min<std::size_t>(progress.state.policy.max_in_flight, progress.items.size()));
  for (std::size_t index = 0; index < progress.items.size(); ++index) {
    const std::vector<JobView>& jobs = progress.items[index].jobs;
    for (std::size_t n = 0; n < jobs.size(); ++n) {
      if (!jobs[n].active) continue;
      const Attempt& attempt = progress.state.items[index].attempts[n];
      Entry entry{attempt.job_id, attempt.position, !jobs[n].verdict};
      if (jobs[n].queued->is_pending()) entry.waiting_item = index;
      lanes_[attempt.lane % lanes_.size()].push_back(entry);
    }
  }
  for (Lane& lane : lanes_) std::ranges::stable_sort(lane, {}, &Entry::position);
}

std::ptrdiff_t Lanes::length_of(const Lane& lane) { return std::ranges::count_if(lane, &Entry::unfinished); }

Lanes::Place Lanes::next_place() const {
  if (lanes_.empty()) return {};
  const auto shortest = std::ranges::min_element(lanes_, {}, length_of);
  Place place{static_cast<int>(shortest - lanes_.begin())};
  if (!shortest->empty()) {
    place.position = shortest->back().position + 1;
    place.after = shortest->back().job_id;
  }
  return place;
}

void Lanes::occupy(const Place& place, const std::string& job_id) {
  if (!lanes_.empty()) lanes_[place.lane].push_back({job_id, place.position});
}

void Lanes::put_first(const std::string& job_id) {
  if (lanes_.empty()) return;
  Lane& lane = lanes_.front();
  const auto waiting = std::ranges::find_if(lane, &Entry::unfinished);
  if (waiting != lane.end()) std::ignore = launch::make_wait_for(waiting->job_id, job_id);
  lane.insert(waiting, {job_id, first_place().position});
}

void Lanes::rebalance() {
  while (!lanes_.empty()) {
    const Place place = next_place();
    Lane& longest = *std::ranges::max_element(lanes_, {}, length_of);
    if (length_of(lanes_[place.lane]) > 0 || length_of(longest) < 2 || !longest.back().waiting_item) return;
    const Entry moved = longest.back();
    if (!launch::make_wait_for(moved.job_id, place.after)) return;
    longest.pop_back();
    occupy(place, moved.job_id);
    Attempt& attempt = progress_.state.items[*moved.waiting_item].attempts.back();
    attempt.lane = place.lane;
    attempt.position = place.position;
  }
}

}  // namespace srtctl::sweep
