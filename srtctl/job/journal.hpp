#pragma once

#include <functional>

#include "srtctl/base/log.hpp"
#include "srtctl/job/secret_mask.hpp"
#include "srtctl/record/events.hpp"

namespace srtctl::job {

/// Records what happens in a job: in `events.jsonl` for programs, and in the log for people. Secrets are masked in
/// both.
class Journal {
 public:
  Journal(Descriptor events, SecretMask mask) : events_(std::move(events)), mask_(std::move(mask)) {}

  /// Records the event only.
  void record(record::Event event);
  /// Records the event and logs its message.
  void tell(record::Event event, log::Level level = log::Level::info);
  /// Logs a line that is no event.
  void say(std::string_view line) const { log::write(log::Level::info, mask_.apply(line)); }
  /// Logs a warning, which the verdict repeats.
  void warn(const std::string& message, const std::string& step = "", const std::string& node = "");
  void enter(record::Phase phase);

  record::Phase phase() const { return phase_; }
  const Words& warnings() const { return warnings_; }
  const SecretMask& mask() const { return mask_; }

  /// Called when an event cannot be written.
  std::function<void(const Error&)> on_write_failure;

 private:
  Descriptor events_;
  SecretMask mask_;
  record::Phase phase_ = record::Phase::queued;
  Words warnings_;
};

}  // namespace srtctl::job
