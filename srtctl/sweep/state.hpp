#pragma once

// sweep/ runs many jobs as one sweep: it submits them, caps how many run, retries failures, and resumes what is
// missing. There is no daemon, because a login node is no place for one. A sweep is a folder that holds the state
// defined here. Whoever holds the folder's lock may advance the sweep: `apply`, `wait`, or one of the sweep's own jobs.

#include <optional>

#include "srtctl/job/sharing.hpp"

namespace srtctl::sweep {

constexpr int kSweepFormat = 2;

struct Policy {
  int max_in_flight = 0;  // 0: no cap.
  bool canary = false;
  int retries = 0;
  int stop_after = 3;  // Jobs in a row that fail the same way. 0: never stop.
  job::Sharing sharing = job::Sharing::usual;
};
BOOST_DESCRIBE_STRUCT(Policy, (), (max_in_flight, canary, retries, stop_after, sharing))

/// One submission of an item.
struct Attempt {
  std::string job_id;
  int round = 0;     // -1 if it does not count as a try.
  int lane = 0;      // Under a cap, the jobs of a lane depend on one another.
  int position = 0;  // The order within the lane.
  bool released = false;
  std::string member;  // Its id in a job that several items share; empty in a job of its own.
  /// The name of the script of the item that the shared job was submitted for. Empty for that item itself, which alone
  /// stands for the job in a lane.
  std::string host_script;
};
BOOST_DESCRIBE_STRUCT(Attempt, (), (job_id, round, lane, position, released, member, host_script))

/// What one benchmark of an item is to deliver.
struct Wanted {
  std::string benchmark = std::string(record::kSoleBenchmark);
  std::vector<int> concurrencies;         // One that stands twice is wanted twice.
  std::vector<plan::SearchProbe> probes;  // What a search has done so far. Never stored: the verdicts tell.
};
BOOST_DESCRIBE_STRUCT(Wanted, (), (benchmark, concurrencies, probes))

/// One plan that is to be measured.
struct Item {
  std::string id;
  std::string digest;                      // Of the plan, so that a changed recipe is another item.
  std::string release;                     // The build of srtctl that made the digest.
  int program_format = plan::kPlanFormat;  // The format of plan that its copy of srtctl reads.
  std::string name;
  int nodes = 0;
  int gpus = 0;
  Seconds time_limit_s{0};
  std::vector<Wanted> wanted;
  job::ServerKey server;
  std::string partition;       // Several are joined by commas. Empty: the default one.
  std::string charged_to;      // Its account and QOS.
  std::string own_exclusions;  // The nodes that its recipe excludes,
  std::string required_nodes;  // those that it names,
  std::string own_dependency;  // and what it waits for.
  bool superseded = false;     // It is no longer among the recipes.
  bool skipped = false;        // It would only fail again, so this round leaves it.
  std::string refusal;         // Why sbatch did not take it in this round.
  std::vector<Attempt> attempts;
};
BOOST_DESCRIBE_STRUCT(Item, (),
                      (id, digest, release, program_format, name, nodes, gpus, time_limit_s, wanted, server, partition,
                       charged_to, own_exclusions, required_nodes, own_dependency, superseded, skipped, refusal,
                       attempts))

/// `sweep.json`.
struct State {
  int format = kSweepFormat;
  std::string source;  // What was asked for, by which `--resume` finds the sweep again.
  bool simulated = false;
  Policy policy;
  int round = 0;       // One more with each resume.
  std::string canary;  // The item that must serve before any other is released; empty once it has.
  std::string halted;  // Why nothing more is submitted in this round.
  Words excluded_nodes;
  Words refusals_told;  // What sbatch has said in this round.
  job::Home home;
  std::vector<Item> items;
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
  Path environment_file() const { return root / "environment.json"; }
  Path frozen(const Item& item) const { return root / "items" / (item.id + ".json.zst"); }
  /// Where a sweep of format 1 has the same, as plain JSON.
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
};

Path sweeps_folder(const Path& output_root);
/// The oldest first.
std::vector<Folder> list_sweeps(const Path& output_root);

}  // namespace srtctl::sweep
