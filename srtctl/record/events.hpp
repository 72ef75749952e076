#pragma once

#include <span>

#include <string>
#include <vector>

#include "srtctl/base/enums.hpp"
#include "srtctl/base/json.hpp"
#include "srtctl/base/text.hpp"
#include "srtctl/record/job_directory.hpp"

namespace srtctl::record {

constexpr int kEventsFormat = 1;

/// The phases of a job, in order.
BOOST_DEFINE_ENUM_CLASS(Phase, queued, node_checks, host_setup, startup, benchmark, serving, teardown, finished)

BOOST_DEFINE_ENUM_CLASS(EventType, job_started, phase, node_checked, node_shared, foreign_server, step_held,
                        step_started, container_started, step_ready, step_ended, step_restarted, sensors_ready,
                        kernel_cache, worker_answered, healthy, benchmark_ended, gpu_state, warning, failure, job_held,
                        interrupted, job_ended)

struct EventEntry {
  EventType type;
  std::string_view meaning;
};
/// The table in docs/formats.md is generated from this one.
std::span<const EventEntry> event_table();

/// One line of `events.jsonl`.
struct Event {
  double time = 0;  // Unix time on the batch host.
  EventType type = EventType::warning;
  std::string step;
  std::string node;
  std::string message;
  Json data;
};
BOOST_DESCRIBE_STRUCT(Event, (), (time, type, step, node, message, data))

/// Adds the event's step to `awaited` if it now waits for its container, and removes it once that wait is over.
void note_container(const Event& event, Words& awaited);

/// Appends `event` as one line, stamped with the time if it has none.
Result<> append_event(const Descriptor& file, Event event);

/// The job's events so far. A line cut short by a crash is left out, and so is an event of an unknown type.
std::vector<Event> read_events(const JobDirectory& job);

}  // namespace srtctl::record
