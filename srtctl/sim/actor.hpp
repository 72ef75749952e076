#pragma once

#include <memory>
#include <set>

#include "srtctl/net/http_server.hpp"
#include "srtctl/plan/plan.hpp"

namespace srtctl::sim {

using Exchange = std::shared_ptr<net::HttpExchange>;

/// What a simulated task knows about its job and its step, and the faults that have struck it.
struct Scene {
  EventLoop& loop;
  const plan::Plan& plan;
  const plan::Step& step;
  std::string node;

  double slowness = 1;
  bool is_stalled = false;
  bool has_crashed = false;  // If set, the task's streams end in an error event.
  int failing_every = 0;     // If this is N, every Nth request ends in an error event.
  std::set<int> throttled_gpus;
};

/// The behaviour of one kind of simulated step. This base class is a service that only answers readiness checks.
class Actor {
 public:
  virtual ~Actor() = default;

  /// Returns false for a request that the actor does not handle. answer_probe() then answers it.
  virtual bool answer(const Exchange&) { return false; }
  /// The fraction of the workers of `role` that this actor sees running. An empty role means all workers.
  virtual double share_up(std::string_view /*role*/) const { return 1; }
};

std::unique_ptr<Actor> make_engine(const Scene& scene);
std::unique_ptr<Actor> make_frontend(const Scene& scene);
std::unique_ptr<Actor> make_proxy(const Scene& scene);
std::unique_ptr<Actor> make_sensors(const Scene& scene);

/// Replaces a third-party benchmark or eval. It sends a few real requests to the job's API, which must all succeed. If
/// srtctl reads the real client's results, it also writes that client's files.
Result<> stand_in_for_benchmark(const plan::Plan& plan, const plan::Step& step);

bool listens_on(const plan::Step& step, int port);

void respond_json(const Exchange& exchange, const Json& body, int status = 200);
void respond_error(const Exchange& exchange, int status, std::string_view message);

/// Answers a request so that the plan's readiness check for that path passes, as far as the workers are running.
void answer_probe(const Scene& scene, const Actor& actor, const Exchange& exchange);

/// Writes a line to the step's log.
void say(std::string_view line);

}  // namespace srtctl::sim
