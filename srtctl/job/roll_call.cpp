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

struct RollCall::Round {
  Handler on_end;
  std::vector<Absence> absent;
  std::size_t open = 1;

  void close_one() {
    if (--open > 0) return;
    std::ranges::sort(absent, {}, [](const Absence& of) { return std::tie(of.step->kind, of.step->name); });
    on_end(absent);
  }
};

RollCall::RollCall(const Context& context, Handler on_end)
    : round_(std::make_shared<Round>(Round{std::move(on_end)})), timer_(context.loop) {
  for (const plan::Step& step : context.plan.steps) {
    if (own_health_port(step) == 0) continue;
    ++round_->open;
    const std::string url =
        net::http_url(context.plan.find_host(step.nodes[0])->address, own_health_port(step), "/health");
    context.http.send({.url = url, .timeout = kRollCallPatience},
                      [weak = std::weak_ptr(round_), &step](const net::HttpResponse& response) {
                        const auto round = weak.lock();
                        if (!round) return;
                        if (!response.ok()) round->absent.push_back({&step, response});
                        round->close_one();
                      });
  }
  timer_.after({}, [round = round_] { round->close_one(); });
}

}  // namespace srtctl::job
