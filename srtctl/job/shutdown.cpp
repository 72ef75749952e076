#include "srtctl/job/shutdown.hpp"

namespace srtctl::job {
namespace {

bool is_measuring(const plan::Step& step) { return step.stage == plan::Stage::measure; }
bool is_no_teardown(const plan::Step& step) { return step.stage != plan::Stage::teardown; }
bool is_any_step(const plan::Step&) { return true; }

}  // namespace

Shutdown::Shutdown(const Context& context, StepGraph* steps, NodeWatch& nodes, TelemetryWatch* telemetry,
                   std::function<bool()> keeps_servers, Callback on_done)
    : steps_(steps),
      nodes_(nodes),
      telemetry_(telemetry),
      keeps_servers_(std::move(keeps_servers)),
      on_done_(std::move(on_done)),
      first_turn_(context.loop) {
  nodes_.on_ended = [this] { update(); };
  nodes_.stop();
  if (telemetry_) telemetry_->restart_no_more();
  if (steps_) {
    // Kill the steps that have a task on a lost node, because they would never report their end. Teardown steps are
    // spared, because they still have work on the other nodes.
    steps_->kill([&](const plan::Step& step) {
      const auto is_lost = [&](const std::string& node) { return has(nodes_.lost_nodes(), node); };
      return is_no_teardown(step) ? std::ranges::any_of(step.nodes, is_lost) : std::ranges::all_of(step.nodes, is_lost);
    });
  }
  begin(Stretch::benchmark);
  first_turn_.after({}, [this] { update(); });
}

void Shutdown::begin(Stretch stretch) {
  stretch_ = stretch;
  if (stretch == Stretch::done) return on_done_();
  if (!steps_) return;
  if (stretch == Stretch::benchmark) steps_->stop(is_measuring);
  if (stretch == Stretch::servers) steps_->stop(is_no_teardown);
  if (stretch == Stretch::teardown) steps_->stop(is_any_step);
  if (stretch == Stretch::telemetry && telemetry_) {
    telemetry_->collector().benchmark_reaped();
    telemetry_->collector().finish([this](power::Outcome outcome) {
      power_outcome_ = std::move(outcome);
      update();
    });
  }
}

bool Shutdown::is_over() const {
  switch (stretch_) {
    case Stretch::benchmark:
      return !steps_ || !steps_->any_running(is_measuring);
    case Stretch::telemetry:
      return (!telemetry_ || power_outcome_) && !keeps_servers_();
    case Stretch::servers:
      return !steps_ || !steps_->any_running(is_no_teardown);
    case Stretch::teardown:
      return (!steps_ || !steps_->any_running(is_any_step)) && !nodes_.is_running();
    case Stretch::done:
      break;
  }
  return false;
}

void Shutdown::update() {
  while (is_over()) begin(static_cast<Stretch>(static_cast<int>(stretch_) + 1));
}

void Shutdown::kill_everything() {
  nodes_.kill();
  if (steps_) steps_->kill(is_any_step);
}

}  // namespace srtctl::job
