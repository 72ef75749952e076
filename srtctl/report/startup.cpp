#include "srtctl/report/startup.hpp"

namespace srtctl::report {
namespace {

bool ends_startup(const record::Event& event) {
  return event.type == record::EventType::healthy ||
         (event.type == record::EventType::phase && enum_named<record::Phase>(event.message) > record::Phase::startup);
}

}  // namespace

std::vector<Stretch> startup_of(const std::vector<record::Event>& events, const plan::Plan& plan) {
  std::vector<Stretch> phases;
  std::vector<Stretch> steps;
  for (const record::Event& event : events) {
    const double time = event.time - events.front().time;
    if (!phases.empty()) phases.back().end = time;
    for (Stretch& step : steps) step.end = step.finished ? step.end : time;
    if (ends_startup(event)) break;

    if (event.type == record::EventType::phase)
      phases.push_back({replace_all(event.message, "_", " "), "phase", time, time, true});
    const plan::Step* step = plan.find_step(event.step);
    if (!step || step->stage == plan::Stage::teardown) continue;
    if (Stretch* known = find_by(steps, event.step, &Stretch::name)) {
      const bool has_done_its_task = step->lifetime == plan::Lifetime::task &&
                                     event.type == record::EventType::step_ended && event.data["code"] == Json(0);
      known->finished = known->finished || event.type == record::EventType::step_ready || has_done_its_task;
    } else if (event.type == record::EventType::step_started) {
      const bool is_worker = step->kind == plan::StepKind::worker;
      steps.push_back({event.step, is_worker ? step->role : std::string(name_of(step->kind)), time, time});
    }
  }
  append(phases, steps);
  return phases;
}

}  // namespace srtctl::report
