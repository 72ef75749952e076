#pragma once

#include <memory>
#include <set>

#include "srtctl/net/http_server.hpp"
#include "srtctl/plan/plan.hpp"

namespace srtctl::sim {

using Exchange = std::shared_ptr<net::HttpExchange>;

/// Where one task of a step plays, and the faults that have struck it.
struct Scene {
  EventLoop& loop;
  const plan::Plan& plan;
  const plan::Step& step;
  std::string node;

  double slowness = 1;
  bool is_stalled = false;
  bool has_crashed = false;  // Its streams end in an error event.
  int failing_every = 0;     // Each such request ends in an error event.
  std::set<int> throttled_gpus;
};

/// The behaviour of one kind of step. As it stands, a service that only answers its probes.
class Actor {
 public:
  virtual ~Actor() = default;

  /// False for a request that is not its own, which the plan's probes then decide.
  virtual bool answer(const Exchange&) { return false; }
  /// How many of the workers of `role` it sees up, as a fraction. An empty role means all.
  virtual double share_up(std::string_view /*role*/) const { return 1; }
};

std::unique_ptr<Actor> make_engine(const Scene& scene);
std::unique_ptr<Actor> make_frontend(const Scene& scene);
std::unique_ptr<Actor> make_proxy(const Scene& scene);
std::unique_ptr<Actor> make_sensors(const Scene& scene);

bool listens_on(const plan::Step& step, int port);

void respond_json(const Exchange& exchange, const Json& body, int status = 200);
void respond_error(const Exchange& exchange, int status, std::string_view message);

/// Answers as the probe of the plan that asks for this path wants it, as far as the workers are up.
void answer_probe(const Scene& scene, const Actor& actor, const Exchange& exchange);

/// A line of the step's log.
void say(std::string_view line);

}  // namespace srtctl::sim
