#include "srtctl/launch/slurm_queue.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include "srtctl/base/environment.hpp"
#include "srtctl/launch/host_list.hpp"
#include "srtctl/launch/slurm_commands.hpp"
#include "srtctl/launch/slurm_environment.hpp"

namespace srtctl::launch {
namespace {

constexpr Seconds kCallLimit{120};

Result<> change_pending_jobs(const Controller& controller, const Words& ids, Words argv) {
  if (ids.empty()) return {};
  const auto done = controller.ask(std::move(argv));
  if (done) return {};
  const std::string& said = done.error().message;
  const bool was_too_late =
      contains_any(said, {"already finished", "no longer pending", "Invalid job id", "already completing"});
  if (was_too_late && !is_controller_trouble(said)) return {};
  return fail(done.error());
}

TextMap directives_of(const plan::Plan& plan) { return plan.sbatch.empty() ? TextMap{} : plan.sbatch.front(); }

}  // namespace

bool QueuedJob::is_active() const {
  return !is_one_of(state, {"COMPLETED", "FAILED", "CANCELLED", "TIMEOUT", "NODE_FAIL", "PREEMPTED", "BOOT_FAIL",
                            "DEADLINE", "OUT_OF_MEMORY", "REVOKED"});
}

Result<std::string> Controller::ask(Words argv) const {
  // Drop the user's variables for these commands. They set filters and formats, which would hide what we ask for.
  TextMap environment = current_environment();
  environment.erase_keys([](std::string_view name) {
    return starts_with_any(name, {"SQUEUE_", "SCANCEL_", "SINFO_", "SACCT_"}) || name == "SLURM_CLUSTERS";
  });
  // Leave --clusters out on the job's own cluster. That option needs the accounting database, which compute nodes may
  // not reach.
  if (!cluster.empty() && cluster != environment.get("SLURM_CLUSTER_NAME"))
    argv.insert(argv.begin() + 1, "--clusters=" + cluster);
  return process::output_of({std::move(argv), std::move(environment)}, kCallLimit);
}

Result<TextMap> Controller::settings() const {
  const std::string config = TRY(ask({"scontrol", "show", "config"}));
  TextMap values;
  for (const std::string_view line : split_lines(config)) {
    if (const auto words = split_blanks(line); words.size() == 3)
      values.append(std::string(words[0]), std::string(words[2]));
  }
  return values;
}

Result<std::string> Controller::identity() const {
  const TextMap values = TRY(settings());
  return fmt::format("{} on {}", values.get("ClusterName"), values.get("SlurmctldHost[0]"));
}

Result<Queue> Controller::read_queue(const Path& folder) const {
  // Ask for the owner's jobs, so that another user who waits for a job does not conclude that it is gone.
  struct stat status{};
  const uid_t owner = ::stat(folder.c_str(), &status) == 0 ? status.st_uid : ::getuid();
  constexpr std::size_t kFieldsBeforeScript = 5;
  const std::string listing = TRY(ask({"squeue", "--noheader", "--all", "--states=all", fmt::format("--user={}", owner),
                                       "--format=%i|%T|%r|%M|%N|%o"}));
  Queue queue;
  for (const std::string_view line : split_lines(listing)) {
    const auto fields = split(line, '|');
    if (fields.size() <= kFieldsBeforeScript) continue;
    // A heterogeneous job is known by its first component.
    const auto id = split(fields[0], '+');
    if (id.size() > 1 && id[1] != "0") continue;
    queue[std::string(id[0])] = {std::string(id[0]),     std::string(fields[1]),
                                 std::string(fields[2]), std::string(fields[3]),
                                 std::string(fields[4]), std::string(fields[5].begin(), line.end())};
  }
  return queue;
}

Result<std::vector<Partition>> Controller::partitions(Hidden hidden) const {
  const std::string listing =
      TRY(ask({"sinfo", "--noheader", hidden == Hidden::included ? "--all" : "--hide", "--format=%P|%l|%s|%T|%N|%G"}));
  std::vector<Partition> found;
  for (const std::string_view line : split_lines(listing)) {
    const auto fields = split(line, '|');
    if (fields.size() != 6) continue;
    const std::string name = replace_all(fields[0], "*", "");
    auto partition = std::ranges::find(found, name, &Partition::name);
    if (partition == found.end()) {
      partition = found.insert(partition, {name, fields[0].ends_with('*'), std::string(fields[1])});
      if (const auto most = parse_integer(split(fields[2], '-').back()))
        partition->most_nodes = static_cast<int>(*most);
    }
    const Words nodes = expand_host_list(fields[4]).value_or(Words{});
    append(partition->nodes, nodes);
    if (!nodes.empty()) partition->node_by_resources[fields[5]] = nodes.front();
    if (is_one_of(fields[3].substr(0, 4), {"down", "drai", "fail", "futu", "inva"}))
      append(partition->nodes_out_of_service, nodes);
  }
  return found;
}

std::string Controller::accounted_state(const std::string& job_id) const {
  const std::string listing =
      ask({"sacct", "--noheader", "--allocations", "--parsable2", "--format=State", "--jobs=" + job_id}).value_or("");
  const auto words = split_blanks(listing);
  return words.empty() ? "" : std::string(words.front());
}

Answer Controller::submit_held(const plan::Plan& plan, const Path& script, Words options, const Path& directory,
                               const TextMap& environment) const {
  Words argv{"sbatch", "--parsable", "--hold"};
  if (!cluster.empty()) options.push_back("--clusters=" + cluster);
  append(argv, options);
  argv.push_back(script);
  const TextMap variables = sbatch_environment(environment, plan);
  const auto output = process::run({argv, variables, directory}, kCallLimit);
  if (!output) return tl::unexpected(Refusal{.said = output.error().message, .error = output.error()});
  return read_answer(*output, directives_of(plan), variables);
}

Result<> Controller::hold(const Words& ids) const {
  return change_pending_jobs(*this, ids, {"scontrol", "uhold", join(ids, ",")});
}

Result<> Controller::release(const Words& ids) const {
  return change_pending_jobs(*this, ids, {"scontrol", "release", join(ids, ",")});
}

Result<> Controller::cancel(const Words& ids) const {
  Words argv{"scancel"};
  append(argv, ids);
  return change_pending_jobs(*this, ids, argv);
}

Result<> Controller::update(const Words& ids, const std::string& assignment) const {
  return change_pending_jobs(*this, ids, {"scontrol", "update", "JobId=" + join(ids, ","), assignment});
}

Result<> require_sbatch() {
  if (process::find_program("sbatch")) return {};
  return fail("sbatch is not in PATH")
      .help(
          "run this on a login node of a Slurm cluster, or try the recipe on this machine with `srtctl run "
          "--simulate`");
}

Result<> test_submission(const plan::Plan& plan, const TextMap& environment) {
  const TextMap variables = sbatch_environment(environment, plan);
  const process::Output output =
      TRY(process::run({{"sbatch", "--test-only"}, variables, {}, batch_script(plan, "true")}, kCallLimit));
  if (output.exit.ok()) return {};
  return fail(read_answer(output, directives_of(plan), variables).error().error);
}

}  // namespace srtctl::launch
