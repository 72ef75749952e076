#include "srtctl/inferencex/project_files.hpp"

#include "srtctl/yaml/parse.hpp"

namespace srtctl::inferencex {
namespace {

constexpr std::string_view kEarlierAgentx = "benchmarks/multi_node/agentic_srt.sh";
constexpr std::string_view kLaterAgentx = "benchmarks/srt_agentic.sh";

Result<plan::Scoring> thresholds_in(const yaml::Node& root, const std::string& path, const std::string& model_prefix) {
  // A file with neither section lists the default thresholds directly.
  const yaml::Node& defaults = root.find("default") || root.find("models") ? root["default"] : root;
  plan::Scoring scoring{.usual_threshold = kUsualThreshold};
  for (const yaml::Node* tasks : {&defaults, &root["models"], &root["models"][model_prefix]}) {
    if (!tasks->is_map() && !tasks->is_null()) return fail("{}: `{}` must be a mapping", path, tasks->key);
  }
  for (const yaml::Node* tasks : {&defaults, &root["models"][model_prefix]}) {
    for (const yaml::Node& task : tasks->children) {
      const auto threshold = task.number() ? task.number() : parse_number(task.text);
      if (!(threshold >= 0 && threshold <= 1)) {
        return fail("{}: the threshold of `{}` must be a number from 0 to 1, not {}", path, task.key,
                    yaml::describe(task));
      }
      scoring.thresholds[task.key] = *threshold;
    }
  }
  return scoring;
}

}  // namespace

plan::Client client_of_command(std::string_view command) {
  if (contains_any(command, {kEarlierAgentx, kLaterAgentx})) return plan::Client::agentx;
  return contains(command, "_node/srt_fixed_sequence.sh") ? plan::Client::fixed_sequence : plan::Client::command;
}

bool reads_grace_period(std::string_view command, const ReadProjectFile& read) {
  const bool is_earlier = contains(command, kEarlierAgentx);
  const auto script = read(std::string(is_earlier ? kEarlierAgentx : kLaterAgentx));
  // The newest script only starts a Python package, which has always read it.
  if (!script || contains(*script, "-m infx.bench agentic")) return script || !is_earlier;
  return contains(*script + read("benchmarks/benchmark_lib.sh").value_or(""), "AIPERF_BENCHMARK_GRACE_PERIOD");
}

int readable_samples_version(const ReadProjectFile& read) {
  const std::string reader = read("infx/results/power/multinode.py").value_or("");
  return contains(reader, "temperature_c") ? 3 : contains(reader, "sm_active") ? 2 : 1;
}

Result<std::optional<plan::Scoring>> read_thresholds(const ReadProjectFile& read, const std::string& model_prefix) {
  for (const std::string path : {"infx/evals/thresholds.yaml", "utils/evals/thresholds.yaml"}) {
    const auto text = read(path);
    if (!text) continue;
    Diagnostics findings;
    const auto document = yaml::parse({path, *text}, findings);
    if (const Diagnostic* cause = findings.first_error())
      return fail("{}:{}: {}", path, cause->where.line, cause->message);
    if (!document || !document->root.is_map()) return fail("{} is not a YAML mapping", path);
    return TRY(thresholds_in(document->root, path, model_prefix));
  }
  return std::nullopt;
}

}  // namespace srtctl::inferencex
