#pragma once

// Loading a model takes longer than most benchmarks, so recipes with the same server run in one job. Whether two
// servers are the same is decided from their compiled plans. These functions only compute, and submit nothing.

#include "srtctl/job/freeze.hpp"
#include "srtctl/plan/members.hpp"

namespace srtctl::job {

/// With `usual`, fixed-length benchmarks and evals share jobs. With `all`, agentic runs and the user's own commands do
/// too.
BOOST_DEFINE_ENUM_CLASS(Sharing, none, usual, all)

/// What decides whether a plan can share a job with another.
struct ServerKey {
  /// A digest of the allocation, the images, mounts and generated files, and every step but the client's. Empty for a
  /// plan that never shares, such as one that only serves.
  std::string server;
  std::string sensors;       // A digest of the plan's telemetry. An eval can share a job whatever the telemetry is.
  bool only_scores = false;  // All the plan's benchmarks are evals.
  bool is_unusual = false;   // The plan shares a job only under `all`.
  Seconds time_limit_s{0};
  int benchmarks = 0;
  int gpus = 0;
};
BOOST_DESCRIBE_STRUCT(ServerKey, (), (server, sensors, only_scores, is_unusual, time_limit_s, benchmarks, gpus))

ServerKey server_key_of(const plan::Plan& plan);

/// A job that is being filled with members.
class Company {
 public:
  /// `longest` is the longest time limit that a job may ask for, or 0 if there is no such bound.
  Company(const ServerKey& first, Sharing sharing, Seconds longest)
      : all_(first), sharing_(sharing), longest_(longest) {}

  /// Adds `key` if it has the same server, and the job has room for it. Returns whether it was added.
  bool admit(const ServerKey& key);

 private:
  ServerKey all_;  // The key of the members so far, with their time limits and benchmarks added up.
  Sharing sharing_;
  Seconds longest_;
};

/// Groups `keys` into jobs, and returns the positions of each job's members. It ignores the partitions' time limits.
std::vector<std::vector<std::size_t>> companies_of(const std::vector<ServerKey>& keys, Sharing sharing);

/// "Sharing servers saves 3 of 8 model loads, 40.0 % by GPUs, and leaves 5 jobs". Empty if it saves none.
std::string describe_saving(const std::vector<ServerKey>& keys, Sharing sharing);

/// One job that runs the benchmarks of all `jobs` in this order, except that evals come last. Their time limits add up.
/// The plan's members are in the order of `jobs`.
Frozen shared_job(std::vector<Frozen> jobs);

}  // namespace srtctl::job
