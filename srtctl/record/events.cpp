#include "srtctl/record/events.hpp"

#include "srtctl/base/json_record.hpp"

namespace srtctl::record {

std::string_view meaning_of(EventType type) {
  switch (type) {
    case EventType::job_started:
      return "The supervisor has started. `data` has `format` and `simulated`";
    case EventType::phase:
      return "The job entered the phase that `message` names";
    case EventType::node_checked:
      return "The agent of `node` has reported";
    case EventType::node_shared:
      return "`data` lists the other Slurm jobs that are on `node` from now on";
    case EventType::foreign_server:
      return "A process that the job did not start could answer one of its clients";
    case EventType::step_held:
      return "The container of `step` was launched ahead of its turn, from `data.image`. Its program waits";
    case EventType::step_started:
      return "`step` was started on the nodes that `node` lists. `data.image` names its image, if it is still to be "
             "unpacked";
    case EventType::kernel_cache:
      return "`data` says whether the workers start with kept kernels: `cold`, `warm` or `partly warm`";
    case EventType::worker_answered:
      return "The worker that `step` leads has answered for the first time";
    case EventType::job_held:
      return "The job has failed, and keeps its nodes until `data.until`. `message` is the cause";
    case EventType::container_started:
      return "The program of `step` has started in its container. The container runtime took `data.seconds`";
    case EventType::step_ready:
      return "`step` passed its readiness checks";
    case EventType::step_ended:
      return "`step` ended; `data.code` is its exit status";
    case EventType::step_restarted:
      return "`step` failed and is started again";
    case EventType::sensors_ready:
      return "Every power sensor gives readings";
    case EventType::healthy:
      return "The server has answered a real request";
    case EventType::benchmark_ended:
      return "The benchmark whose client is `step` has had its turn. `data` has the cause if it failed";
    case EventType::gpu_state:
      return "`data` has the state of the GPUs of `node`, at the moment that `message` names";
    case EventType::warning:
      return "Something went wrong, and the job goes on";
    case EventType::failure:
      return "Something went wrong that ends the job";
    case EventType::interrupted:
      return "The job was cancelled, preempted or ran out of time";
    case EventType::job_ended:
      return "`message` is the verdict's status";
  }
  return "";
}

void note_container(const Event& event, Words& awaited) {
  using enum EventType;
  if ((event.type == step_started || event.type == step_held) && event.data.contains("image")) add_once(awaited, event.step);
  if (event.type == container_started || event.type == step_ended) std::erase(awaited, event.step);
}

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
