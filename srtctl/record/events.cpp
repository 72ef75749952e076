#include "srtctl/record/events.hpp"

#include "srtctl/base/json_record.hpp"
#include "srtctl/base/text.hpp"

namespace srtctl::record {

Result<> append_event(const Descriptor& file, Event event) {
  if (event.time == 0) event.time = unix_now();
  const Json whole = record_to_json(event);
  Json line;
  for (const auto& [key, value] : whole.members()) {
    if (!value.is_null() && value != Json("")) line.set(key, value);
  }
  return write_all(file, dump_json(line) + "\n", "events.jsonl");
}

std::vector<Event> read_events(const JobDirectory& job) {
  const std::string text = read_file(job.events()).value_or("");
  std::vector<Event> events;
  for (const std::string_view line : split_lines(text)) {
    if (auto event = parse_json(line).and_then(record_from_json<Event>)) events.push_back(std::move(*event));
  }
  return events;
}

}  // namespace srtctl::record
