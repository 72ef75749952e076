#include "srtctl/inferencex/workflow.hpp"

#include <utility>

#include "srtctl/base/sha256.hpp"

namespace srtctl::inferencex {
namespace {

/// Reads variables, and goes on after a mistake, so that all mistakes are reported together.
class Variables {
 public:
  explicit Variables(const TextMap& environment) : environment_(environment) {}

  bool has(const std::string& name) const { return environment_.contains(name); }
  std::string optional(const std::string& name) const { return environment_.get(name); }
  bool is_true(const std::string& name) const { return to_lower(optional(name)) == "true"; }

  std::string text(const std::string& name) {
    if (!has(name)) complain(name + " is not set");
    return optional(name);
  }

  int count(const std::string& name, int least = 0) {
    constexpr int kMost = 10'000'000;
    const auto value = parse_integer(trim(text(name)));
    if (value >= least && value <= kMost) return static_cast<int>(*value);
    if (has(name)) complain(fmt::format("{} must be a whole number from {} to {}", name, least, kMost));
    return 1;
  }

  int size(const std::string& name) { return optional(name).empty() ? 1 : count(name, 1); }
  void complain(std::string mistake) { mistakes_.push_back(std::move(mistake)); }
  const Words& mistakes() const { return mistakes_; }

 private:
  const TextMap& environment_;
  Words mistakes_;
};

plan::WorkerLabels worker_of_one_node(Variables& variables) {
  return {.tp = variables.count("TP", 1),
          .pp = variables.size("PP_SIZE"),
          .dcp = variables.size("DCP_SIZE"),
          .pcp = variables.size("PCP_SIZE"),
          .ep = variables.count("EP_SIZE"),
          .dp_attention = variables.text("DP_ATTENTION")};
}

plan::WorkerLabels workers_of_role(const std::string& prefix, Variables& variables) {
  return {.workers = variables.count(prefix + "NUM_WORKERS"),
          .tp = variables.count(prefix + "TP"),
          .pp = variables.size(prefix + "PP_SIZE"),
          .dcp = variables.size(prefix + "DCP_SIZE"),
          .pcp = variables.size(prefix + "PCP_SIZE"),
          .ep = variables.count(prefix + "EP"),
          .dp_attention = variables.text(prefix + "DP_ATTN"),
          .hardware = variables.optional(prefix + "HARDWARE")};
}

Json router_of(Variables& variables) {
  const std::string text = variables.optional("ROUTER_METADATA");
  if (text.empty() || text == "null") return {};
  Json router = parse_json(text).value_or(Json());
  if (router.members().size() != 2 || router["name"].text().empty() || router["version"].text().empty()) {
    variables.complain("ROUTER_METADATA must be a JSON object with exactly a `name` and a `version`");
  }
  return router;
}

plan::Labels read_labels(Variables& variables) {
  plan::Labels labels{
      .result_name = variables.text("RESULT_FILENAME"),
      .runner = variables.text("RUNNER_TYPE"),
      .image = variables.text("IMAGE"),
      .model_prefix = variables.text("MODEL_PREFIX"),
      .framework = variables.text("FRAMEWORK"),
      .precision = variables.text("PRECISION"),
      .spec_decoding = variables.text("SPEC_DECODING"),
      .recipe_fingerprint = variables.optional("RECIPE_FINGERPRINT"),
      .kv_transfer = variables.optional("KV_P2P_TRANSFER"),
      .router = router_of(variables),
      .isl = variables.count("ISL"),
      .osl = variables.count("OSL"),
      .disaggregated = to_lower(variables.text("DISAGG")) == "true",
      // Only the single-node workflow sets TP, and not every workflow sets IS_MULTINODE.
      .multinode = variables.is_true("IS_MULTINODE") || variables.has("PREFILL_TP") || !variables.has("TP"),
      .power_producer = variables.optional("POWER_PRODUCER_SHA")};
  if (labels.multinode) {
    labels.prefill = workers_of_role("PREFILL_", variables);
    labels.decode = workers_of_role("DECODE_", variables);
  } else {
    labels.prefill = worker_of_one_node(variables);
    if (labels.disaggregated) variables.complain("DISAGG needs IS_MULTINODE");
  }
  if (labels.prefill.hardware.empty() != labels.decode.hardware.empty()) {
    variables.complain("PREFILL_HARDWARE and DECODE_HARDWARE must be set together");
  }
  labels.mistakes = variables.mistakes();
  return labels;
}

}  // namespace

Workflow read_workflow(const TextMap& variables) {
  Variables reader(variables);
  Workflow workflow{reader.is_true("RUN_EVAL"), reader.is_true("EVAL_ONLY"), reader.optional("INFMAX_WORKSPACE")};
  if (!reader.optional("RESULT_FILENAME").empty()) workflow.labels = read_labels(reader);
  return workflow;
}

TextMap variables_for_eval(const TextMap& variables) {
  constexpr std::string_view kNames =
      "RUN_EVAL EVAL_ONLY IS_MULTINODE FRAMEWORK PRECISION MODEL_PREFIX RUNNER_TYPE RESULT_FILENAME SPEC_DECODING "
      "ISL OSL MODEL MODEL_PATH MAX_MODEL_LEN EVAL_MAX_MODEL_LEN PREFILL_TP PREFILL_EP PREFILL_DP_ATTN "
      "PREFILL_NUM_WORKERS DECODE_TP DECODE_EP DECODE_DP_ATTN DECODE_NUM_WORKERS EVAL_CONC";
  TextMap chosen;
  for (const std::string_view name : split(kNames, ' ')) {
    if (std::string value = variables.get(name); !value.empty()) chosen[name] = std::move(value);
  }
  return chosen;
}

bool follows_the_points(std::string_view variable) {
  return is_one_of(variable, {"CONC", "CONC_LIST", "EVAL_CONC", "RESULT_FILENAME", "RECIPE_FINGERPRINT", "EXP_NAME"});
}

bool is_for_the_client(std::string_view variable) {
  // The last two name the row's recipe, whose content is in the plan.
  return follows_the_points(variable) || variable.starts_with("EVAL_") ||
         is_one_of(variable, {"RUN_EVAL", "ISL", "OSL", "RANDOM_RANGE_RATIO", "DURATION", "POWER", "REQUIRE_POWER",
                              "SRT_RECIPE", "CONFIG_FILE"});
}

std::string capped_name(const std::string& name, std::size_t limit) {
  constexpr std::size_t kDigits = 20;
  if (name.size() <= limit) return name;
  const std::string digest = sha256(name).substr(0, std::min(kDigits, limit));
  return limit <= kDigits ? digest : name.substr(0, limit - kDigits - 1) + "-" + digest;
}

}  // namespace srtctl::inferencex
