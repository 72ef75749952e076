#include "srtctl/job/roll_call.hpp"

namespace srtctl::job {
namespace {

/// SGLang's /health generates a token, which takes at least a second, and longer on a busy server.
constexpr Seconds kRollCallPatience{5};

/// The port on which a server reports its own health, or 0 if there is none.
int own_health_port(const plan::Step& step) {
  if (!step.leads_a_worker() && step.kind != plan::StepKind::frontend) return 0;
  return step.ports.get("sys", step.ports.get("http"));
}

}  // namespace

RollCall::RollCall(const Context& context, Handler on_end) : on_end_(std::move(on_end)) {
  for (const plan::Step& step : context.plan.steps) {
    const int port = own_health_port(step);
    if (port == 0) continue;
    ++open_;
    const std::string url = net::http_url(context.plan.find_host(step.nodes[0])->address, port, "/health");
    const auto on_response = [this, &step](const net::HttpResponse& response) {
      if (!response.ok()) absent_.push_back({&step, response});
      close_one();
    };
    context.http.send({.url = url, .timeout = kRollCallPatience}, lifeline_.guard(on_response));
  }
  context.loop.post(lifeline_.guard([this] { close_one(); }));
}

void RollCall::close_one() {
  if (--open_ > 0) return;
  std::ranges::sort(absent_, {}, [](const Absence& of) { return std::tie(of.step->kind, of.step->name); });
  std::exchange(on_end_, nullptr)(std::exchange(absent_, {}));
}

}  // namespace srtctl::job
