#include "srtctl/launch/slurm_queue.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include "srtctl/base/environment.hpp"
#include "srtctl/launch/slurm_commands.hpp"
#include "srtctl/process/run.hpp"

namespace srtctl::launch {
namespace {

constexpr Seconds kCallLimit{120};

Result<> act_on(const Words& ids, Words argv) {
  if (!ids.empty()) TRY(ask_slurm(std::move(argv)));
  return {};
}

std::string help_for_refusal(const std::string& message) {
  constexpr std::pair<std::string_view, std::string_view> kAdvice[] = {
      {"--segment", "this Slurm is older than 24.05; set `use_segment_sbatch_directive: false` in the cluster file"},
      {"invalid account", "set `default_account` in the cluster file, or `slurm.account` in the recipe"},
      {"invalid partition",
       "set `default_partition` in the cluster file; `srtctl init` writes one from what sinfo shows"},
      {"generic resource", "if this cluster does not schedule GPUs, set `use_gpus_per_node_directive: false`"},
      {"node configuration", "no nodes have what the job asks for; compare `srtctl dry-run` with `sinfo`"},
      {"qos", "the job is larger than this account may run, or too many of its jobs are queued"},
  };
  const std::string lower = to_lower(message);
  for (const auto& [sign, advice] : kAdvice) {
    if (contains(lower, sign)) return std::string(advice);
  }
  return "";
}

Failure refusal_in(const process::Output& sbatch) {
  Words said;
  for (const std::string_view line : split_lines(trim(sbatch.err))) {
    if (!line.starts_with("Try \"sbatch"))
      said.push_back(replace_all(replace_all(line, "sbatch: ", ""), "error: ", ""));
  }
  return fail("sbatch refused the job: {}", said.empty() ? "it " + sbatch.exit.describe() : printable(join(said, "; ")))
      .help(help_for_refusal(sbatch.err));
}

}  // namespace

Result<std::string> ask_slurm(Words argv) {
  // A user's settings for these commands are filters and formats, which would hide what we ask for.
  TextMap environment;
  for (auto& [name, value] : current_environment()) {
    if (!is_one_of(split(name, '_').front(), {"SQUEUE", "SCANCEL", "SINFO", "SACCT"}))
      environment.append(name, std::move(value));
  }
  return process::output_of({std::move(argv), std::move(environment)}, kCallLimit);
}

bool QueuedJob::is_active() const {
  return !is_one_of(state, {"COMPLETED", "FAILED", "CANCELLED", "TIMEOUT", "NODE_FAIL", "PREEMPTED", "BOOT_FAIL",
                            "DEADLINE", "OUT_OF_MEMORY", "REVOKED"});
}

Result<Queue> read_queue(const Path& folder) {
  // A colleague who waits for a job must not take it for gone.
  struct stat status{};
  const uid_t owner = ::stat(folder.c_str(), &status) == 0 ? status.st_uid : ::getuid();
  constexpr std::size_t kFieldsBeforeScript = 5;
  const std::string listing = TRY(ask_slurm({"squeue", "--noheader", "--all", "--states=all",
                                             fmt::format("--user={}", owner), "--format=%i|%T|%r|%M|%N|%o"}));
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

int size_of_partition(const std::string& name) {
  const std::string listing =
      ask_slurm({"sinfo", "--noheader", name.empty() ? "--all" : "--partition=" + name, "--format=%P %D"}).value_or("");
  const auto words = split_blanks(listing);
  std::int64_t nodes = 0;
  for (std::size_t at = 0; at + 1 < words.size(); at += 2) {
    if (!name.empty() || words[at].ends_with('*')) nodes += parse_integer(words[at + 1]).value_or(0);
  }
  return static_cast<int>(nodes);
}

std::string accounted_state(const std::string& job_id) {
  const std::string listing =
      ask_slurm({"sacct", "--noheader", "--allocations", "--parsable2", "--format=State", "--jobs=" + job_id})
          .value_or("");
  const auto words = split_blanks(listing);
  return words.empty() ? "" : std::string(words.front());
}

Result<> require_sbatch() {
  if (process::find_program("sbatch")) return {};
  return fail("sbatch is not in PATH")
      .help(
          "run this on a login node of a Slurm cluster, or try the recipe on this machine with `srtctl run "
          "--simulate`");
}

Result<std::string> submit_held(const Path& script, const std::string& after, const Path& directory,
                                const TextMap& environment) {
  Words argv{"sbatch", "--parsable", "--hold"};
  if (!after.empty()) argv.push_back("--dependency=afterany:" + after);
  argv.push_back(script);
  const process::Output output = TRY(process::run({argv, sbatch_environment(environment), directory}, kCallLimit));
  // A site's wrapper or submit filter may print before the id.
  const auto lines = split_lines(trim(output.out));
  const std::string_view id = lines.empty() ? "" : split(lines.back(), ';').front();
  if (output.exit.ok() && parse_integer(id)) return std::string(id);
  if (output.timed_out) return fail("sbatch timed out");
  if (output.exit.ok()) return fail("sbatch gave no job id, but `{}`", printable(trim(output.out)));
  return refusal_in(output);
}

Result<> test_submission(const plan::Plan& plan, const TextMap& environment) {
  const process::Output output = TRY(process::run(
      {{"sbatch", "--test-only"}, sbatch_environment(environment), {}, batch_script(plan, "true")}, kCallLimit));
  if (output.exit.ok()) return {};
  return refusal_in(output);
}

bool is_controller_trouble(const Error& error) {
  constexpr std::string_view kSigns[] = {"timed out",       "Unable to contact slurm controller",
                                         "temporarily una", "Zero Bytes were",
                                         "Connection re",   "gave no job id"};
  return std::ranges::any_of(kSigns, [&](std::string_view sign) { return contains(error.message, sign); });
}

Result<> release_jobs(const Words& ids) { return act_on(ids, {"scontrol", "release", join(ids, ",")}); }

Result<> cancel_jobs(const Words& ids) {
  Words argv{"scancel"};
  append(argv, ids);
  return act_on(ids, argv);
}

Result<> update_jobs(const Words& ids, const std::string& assignment) {
  return act_on(ids, {"scontrol", "update", "JobId=" + join(ids, ","), assignment});
}

Result<> make_wait_for(const std::string& id, const std::string& after) {
  return update_jobs({id}, "Dependency=" + (after.empty() ? "" : "afterany:" + after));
}

}  // namespace srtctl::launch
