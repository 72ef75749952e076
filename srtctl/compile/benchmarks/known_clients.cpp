#include "srtctl/base/expansion.hpp"
#include "srtctl/base/regex.hpp"
#include "srtctl/compile/benchmarks/commands.hpp"

namespace srtctl::compile {
namespace {

/// The value that the step's program will find in the variable `name`.
std::string seen_by(const Job& job, const plan::Step& step, std::string_view name) {
  return step.env.get(name, job.variables.get(name));
}

/// Returns an empty list unless all elements are whole numbers above 0.
std::vector<int> concurrencies_in(std::string_view list) {
  std::vector<int> values;
  for (const std::string_view word : split_blanks(list)) {
    const auto value = parse_integer(word);
    if (!(value > 0) || !std::in_range<int>(*value)) return {};
    values.push_back(static_cast<int>(*value));
  }
  return values;
}

/// Returns `folder` relative to the job's logs, or nothing if it lies outside them.
std::optional<Path> below_logs(const Job& job, const std::string& folder) {
  const std::string path = path_from("/", folder == job.path("/logs") ? "/logs" : folder);
  return is_within(path, "/logs") ? std::optional(Path(path).lexically_relative("/logs")) : std::nullopt;
}

void describe_agentx(const Job& job, plan::Benchmark& benchmark, plan::Step& step) {
  // By default, the script writes its aggregate to the project's top folder, where jobs would overwrite each other's.
  // The script does not start without a name for the aggregate.
  const std::string folder = seen_by(job, step, "AGENTIC_OUTPUT_DIR");
  if (folder.empty() && !seen_by(job, step, "RESULT_FILENAME").empty())
    step.env["AGENTIC_OUTPUT_DIR"] = job.path("/logs");
  benchmark.owes_results = folder.empty() || below_logs(job, folder) == Path(".");
  benchmark.replay_folder = below_logs(job, seen_by(job, step, "RESULT_DIR")).value_or("agentic");
  const auto share = parse_number(seen_by(job, step, "AIPERF_FAILED_REQUEST_THRESHOLD"));
  if (share >= 0 && share <= 1) benchmark.most_failed_share = *share;
}

void describe_lengths(const Job& job, plan::Workload& load, const plan::Step& step) {
  for (const auto& [name, length] : {std::pair{"ISL", &load.isl}, {"OSL", &load.osl}}) {
    if (const std::vector<int> given = concurrencies_in(seen_by(job, step, name)); given.size() == 1)
      *length = given[0];
  }
}

bool runs_load_generator(std::string_view command) {
  static const Regex pattern = *Regex::compile(R"((srtctl|SRTCTL_BIN)["'}]*\s+bench\s|sa-bench/bench\.sh)");
  return pattern.found_in(command);
}

}  // namespace

void recognise_client(const Job& job, const recipe::Benchmark& given, plan::Benchmark& benchmark, plan::Step& step) {
  benchmark.client = inferencex::client_of_command(given.command);
  if (benchmark.client == plan::Client::command) {
    benchmark.owes_results = !benchmark.concurrencies.empty() && runs_load_generator(given.command);
    return;
  }
  // These scripts take their concurrencies from variables, whatever the recipe lists.
  const bool is_for_one_node = contains(given.command, "single_node/");
  const std::string list = is_for_one_node ? "" : seen_by(job, step, inferencex::kConcurrencyList);
  if (auto run = concurrencies_in(list.empty() ? seen_by(job, step, "CONC") : list); !run.empty())
    benchmark.concurrencies = std::move(run);
  if (benchmark.client == plan::Client::agentx) return describe_agentx(job, benchmark, step);
  benchmark.owes_results = !is_for_one_node || below_logs(job, seen_by(job, step, "RESULT_DIR"));
  describe_lengths(job, benchmark.load, step);
}

void add_scoring(Job& job, plan::Benchmark& benchmark, const plan::Step& step) {
  const auto is_known_script = [](const std::string& word) {
    return word.ends_with("/run-lm-eval.sh") || word.ends_with("multi_node/srt_eval.sh") ||
           word.ends_with("/in-own-workspace.sh");
  };
  if (std::ranges::none_of(step.argv, is_known_script)) return;
  const auto given = inferencex::read_thresholds(job.workspace_files(), job.variables.get("MODEL_PREFIX"));
  if (!given) job.error("name", "bad-value", "{}", given.error().message);
  const auto& labels = job.workflow.labels;
  benchmark.scoring =
      given.value_or(std::nullopt).value_or(plan::Scoring{.usual_threshold = labels ? inferencex::kUsualThreshold : 0});
  if (labels && labels->multinode) benchmark.scoring->concurrencies = concurrencies_in(seen_by(job, step, "EVAL_CONC"));
}

}  // namespace srtctl::compile
