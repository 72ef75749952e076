#include "srtctl/sweep/packed_job.hpp"

#include "srtctl/base/compression.hpp"
#include "srtctl/base/parallel.hpp"
#include "srtctl/base/sha256.hpp"
#include "srtctl/base/version.hpp"
#include "srtctl/job/preflight.hpp"

namespace srtctl::sweep {
namespace {

std::vector<Wanted> wanted_of(const plan::Plan& plan) {
  std::vector<Wanted> wanted;
  for (const plan::Benchmark& benchmark : plan.benchmarks) {
    if (!benchmark.is_optional) wanted.push_back({benchmark.name, benchmark.concurrencies});
  }
  return wanted;
}

Item item_for(const plan::Plan& plan, std::string digest) {
  const auto stated = [&](std::string_view option) {
    return replace_all(replace_all(plan.sbatch.at(0).get(option), "\"", ""), "'", "");
  };
  return {.digest = std::move(digest),
          .release = this_release(),
          .name = plan.name,
          .nodes = plan.nodes,
          .gpus = plan.gpus().allocated,
          .time_limit_s = plan.time_limit_s,
          .wanted = wanted_of(plan),
          .partition = stated("partition"),
          .charged_to = stated("account") + " " + stated("qos"),
          .own_exclusions = stated("exclude"),
          .required_nodes = stated("nodelist"),
          .own_dependency = stated("dependency")};
}

}  // namespace

job::Frozen PackedJob::unpack() const { return unpack_job(bytes).value(); }

PackedJob pack_job(const job::Frozen& frozen, PathCheck paths) {
  const plan::Plan& plan = frozen.plan;
  Json json = to_json(frozen);
  std::string bytes = compressed(dump_json(json, {.compact = true}));
  PackedJob packed{.item = item_for(plan, digest_of_plan(std::move(json.edit_members()["plan"]))),
                   .simulated = plan.simulated,
                   .output_root = Path(plan.job_directory).parent_path(),
                   .clusters = plan.sbatch.at(0).get("clusters"),
                   .most_gpu_hours = plan.most_gpu_hours(),
                   .site = plan.site,
                   .bytes = std::move(bytes)};
  packed.item.server = job::server_key_of(plan);
  if (!plan.site.preflight) return packed;
  packed.plugins = site::plugin_needs_of(plan);
  if (paths == PathCheck::look) packed.missing_paths = job::missing_paths(plan);
  return packed;
}

std::vector<PackedJob> pack_jobs(const std::vector<job::Frozen>& jobs, PathCheck paths) {
  std::vector<PackedJob> packed(jobs.size());
  parallel_for(jobs.size(), [&](std::size_t i) { packed[i] = pack_job(jobs[i], paths); });
  return packed;
}

Result<job::Frozen> unpack_job(std::string_view bytes) {
  return parse_json(TRY(decompressed(bytes))).and_then(job::frozen_from_json);
}

std::vector<job::ServerKey> servers_of(const std::vector<PackedJob>& jobs) {
  return mapped(jobs, [](const PackedJob& packed) { return packed.item.server; });
}

std::string digest_of_plan(Json plan) {
  // A user who resumes a sweep may add --hold-on-failure, which changes no result.
  plan.edit_members().erase("hold_on_failure_s");
  for (Json& benchmark : plan.edit_members()["benchmarks"].edit_items()) benchmark.edit_members().erase("labels");
  return sha256(dump_json(plan, {.compact = true})).substr(0, 16);
}

std::string this_release() { return fmt::format("{} {}", version(), build_commit()); }

}  // namespace srtctl::sweep
