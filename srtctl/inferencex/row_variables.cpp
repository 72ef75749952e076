#include "srtctl/inferencex/row_variables.hpp"

#include <span>

#include "srtctl/base/shell.hpp"
#include "srtctl/inferencex/project_files.hpp"
#include "srtctl/inferencex/workflow.hpp"

namespace srtctl::inferencex {
namespace {

using matrix::plain_text;

/// A variable, the row's key that gives its value, and the value to use if that key is absent.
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
    if (const Json& size = row.fields[role]["gpus-per-worker"]; !size.is_null())
      out[to_upper(role) + "_GPUS_PER_WORKER"] = plain_text(size);
  }
  const std::string for_evals = row.is_on("eval-all-concs") ? out["CONC_LIST"] : plain_text(row["eval-conc"]);
  const bool is_eval_job = row.is_on("eval-only") && !for_evals.empty();
  out["CONC"] = !row.is_agentic() ? "" : is_eval_job ? for_evals : std::to_string(row.concurrencies().front());
  out["EVAL_CONC"] = for_evals.empty() ? std::to_string(std::ranges::max(row.concurrencies())) : for_evals;
  out["TOTAL_CPU_DRAM_GB"] = std::to_string(row["total-cpu-dram-gb"].integer().value_or(600));
}

std::string sizes_in_name(const Json& worker) {
  const auto size = [&](std::string_view key) { return worker[key].integer().value_or(1); };
  return fmt::format("tp{}-pp{}-dcp{}-pcp{}{}-ep{}", size("tp"), size("pp"), size("dcp-size"), size("pcp-size"),
                     size("dwdp-size") > 1 ? fmt::format("-dwdp{}", size("dwdp-size")) : "", size("ep"));
}

std::string result_filename(const matrix::Row& row, const std::string& runner_name, bool is_later_format) {
  const std::size_t fingerprint_digits = is_later_format ? std::string::npos : 16;
  // The earlier workflow never shortens a name. So srtctl shortens it only if a point's file name would be too long.
  const std::size_t longest = is_later_format ? 120 : 190;
  const auto role = [&](std::string_view name) {
    return fmt::format("{}-{}-dp{}-nw{}", name, sizes_in_name(row.fields[name]),
                       plain_text(row.fields[name]["dp-attn"]), plain_text(row.fields[name]["num-worker"]));
  };
  const std::string topology = row.is_multinode()
                                   ? role("prefill") + "_" + role("decode")
                                   : fmt::format("{}-dpa{}", sizes_in_name(row.fields), row.is_on("dp-attn"));
  const std::string fingerprint = row["recipe-fingerprint"].text().substr(0, fingerprint_digits);
  const std::string name = fmt::format("{}_{}_{}_{}_disagg-{}_spec-{}_conc{}_{}{}", row["exp-name"].text(),
                                       row["precision"].text(), row["framework"].text(), topology, row.is_on("disagg"),
                                       row["spec-decoding"].text(), join_numbers(row.concurrencies(), "x"), runner_name,
                                       fingerprint.empty() ? "" : "_recipe-" + fingerprint);
  return capped_name(name, longest);
}

/// Reads the lines `export NAME=VALUE`. The script is never run.
void add_runtime_settings(const matrix::Project& project, TextMap& out, Diagnostics& findings) {
  const Path file = project.at(kRuntimeSettings);
  const Result<std::string>& text = project.files->read(file);
  if (!text) return;
  const std::string lines = with_plain_lines(*text);
  for (const std::string_view written : split_lines(lines)) {
    const std::string_view line = trim(written);
    if (line.empty()) continue;
    const std::string_view first_word = split_blanks(line).front();
    if (first_word != "export" && !(contains(first_word, "=") && is_variable_name(split(first_word, '=').front())))
      continue;
    // An indented line may stand in a function or under a condition.
    const bool is_plain_export = written.starts_with("export") && first_word == "export";
    const Words words =
        shell_split(line.substr(0, line.ends_with('\'') ? line.size() : line.find(" #"))).value_or(Words());
    const std::size_t equals = words.size() == 2 ? words[1].find('=') : std::string::npos;
    const bool is_literal = contains(line, "='") || line.find_first_of("$`") == std::string_view::npos;
    if (is_plain_export && equals != std::string::npos && is_literal && is_variable_name(words[1].substr(0, equals))) {
      out[words[1].substr(0, equals)] = words[1].substr(equals + 1);
    } else {
      findings
          .warning({}, "unused-key", "`{}` is left out: only `export NAME='value'` at the start of a line is read",
                   printable(line))
          .where.file = file;
    }
  }
}

}  // namespace

TextMap variables_of_row(const matrix::Row& row, const std::string& runner_name, bool is_later_format) {
  TextMap out{{"RUNNER_NAME", runner_name},
              {"RESULT_FILENAME", result_filename(row, runner_name, is_later_format)},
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
    // With CONC_LIST set, AgentX would give its files the names of a multi-node job.
    if (row.is_agentic()) out.erase("CONC_LIST");
  }
  return out;
}

TextMap variables_of_workflow(const matrix::Matrix& matrix, const TextMap& submitter, Diagnostics& findings) {
  TextMap out{{"AIPERF_EXPERIMENTAL_FAST", submitter.get("AIPERF_EXPERIMENTAL_FAST", "0")}};
  if (matrix.is_later_format)
    out.update({{"THINKING_MODE", submitter.get("THINKING_MODE", "thinking_on")}, {"PORT", "8888"}});
  add_runtime_settings(matrix.project, out, findings);
  return out;
}

}  // namespace srtctl::inferencex
