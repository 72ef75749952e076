#pragma once

// sweep/ runs many jobs as one sweep: it submits them, caps how many run, retries failures, and resumes what is
// missing. There is no daemon, because a login node is no place for one. A sweep is a folder that holds the state
// defined here. Whoever holds the folder's lock may advance the sweep: `apply`, `wait`, or one of the sweep's own jobs.

#include "srtctl/job/sharing.hpp"
#include "srtctl/sweep/job_view.hpp"

namespace srtctl::sweep {

constexpr int kSweepFormat = 2;

struct Policy {
  int max_in_flight = 0;  // 0 means no cap.
  bool canary = false;
  int retries = 0;
  int stop_after = 3;  // The sweep stops after this many jobs in a row fail in the same way. 0 means never.
  job::Sharing sharing = job::Sharing::usual;
};
BOOST_DESCRIBE_STRUCT(Policy, (), (max_in_flight, canary, retries, stop_after, sharing))

/// One submission of an item.
struct Attempt {
  std::string job_id;
  int round = 0;     // -1 if the attempt does not count as a try.
  int lane = 0;      // Under a cap, the jobs of a lane depend on one another.
  int position = 0;  // The order within the lane.
  bool released = false;
  std::string member;  // The item's id in a job that several items share. Empty in a job of its own.
  /// A shared job is submitted for one of its items, the host. This is the name of the host's script, and is empty for
  /// the host itself. Only the host represents the job in a lane.
  std::string host_script;
  JobView job;  // How the job stands now. view_sweep() fills it in, and it is never stored.
};
BOOST_DESCRIBE_STRUCT(Attempt, (), (job_id, round, lane, position, released, member, host_script))

/// What one benchmark of an item is to deliver.
struct Wanted {
  std::string benchmark = std::string(record::kSoleBenchmark);
  std::vector<int> concurrencies;  // A concurrency that is listed twice is wanted twice.
  /// The points that a search has measured. They are read from the verdicts, and never stored.
  std::vector<plan::SearchProbe> probes;
};
BOOST_DESCRIBE_STRUCT(Wanted, (), (benchmark, concurrencies, probes))

/// One plan that is to be measured.
struct Item {
  std::string id;
  std::string digest;                      // The digest of the plan. So a changed recipe becomes another item.
  std::string release;                     // The build of srtctl that made the digest.
  int program_format = plan::kPlanFormat;  // The plan format that the item's copy of srtctl reads.
  std::string name;
  int nodes = 0;
  int gpus = 0;
  Seconds time_limit_s{0};
  std::vector<Wanted> wanted;
  job::ServerKey server;
  std::string partition;       // Several partitions are joined by commas. Empty for the default partition.
  std::string charged_to;      // The item's account and QOS.
  std::string own_exclusions;  // The nodes that the recipe excludes.
  std::string required_nodes;  // The nodes that the recipe asks for.
  std::string own_dependency;  // The dependency that the recipe states.
  bool superseded = false;     // The item is no longer among the sweep's recipes.
  bool skipped = false;        // The item would only fail again, so this round does not run it.
  std::string refusal;         // Why sbatch refused the item in this round.
  std::vector<Attempt> attempts;

  /// The job of the latest attempt.
  const JobView& latest() const { return attempts.back().job; }
};
BOOST_DESCRIBE_STRUCT(Item, (),
                      (id, digest, release, program_format, name, nodes, gpus, time_limit_s, wanted, server, partition,
                       charged_to, own_exclusions, required_nodes, own_dependency, superseded, skipped, refusal,
                       attempts))

/// `sweep.json`.
struct State {
  int format = kSweepFormat;
  std::string source;  // What the sweep was made from. `--resume` finds the sweep by it.
  bool simulated = false;
  Policy policy;
  int round = 0;       // Rises by one with each resume.
  std::string canary;  // The item that must serve before any other is released. Empty once it has served.
  std::string halted;  // Why nothing more is submitted in this round.
  Words excluded_nodes;
  Words refusals_told;  // The messages of sbatch that were shown in this round.
  job::Home home;
  std::vector<Item> items;

  launch::Controller controller() const { return {home.cluster}; }
};
BOOST_DESCRIBE_STRUCT(State, (),
                      (format, source, simulated, policy, round, canary, halted, excluded_nodes, refusals_told, home,
                       items))

/// `<output root>/.sweeps/<id>`.
struct Folder {
  Path root;

  std::string id() const { return root.filename(); }
  Path state_file() const { return root / "sweep.json"; }
  Path output_root() const { return root.parent_path().parent_path(); }
  /// An empty file, which even a full disk has room for. While it exists, the sweep is held.
  Path disk_full_mark() const { return root / "disk-full"; }
  Path frozen(const Item& item) const { return root / "items" / (item.id + ".json.zst"); }
  /// Where a sweep of format 1 keeps the frozen job, as plain JSON.
  Path frozen_in_format_1(const Item& item) const { return root / "items" / (item.id + ".json"); }
  Path program(const Item& item) const { return root / "items" / (item.id + ".program"); }
  /// Each attempt has a script of its own, whose path marks the job as ours in the queue.
  Path script(const Item& item, std::size_t attempt) const {
    const bool is_guest = attempt < item.attempts.size() && !item.attempts[attempt].host_script.empty();
    if (is_guest) return root / "scripts" / item.attempts[attempt].host_script;
    return root / "scripts" / fmt::format("{}-{}.sh", item.id, attempt + 1);
  }
  bool owns_script(std::string_view path) const { return contains(path, "/" + id() + "/scripts/"); }
  Path job_link(const std::string& job_id) const { return root / "jobs" / job_id; }
  record::JobDirectory job(const std::string& job_id) const { return {output_root() / job_id}; }

  Result<Descriptor> lock() const { return lock_file(root / "lock"); }
  Result<State> load() const;
  Result<> save(const State& state) const;

  /// Stores this process's variables with the sweep, apart from its secrets.
  Result<> keep_environment() const;
  /// The environment for sbatch: the stored variables, and the secrets of this process.
  TextMap environment() const;
};

Path sweeps_folder(const Path& output_root);
/// Lists the sweeps of an output folder, the oldest first.
std::vector<Folder> list_sweeps(const Path& output_root);

}  // namespace srtctl::sweep
