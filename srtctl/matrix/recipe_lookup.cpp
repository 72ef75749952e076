#include "srtctl/matrix/recipe_lookup.hpp"

#include "srtctl/recipe/role.hpp"
#include "srtctl/recipe/variants.hpp"

namespace srtctl::matrix {
namespace {

std::string recipe_name(const Row& row, std::string_view field, std::string_view setting) {
  return row.fields[field].is_string() ? row.fields[field].text() : row.settings().get(setting);
}

std::string eval_recipe_name(const Row& row) { return recipe_name(row, "eval-srt-recipe", "EVAL_CONFIG_FILE"); }

RecipeReference look_up_recipe(const Project& project, const std::string& written, std::string_view framework) {
  using enum RecipeReference::State;
  constexpr std::string_view kClonePrefix = "recipes/";
  if (written.empty()) return {};
  const std::size_t colon = written.find(':');
  const std::string path = written.substr(0, colon);
  RecipeReference reference{found, written, project.at(path),
                            colon == std::string::npos ? "" : written.substr(colon + 1)};
  if (project.files->has(reference.file)) return reference;
  if (framework == kLlmdFramework && !contains(path, "/")) {
    reference.file = project.at("benchmarks/multi_node/llm-d-recipes/" + path);
    reference.state = project.files->has(reference.file) ? foreign : missing;
    return reference;
  }
  const bool is_in_clone = path.starts_with(kClonePrefix);
  if (is_in_clone) reference.file = project.at(Path(project.layout.recipes) / path.substr(kClonePrefix.size()));
  if (project.files->has(reference.file)) return reference;
  for (const std::string& root : project.layout.recipe_roots) {
    if (!project.files->has(project.at(Path(root) / path))) continue;
    reference.file = project.at(Path(root) / path);
    return reference;
  }
  reference.state = is_in_clone && project.layout.recipe_roots.empty() ? external : missing;
  return reference;
}

/// Returns no variant after an error.
std::vector<recipe::Choice> selected_variants(const Files::Parsed& parsed, const RecipeReference& reference,
                                              const Row& row, Diagnostics& diagnostics) {
  Diagnostics found = parsed.diagnostics;
  auto choices = parsed.document ? recipe::select_variants(parsed.document->root, reference.selector, found)
                                 : std::vector<recipe::Choice>{};
  // The compiler reports the file's warnings, since only the compiler knows which are silenced.
  for (Diagnostic& finding : found.items()) {
    if (finding.severity != Severity::error) continue;
    diagnostics.add(std::move(finding.also(row.place, "this item names the recipe")));
  }
  return choices;
}

const yaml::Node& engine_flag(const yaml::Node& variant, Literals spellings) {
  return recipe::flag_in(variant.at("roles.agg.args"), spellings);
}

bool is_absent_or(const yaml::Node& value, std::int64_t wanted) {
  return value.is_null() || parse_integer(value.text) == wanted;
}

bool fits_gpus(const yaml::Node& variant, const Row& row) {
  return is_absent_or(variant["roles"]["agg"]["gpus"], row.gpus());
}

bool fits_offloading(const yaml::Node& variant, const Row& row) {
  const yaml::Node& stated = variant["benchmark"]["env"]["KV_OFFLOADING"];
  return stated.is_null() || !row.is_agentic() || stated.text == row["kv-offloading"].text();
}

bool fits_engine(const yaml::Node& variant, const Row& row) {
  const std::string type = recipe::engine_named_in(variant, "");
  const recipe::EngineKind* engine = recipe::find_engine_kind(type);
  return contains(row["framework"].text(), engine ? engine->framework : type);
}

bool fits_speculation(const yaml::Node& variant, const Row& row) {
  const bool speculates = !engine_flag(variant, {"speculative-algorithm", "speculative-algo", "speculative-config",
                                                 "num-speculative-tokens"})
                               .is_null();
  return speculates == (row["spec-decoding"].text() != "none");
}

bool fits_attention(const yaml::Node& variant, const Row& row) {
  const bool splits = engine_flag(variant, {"enable-dp-attention", "enable-attention-dp"}).boolean() == true ||
                      engine_flag(variant, {"data-parallel-size", "dp-size"}).integer() > 1;
  return splits == row.is_on("dp-attn");
}

bool fits_experts(const yaml::Node& variant, const Row& row) {
  const std::int64_t wanted = row["ep"].integer().value_or(1);
  if (engine_flag(variant, {"enable-expert-parallel"}).boolean() == true) return wanted > 1;
  return engine_flag(variant, {"expert-parallel-size", "ep-size", "moe-expert-parallel-size"}).integer().value_or(1) ==
         wanted;
}

bool fits_tensor_size(const yaml::Node& variant, const Row& row) {
  // With DP attention, rows write TP x DP as `tp`.
  return row.is_on("dp-attn") ||
         is_absent_or(engine_flag(variant, {"tensor-parallel-size", "tp-size"}), row["tp"].integer().value_or(1));
}

/// Keeps the variants that have a single-node row's concurrency, GPUs and KV offloading. If several are left, keeps
/// those that also have the row's engine, speculation, parallelism and memory budget.
void keep_matching_variants(std::vector<yaml::Node>& variants, const Row& row) {
  std::erase_if(variants, [&](const yaml::Node& variant) {
    return !fits_gpus(variant, row) || !fits_offloading(variant, row) ||
           !is_absent_or(variant["benchmark"]["env"]["CONC"], row.concurrencies().at(0));
  });
  if (variants.size() == 1) return;
  std::erase_if(variants, [&](const yaml::Node& variant) {
    return !(
        fits_engine(variant, row) && fits_speculation(variant, row) && fits_attention(variant, row) &&
        fits_experts(variant, row) && fits_tensor_size(variant, row) &&
        is_absent_or(variant["benchmark"]["env"]["TOTAL_CPU_DRAM_GB"], row["total-cpu-dram-gb"].integer().value_or(0)));
  });
}

}  // namespace

RecipeReference find_recipe(const Project& project, const Row& row) {
  const std::string for_evals = row.is_on("eval-only") ? eval_recipe_name(row) : "";
  return look_up_recipe(project, for_evals.empty() ? recipe_name(row, "srt-recipe", "CONFIG_FILE") : for_evals,
                        row["framework"].text());
}

std::optional<Row> as_eval(const Row& row) {
  if (eval_recipe_name(row).empty() && !row.is_agentic() && row.workload() != "8k1k") return std::nullopt;
  Row evaluating = row;
  evaluating.fields.set("run-eval", true);
  evaluating.fields.set("eval-only", true);
  return evaluating;
}

Row without_recipe_names(Row row) {
  Json::Object& fields = row.fields.edit_members();
  fields.erase("srt-recipe");
  fields.erase("eval-srt-recipe");
  if (!row.is_multinode()) return row;
  for (const std::string_view role : {"prefill", "decode"}) {
    std::erase_if(fields[role].edit_members()["additional-settings"].edit_items(), [](const Json& setting) {
      return setting.text().starts_with("CONFIG_FILE=") || setting.text().starts_with("EVAL_CONFIG_FILE=");
    });
  }
  return row;
}

std::optional<yaml::Document> variant_for(const Project& project, const RecipeReference& reference, const Row& row,
                                          Diagnostics& diagnostics) {
  const auto parsed = project.files->parse_recipe(reference.file);
  const std::vector<recipe::Choice> choices = selected_variants(*parsed, reference, row, diagnostics);
  if (choices.empty()) return std::nullopt;
  const yaml::Document& file = *parsed->document;
  std::vector<yaml::Node> variants;
  for (const recipe::Choice& choice : choices) variants.push_back(recipe::resolve_variant(file.root, choice));
  if (!row.is_multinode()) keep_matching_variants(variants, row);
  if (variants.size() == 1) return yaml::Document{file.source, std::move(variants.front())};
  diagnostics
      .error(row.place, "bad-selector", "{} stands for one job, but {} of `{}` fit it", row.label(),
             count_of(std::ssize(variants), "variant"), reference.written)
      .help("name one with FILE:SELECTOR");
  return std::nullopt;
}

void check_named_recipes(const Project& project, const Row& row, Diagnostics& diagnostics) {
  for (const std::string_view field : {"srt-recipe", "eval-srt-recipe"}) {
    const RecipeReference reference = look_up_recipe(project, row.fields[field].text(), "");
    if (reference.is_found()) {
      selected_variants(*project.files->parse_recipe(reference.file), reference, row, diagnostics);
    } else if (!reference.written.empty()) {
      diagnostics.error(row.place, "missing-recipe", "`{}`: the recipe `{}` does not exist", row.key,
                        reference.written);
    }
  }
}

}  // namespace srtctl::matrix
