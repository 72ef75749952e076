#pragma once

// How the simulated programs find the workers and learn their state.

#include <vector>

#include "srtctl/net/http_client.hpp"
#include "srtctl/net/http_stream.hpp"
#include "srtctl/plan/plan.hpp"

namespace srtctl::sim {

constexpr std::string_view kStatePath = "/sim/state";

/// What a worker's leader answers at kStatePath.
struct WorkerState {
  bool up = false;
  double load = 0;          // From 0 to 1.
  double load_seconds = 0;  // The integral of `load` since the worker started.
};
BOOST_DESCRIBE_STRUCT(WorkerState, (), (up, load, load_seconds))

/// The steps of one role and index.
struct Worker {
  const plan::Step* leader = nullptr;
  std::vector<const plan::Step*> steps;
  net::Endpoint endpoint;  // The endpoint of the worker's leader.
  WorkerState state;
};

/// Where the first task of `step` answers.
net::Endpoint endpoint_of(const plan::Plan& plan, const plan::Step& step);
std::vector<Worker> workers_of(const plan::Plan& plan);

/// A group of workers, and the state that each last reported.
class Roster {
 public:
  Roster(EventLoop& loop, std::vector<Worker> workers) : client_(loop), workers_(std::move(workers)) {}

  const std::vector<Worker>& workers() const { return workers_; }
  /// Asks every worker for its state. A worker that refuses the connection is down. A worker that is slow to answer
  /// keeps its last state.
  void refresh(Seconds patience, const Callback& on_done);

 private:
  net::HttpClient client_;
  std::vector<Worker> workers_;
};

}  // namespace srtctl::sim
