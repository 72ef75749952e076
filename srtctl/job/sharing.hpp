#pragma once

// Loading a model takes longer than most benchmarks, so recipes whose servers are the same run in one job. Sameness
// comes from their compiled plans. Nothing here acts.

#include "srtctl/job/freeze.hpp"
#include "srtctl/plan/members.hpp"

namespace srtctl::job {

/// `usual`: fixed-length benchmarks and evals share. `all`: agentic runs and the user's own commands do too.
BOOST_DEFINE_ENUM_CLASS(Sharing, none, usual, all)

/// What decides whether a plan can share a job with another.
struct ServerKey {
  /// A digest of the allocation, the images, mounts and generated files, and every step but the client's. Empty for a
  /// plan that never shares, such as one that only serves.
  std::string server;
  std::string sensors;       // A digest of its telemetry. An eval can run beside any.
  bool only_scores = false;  // It has no benchmark but evals.
  bool is_unusual = false;   // It shares only under `all`.
  Seconds time_limit_s{0};
  int benchmarks = 0;
  int gpus = 0;
};
BOOST_DESCRIBE_STRUCT(ServerKey, (), (server, sensors, only_scores, is_unusual, time_limit_s, benchmarks, gpus))

ServerKey server_key_of(const plan::Plan& plan);

std::vector<ServerKey> server_keys_of(const std::vector<Frozen>& jobs);

/// A job that is being filled with members.
class Company {
 public:
  /// `longest` is the most time that a job may ask for; 0 for no limit.
  Company(const ServerKey& first, Sharing sharing, Seconds longest)
      : all_(first), sharing_(sharing), longest_(longest) {}

  /// Takes `key` in if it has the same server, and there is room.
  bool admit(const ServerKey& key);

 private:
  ServerKey all_;
  Sharing sharing_;
  Seconds longest_;
};

/// The jobs that `keys` make, each as the positions of its members. No partition's time limit is taken into account.
std::vector<std::vector<std::size_t>> companies_of(const std::vector<ServerKey>& keys, Sharing sharing);

/// "Sharing servers saves 3 of 8 model loads, 40.0 % by GPUs, and leaves 5 jobs". Empty if it saves none.
std::string describe_saving(const std::vector<ServerKey>& keys, Sharing sharing);

/// One job that runs the benchmarks of all `jobs` in this order, except that evals come last. Their time limits add up.
/// The plan's members are in the order of `jobs`.
Frozen shared_job(std::vector<Frozen> jobs);

}  // namespace srtctl::job
