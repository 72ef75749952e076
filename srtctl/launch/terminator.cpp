#include "srtctl/launch/terminator.hpp"

namespace srtctl::launch {
namespace {

constexpr Seconds kControllerPatience{10};

}  // namespace

void Terminator::find_steps() {
  if (waiting_.empty()) return;
  asked_ = std::exchange(waiting_, {});
  const process::Command squeue{{"squeue", "--noheader", "--steps", "--jobs=" + job_ids_, "--format=%i %j"}};
  call_ = std::make_unique<process::Capture>(loop_, squeue, kControllerPatience,
                                             [this](const Result<process::Output>& output) { signal_steps(output); });
}

void Terminator::signal_steps(const Result<process::Output>& listing) {
  // If squeue does not answer, no signal is sent, and the steps end when their grace period is over.
  if (!listing || !listing->exit.ok()) return send_next_signal();
  std::map<std::string_view, std::string_view> ids;
  for (const std::string_view line : split_lines(listing->out)) {
    if (const auto words = split_blanks(line); words.size() == 2) ids[words[1]] = words[0];
  }
  for (Terminable* step : std::exchange(asked_, {})) {
    if (const auto id = ids.find(step->name()); id != ids.end()) {
      step_ids_by_signal_[step->signal_name()].emplace_back(id->second);
    } else if (!step->is_cleaning_up()) {
      step->kill();  // The step has no tasks yet, or none any more.
    }
  }
  send_next_signal();
}

void Terminator::send_next_signal() {
  if (step_ids_by_signal_.empty()) {
    next_round_.after({}, [this] { find_steps(); });
    return call_.reset();
  }
  const auto entry = step_ids_by_signal_.extract(step_ids_by_signal_.begin());
  process::Command scancel{{"scancel", "--ctld", fmt::format("--signal={}", entry.key())}};
  append(scancel.argv, entry.mapped());
  call_ = std::make_unique<process::Capture>(loop_, scancel, kControllerPatience,
                                             [this](const auto&) { send_next_signal(); });
}

}  // namespace srtctl::launch
