#include "srtctl/base/sha256.hpp"
#include "srtctl/changelog/planning.hpp"
#include "srtctl/matrix/binding.hpp"
#include "srtctl/matrix/recipe_lookup.hpp"
#include "srtctl/yaml/editing.hpp"

namespace srtctl::changelog {
namespace {

// The keys of each kind of object in a plan, in order. `=` gives the JSON that stands for an absent value, and a
// leading `+` marks a key that only the later format has.
constexpr std::string_view kFixedSingleKeys =
    "image +srt-recipe model model-prefix precision framework spec-decoding runner isl osl +require-power tp pp "
    "dcp-size pcp-size ep dp-attn conc max-model-len exp-name disagg run-eval eval-only=false +eval-framework "
    "+eval-suite router";
constexpr std::string_view kFixedMultiKeys =
    "image model model-prefix precision framework spec-decoding runner +srt-recipe +eval-srt-recipe +node-count isl "
    "osl +require-power=false +power=false prefill decode conc max-model-len exp-name disagg run-eval eval-only=false "
    "eval-conc eval-all-concs=false +eval-framework +eval-suite router kv-p2p-transfer";
constexpr std::string_view kAgenticSingleKeys =
    "image +srt-recipe model model-prefix precision framework runner tp pp dcp-size pcp-size ep dp-attn spec-decoding "
    "conc kv-offloading kv-offload-backend router total-cpu-dram-gb duration exp-name scenario-type run-eval eval-only "
    "+eval-framework +eval-suite";
constexpr std::string_view kAgenticMultiKeys =
    "image model model-prefix precision framework spec-decoding runner +srt-recipe +eval-srt-recipe +node-count "
    "+power=false prefill decode conc kv-offloading kv-offload-backend router kv-p2p-transfer total-cpu-dram-gb "
    "+decode-cpu-dram-gb=0 duration exp-name disagg scenario-type run-eval eval-only eval-conc +eval-framework "
    "+eval-suite";
constexpr std::string_view kWorkerKeys =
    "num-worker tp pp dcp-size pcp-size +dwdp-size=1 ep dp-attn hardware additional-settings=[]";
constexpr std::string_view kComponentKeys = "name version";

Json reshaped(const Json& object, std::string_view keys, bool is_later_format) {
  Json::Object out;
  for (std::string_view spec : split(keys, ' ')) {
    const bool has_default = contains(spec, "=") && (is_later_format || !spec.starts_with('+'));
    if (spec.starts_with('+')) spec.remove_prefix(1);
    const std::string key(spec.substr(0, spec.find('=')));
    const Json& value = object[key];
    if (value.is_object()) {
      out.append(
          key, reshaped(value, is_one_of(key, {"prefill", "decode"}) ? kWorkerKeys : kComponentKeys, is_later_format));
    } else if (!value.is_null()) {
      out.append(key, value);
    } else if (has_default) {
      out.append(key, *parse_json(spec.substr(key.size() + 1)));
    }
  }
  return out;
}

Json planned_form(const matrix::Row& row, bool is_later_format) {
  const std::string_view fixed = row.is_multinode() ? kFixedMultiKeys : kFixedSingleKeys;
  const std::string_view agentic = row.is_multinode() ? kAgenticMultiKeys : kAgenticSingleKeys;
  return reshaped(row.fields, row.is_agentic() ? agentic : fixed, is_later_format);
}

/// Returns the row's recipe, less the values that differ between the points of one curve or between clusters.
Json recipe_of_curve(const matrix::Project& project, const matrix::Row& row) {
  Diagnostics ignored;
  const matrix::RecipeReference reference = find_recipe(project, row);
  auto variant = reference.is_found() ? variant_for(project, reference, row, ignored) : std::nullopt;
  if (!variant) return {};
  bind_recipe(variant->root, project, row, {}, ignored);
  for (const std::string_view dotted_path : {"name", "benchmark.concurrencies", "benchmark.env.CONC",
                                             "benchmark.env.CONC_LIST", "telemetry.dcgm_exporter.port"}) {
    unset_key(variant->root, dotted_path);
  }
  return to_json(variant->root);
}

std::string fingerprint_of(const matrix::Project& project, const matrix::Row& row) {
  if (!row.fields.contains("srt-recipe")) return sha256(row.curve());
  const std::string recipe =
      dump_json(recipe_of_curve(project, row), {.compact = true, .ascii = true, .sort_keys = true});
  return sha256(fmt::format(R"({{"recipe":[{}],"row":{}}})", recipe, row.curve()));
}

}  // namespace

Json to_json(const PlannedRows& rows, const matrix::Matrix& matrix, Json metadata) {
  Json::Object plan{{"single_node", Json::Object{}},    {"multi_node", Json::Object{}},
                    {"evals", Json::Array{}},           {"agentic_evals", Json::Array{}},
                    {"multinode_evals", Json::Array{}}, {"multinode_agentic_evals", Json::Array{}}};
  for (const matrix::Row& row : rows.throughput) {
    Json fields = planned_form(row, matrix.is_later_format);
    fields.set("recipe-fingerprint", fingerprint_of(matrix.project, row));
    plan[row.is_multinode() ? "multi_node" : "single_node"].edit_members()[row.workload()].push_back(std::move(fields));
  }
  for (const matrix::Row& row : rows.evals) {
    plan[fmt::format("{}{}evals", row.is_multinode() ? "multinode_" : "", row.is_agentic() ? "agentic_" : "")]
        .push_back(planned_form(row, matrix.is_later_format));
  }
  plan["changelog_metadata"] = std::move(metadata);
  return plan;
}

}  // namespace srtctl::changelog
