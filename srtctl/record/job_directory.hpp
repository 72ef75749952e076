#pragma once

// record/ defines what a job stores: the layout of its directory, its events, its kinds of fault, its windows and its
// verdict. job/ writes these records. sweep/, results/ and report/ read them, often in another process and with a later
// release of srtctl. The directory is all that they have in common, so a change here is a change of format
// (docs/formats.md).

#include <string>

#include "srtctl/base/files.hpp"

namespace srtctl::record {

/// This folder lies below a job's logs. It holds one folder for each of a recipe's `benchmarks`.
constexpr std::string_view kBenchmarksFolder = "benchmarks";

/// The paths of the files in a job's directory.
struct JobDirectory {
  Path root;

  Path logs() const { return root / "logs"; }
  Path plan() const { return root / "plan.json"; }
  Path events() const { return root / "events.jsonl"; }
  Path verdict() const { return root / "verdict.json"; }
  Path report() const { return root / "report.html"; }
  Path bundle() const { return root / "bundle.tar.zst"; }
  Path config() const { return root / "config.yaml"; }
  Path lockfile() const { return root / "recipe.lock.yaml"; }
  /// Whether `file` is a copy of the recipe: the submitted file, one of its variants, or the lock file.
  bool is_recipe_copy(const Path& file) const {
    return file == config() || file == lockfile() ||
           (file.filename().native().starts_with("config_") && file.extension() == ".yaml");
  }
  Path batch_script() const { return root / "sbatch_script.sh"; }
  Path metadata(const std::string& job_id) const { return root / (job_id + ".json"); }
  Path job_log(const std::string& job_id) const { return logs() / ("sweep_" + job_id + ".log"); }
  Path server_ready() const { return logs() / "server_ready.json"; }

  /// The files that the job runs from. They may hold secrets, so they are never bundled.
  Path runtime() const { return root / "runtime"; }
  /// What a benchmark prepares for itself: prompts and data sets, which can be gigabytes.
  Path scratch() const { return runtime() / "scratch"; }
  Path program() const { return runtime() / "bin/srtctl"; }
  Path frozen_plan() const { return runtime() / "plan.json"; }
  /// The recipe with its secrets. It exists only if `config()` had to be masked.
  Path unmasked_config() const { return runtime() / "config.yaml"; }
  /// The secrets of the supervisor's environment. It exists until the logs have been masked.
  Path inherited_secrets() const { return runtime() / "secrets.json"; }
  /// A supervisor leaves this empty file if the disk had no room for its verdict.
  Path disk_full_mark() const { return runtime() / "disk-full"; }
  /// Locked while `srtctl bench` measures a `--serve-only` job.
  Path bench_lock() const { return runtime() / "bench.lock"; }
  /// Locked for as long as the supervisor lives.
  Path supervisor_lock() const { return runtime() / "supervisor.lock"; }
};

}  // namespace srtctl::record
