#include "srtctl/job/journal.hpp"

namespace srtctl::job {

void Journal::record(record::Event event) {
  event.message = mask_.apply(event.message);
  event.data = mask_.apply_to_json(std::move(event.data));
  const Result<> written = append_event(events_, std::move(event));
  if (!written && on_write_failure) std::exchange(on_write_failure, nullptr)(written.error());
}

void Journal::tell(record::Event event, log::Level level) {
  log::write(level, mask_.apply(event.message));
  record(std::move(event));
}

void Journal::warn(const std::string& message, const std::string& step, const std::string& node) {
  constexpr std::size_t kMostWarningsInVerdict = 20;
  if (warnings_.size() < kMostWarningsInVerdict) warnings_.push_back(mask_.apply(message));
  tell({.type = record::EventType::warning, .step = step, .node = node, .message = message}, log::Level::warning);
}

void Journal::enter(record::Phase phase) {
  phase_ = phase;
  record({.type = record::EventType::phase, .message = std::string(name_of(phase))});
}

}  // namespace srtctl::job
