#include "srtctl/job/inquest.hpp"

#include "srtctl/job/diagnosis.hpp"

namespace srtctl::job {
namespace {

/// If a server dies at once, the supervisor learns of it about as soon as the benchmark sees failed requests.
constexpr Seconds kQuickDeath{0.3};
/// This must stay short, because every GPU of the job idles for this long if a server hangs and does not end.
constexpr Seconds kSlowDeath{10};

/// A server that lacks /health, or speaks another protocol on that port, is still alive.
bool shows_a_dead_server(const net::HttpResponse& response) {
  using enum net::HttpResponse::Outcome;
  return response.outcome == answered ? response.status >= 500 : response.outcome != failed;
}

}  // namespace

Inquest::Inquest(const Context& context, Callback on_end)
    : context_(context), on_end_(std::move(on_end)), timer_(context.loop) {
  timer_.after(kQuickDeath, [this] { roll_call_.emplace(context_, [this](const auto& absent) { judge(absent); }); });
}

void Inquest::judge(const std::vector<RollCall::Absence>& absent) {
  const auto suspect = [&](const plan::Step& step, const std::string& sign) {
    // If the recipe allows a step to end, its silence is no evidence of a fault.
    if (finding_ || step.on_failure != plan::OnFailure::fail_job) return;
    finding_ = record::Cause{.phase = context_.journal.phase(),
                             .step = step.name,
                             .node = step.nodes[0],
                             .kind = record::Fault::server_stuck,
                             .summary = fmt::format("{} on {} stopped serving: {}", step.name, step.nodes[0], sign),
                             .retry = record::Retry::as_is};
  };
  for (const auto& [step, response] : absent) {
    if (shows_a_dead_server(response)) suspect(*step, "/health gave " + response.describe());
  }
  for (const plan::Step& step : context_.plan.steps) {
    if (!finding_ && step.kind == plan::StepKind::worker && has_logged_a_crash(step, context_.directory))
      suspect(step, "its log shows a crash");
  }
  if (finding_) context_.journal.say(finding_->summary + "; waiting for it to end");
  timer_.after(finding_ ? kSlowDeath - since(started_) : Seconds(0), on_end_);
}

}  // namespace srtctl::job
