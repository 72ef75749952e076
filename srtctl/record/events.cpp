#include "srtctl/record/events.hpp"

#include "srtctl/base/json_record.hpp"

namespace srtctl::record {

namespace {

constexpr EventEntry kEvents[] = {
    {EventType::job_started, "The supervisor has started. `data` has `format` and `simulated`"},
    {EventType::phase, "The job entered the phase that `message` names"},
    {EventType::node_checked, "The agent of `node` has reported"},
    {EventType::node_shared, "`data` lists the other Slurm jobs that are on `node` from now on"},
    {EventType::foreign_server, "A process that the job did not start could answer one of its clients"},
    {EventType::step_held,
     "The container of `step` was launched ahead of its turn, from `data.image`. Its program waits"},
    {EventType::step_started,
     "`step` was started on the nodes that `node` lists. `data.image` names its image, if it is still to be "
     "unpacked"},
    {EventType::kernel_cache,
     "`data` says whether the workers start with kept kernels: `cold`, `warm` or `partly warm`"},
    {EventType::worker_answered, "The worker that `step` leads has answered for the first time"},
    {EventType::job_held, "The job has failed, and keeps its nodes until `data.until`. `message` is the cause"},
    {EventType::container_started,
     "The program of `step` has started in its container. The container runtime took `data.seconds`"},
    {EventType::step_ready, "`step` passed its readiness checks"},
    {EventType::step_ended, "`step` ended; `data.code` is its exit status"},
    {EventType::step_restarted, "`step` failed and is started again"},
    {EventType::sensors_ready, "Every power sensor gives readings"},
    {EventType::healthy, "The server has answered a real request"},
    {EventType::benchmark_ended,
     "The benchmark whose client is `step` has had its turn. `data` has the cause if it failed"},
    {EventType::gpu_state, "`data` has the state of the GPUs of `node`, at the moment that `message` names"},
    {EventType::warning, "Something went wrong, and the job goes on"},
    {EventType::failure, "Something went wrong that ends the job"},
    {EventType::interrupted, "The job was cancelled, preempted or ran out of time"},
    {EventType::job_ended, "`message` is the verdict's status"},
};
static_assert(std::size(kEvents) == static_cast<std::size_t>(EventType::job_ended) + 1, "each event needs a row");

}  // namespace

std::span<const EventEntry> event_table() { return kEvents; }

void note_container(const Event& event, Words& awaited) {
  using enum EventType;
  if ((event.type == step_started || event.type == step_held) && event.data.contains("image"))
    add_once(awaited, event.step);
  if (event.type == container_started || event.type == step_ended) std::erase(awaited, event.step);
}

Result<> append_event(const Descriptor& file, Event event) {
  if (event.time == 0) event.time = unix_now();
  Json line = record_to_json(event);
  line.edit_members().erase_values([](const Json& value) { return value.is_null() || value == Json(""); });
  return write_all(file, dump_json(line) + "\n", "events.jsonl");
}

std::vector<Event> read_events(const JobDirectory& job) { return read_record_lines<Event>(job.events()); }

}  // namespace srtctl::record
