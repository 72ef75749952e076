#include "srtctl/inferencex/row_variables.hpp"

#include <span>

#include "srtctl/base/shell.hpp"

namespace srtctl::inferencex {
namespace {

using matrix::plain_text;

/// A variable, the key that it comes from, and its value where that is absent.
struct RowVariable {
  std::string_view name;
  std::string_view key;
  std::string_view fallback;
};

constexpr RowVariable kOfAllRows[] = {{"IMAGE", "image"},
                                      {"MODEL", "model"},
                                      {"MODEL_PREFIX", "model-prefix"},
                                      {"FRAMEWORK", "framework"},
                                      {"PRECISION", "precision"},
                                      {"EXP_NAME", "exp-name"},
                                      {"SPEC_DECODING", "spec-decoding"},
                                      {"RECIPE_FINGERPRINT", "recipe-fingerprint"},
                                      {"KV_OFFLOADING", "kv-offloading"},
                                      {"KV_P2P_TRANSFER", "kv-p2p-transfer"},
                                      {"DISAGG", "disagg", "false"},
                                      {"RUN_EVAL", "run-eval", "false"},
                                      {"EVAL_ONLY", "eval-only", "false"},
                                      {"ISL", "isl", "0"},
                                      {"OSL", "osl", "0"},
                                      {"MAX_MODEL_LEN", "max-model-len", "0"},
                                      {"DURATION", "duration", "3600"},
                                      {"RUNNER_TYPE", "runner"},
                                      {"KV_OFFLOAD_BACKEND_METADATA", "kv-offload-backend"},
                                      {"ROUTER_METADATA", "router"},
                                      {"SCENARIO_TYPE", "scenario-type", "fixed-seq-len"}};
constexpr RowVariable kOfLaterRows[] = {{"SRT_RECIPE", "srt-recipe"},
                                        {"NODE_COUNT", "node-count"},
                                        {"DECODE_CPU_DRAM_GB", "decode-cpu-dram-gb"},
                                        {"EVAL_FRAMEWORK", "eval-framework"},
                                        {"EVAL_SUITE", "eval-suite"}};
constexpr RowVariable kOfSizes[] = {
    {"TP", "tp"}, {"PP_SIZE", "pp", "1"}, {"DCP_SIZE", "dcp-size", "1"}, {"PCP_SIZE", "pcp-size", "1"}};
constexpr RowVariable kOfOneNode[] = {
    {"EP_SIZE", "ep"}, {"DP_ATTENTION", "dp-attn"}, {"CONC", "conc"}, {"TOTAL_CPU_DRAM_GB", "total-cpu-dram-gb", "0"}};
constexpr RowVariable kOfRoles[] = {
    {"NUM_WORKERS", "num-worker"}, {"EP", "ep"}, {"DP_ATTN", "dp-attn"}, {"HARDWARE", "hardware"}};

void add_variables(std::span<const RowVariable> table, const Json& source, const std::string& prefix, TextMap& out) {
  for (const RowVariable& variable : table) {
    const Json& value = source[variable.key];
    out[prefix + std::string(variable.name)] = value.is_null() ? std::string(variable.fallback) : plain_text(value);
  }
}

void add_multinode_variables(const matrix::Row& row, TextMap& out) {
  for (const std::string_view role : {"prefill", "decode"}) {
    add_variables(kOfSizes, row.fields[role], to_upper(role) + "_", out);
    add_variables(kOfRoles, row.fields[role], to_upper(role) + "_", out);
  }
  const std::string for_evals = row.is_on("eval-all-concs") ? out["CONC_LIST"] : plain_text(row["eval-conc"]);
  const bool is_eval_job = row.is_on("eval-only") && !for_evals.empty();
  out["CONC"] = !row.is_agentic() ? "" : is_eval_job ? for_evals : std::to_string(row.concurrencies().front());
  // An empty one would hide the compiler's default.
  if (!for_evals.empty()) out["EVAL_CONC"] = for_evals;
  out["TOTAL_CPU_DRAM_GB"] = std::to_string(row["total-cpu-dram-gb"].integer().value_or(600));
}

std::string sizes_in_name(const Json& worker) {
  const auto size = [&](std::string_view key) { return worker[key].integer().value_or(1); };
  return fmt::format("tp{}-pp{}-dcp{}-pcp{}-ep{}", size("tp"), size("pp"), size("dcp-size"), size("pcp-size"),
                     size("ep"));
}

std::string result_filename(const matrix::Row& row, const std::string& runner_name) {
  constexpr std::size_t kFingerprintDigits = 16;
  const auto role = [&](std::string_view name) {
    return fmt::format("{}-{}-dp{}-nw{}", name, sizes_in_name(row.fields[name]),
                       plain_text(row.fields[name]["dp-attn"]), plain_text(row.fields[name]["num-worker"]));
  };
  const std::string topology = row.is_multinode()
                                   ? role("prefill") + "_" + role("decode")
                                   : fmt::format("{}-dpa{}", sizes_in_name(row.fields), row.is_on("dp-attn"));
  const std::string fingerprint = row["recipe-fingerprint"].text().substr(0, kFingerprintDigits);
  return fmt::format("{}_{}_{}_{}_disagg-{}_spec-{}_conc{}_{}{}", row["exp-name"].text(), row["precision"].text(),
                     row["framework"].text(), topology, row.is_on("disagg"), row["spec-decoding"].text(),
                     join_numbers(row.concurrencies(), "x"), runner_name,
                     fingerprint.empty() ? "" : "_recipe-" + fingerprint);
}

}  // namespace

Result<TextMap> variables_of_row(const matrix::Row& row, const std::string& runner_name) {
  TextMap out{{"RUNNER_NAME", runner_name},
              {"RESULT_FILENAME", result_filename(row, runner_name)},
              {"CONC_LIST", join_numbers(row.concurrencies(), " ")},
              {"KV_OFFLOAD_BACKEND", row["kv-offload-backend"]["name"].text()},
              {"RANDOM_RANGE_RATIO", "0.8"},
              {"REQUIRE_POWER", row.is_on("require-power") ? "1" : "0"},
              {"POWER", row.is_on("power") ? "1" : "0"},
              {"SCENARIO_SUBDIR", row.is_agentic() ? "agentic/" : "fixed_seq_len/"},
              {"IS_AGENTIC", row.is_agentic() ? "1" : "0"},
              {"IS_MULTINODE", row.is_multinode() ? "true" : "false"}};
  add_variables(kOfAllRows, row.fields, "", out);
  for (const RowVariable& variable : kOfLaterRows) {
    if (row.fields.contains(variable.key)) out[variable.name] = plain_text(row.fields[variable.key]);
  }
  if (row.is_multinode()) {
    add_multinode_variables(row, out);
  } else {
    add_variables(kOfSizes, row.fields, "", out);
    add_variables(kOfOneNode, row.fields, "", out);
    out["GPU_COUNT"] = std::to_string(row.gpus());
  }
  for (const auto& [name, value] : row.settings()) {
    if (!is_variable_name(name)) return fail("`{}` in `additional-settings` is no variable's name", printable(name));
    out[name] = value;
  }
  return out;
}

}  // namespace srtctl::inferencex
