#include "srtctl/job/socket_guard.hpp"

namespace srtctl::job {
namespace {

constexpr Seconds kListenerWatchPeriod{0.1};

}  // namespace

bool is_foreign_client(const plan::Plan& plan, const plan::Step& step) {
  const plan::Benchmark* benchmark = plan.benchmark_of_step(step.name);
  return benchmark ? benchmark->client != plan::Client::native : step.lifetime == plan::Lifetime::terminal;
}

SocketGuard::SocketGuard(const Context& context, plan::Plan& plan, int usual_api_port)
    : context_(context), timer_(context.loop) {
  const bool only_loopback = context.launcher.is_local() && !plan.simulated;
  for (plan::Step& step : plan.steps) {
    const bool follows_api = plan.health.port != usual_api_port && is_foreign_client(plan, step);
    if (!step.shell || (!only_loopback && !follows_api)) continue;
    if (only_loopback) step.env["SRTCTL_ONLY_LOOPBACK"] = "1";
    if (follows_api)
      step.env["SRTCTL_MOVED_API"] = fmt::format("{} {} {}", usual_api_port, plan.health.port, plan.health.address);
    const Path runtime = step.image.empty() ? context.directory.runtime() : plan::kRuntimeMount;
    step.before.insert(step.before.begin(), {".", runtime / "guard-sockets.sh"});
  }
  if (only_loopback) close_open_listeners();
}

/// This catches the programs that do not load the library, such as those that are linked statically.
void SocketGuard::close_open_listeners() {
  timer_.after(kListenerWatchPeriod, [this] { close_open_listeners(); });
  for (const node::Held& port : confiner_.confine_new_listeners()) {
    context_.journal.warn(
        fmt::format("{} listens on port {} beyond loopback, and this system does not let srtctl close "
                    "that port to the network",
                    port.holder, port.number));
  }
}

}  // namespace srtctl::job
