#include "srtctl/inferencex/golden_curves.hpp"

#include <map>

#include "srtctl/inferencex/project_files.hpp"

namespace srtctl::inferencex {
namespace {

Path curve_file(const matrix::Project& project, const std::string& stem) {
  return project.at(kGoldenCurves) / (stem + ".yaml");
}

Result<const yaml::Node*> read_curve_file(const matrix::Project& project, const std::string& stem) {
  const Path file = curve_file(project, stem);
  if (!project.files->has(file)) return fail("there is no {}", file);
  Diagnostics findings;
  const yaml::Node* tree = project.files->tree(file, findings);
  if (const Diagnostic* cause = findings.first_error())
    return fail("{}:{}: {}", file, cause->where.line, cause->message);
  if (!tree || !tree->is_map()) return fail("{} is not a YAML mapping", file);
  return tree;
}

std::string draft_family(const recipe::Draft& draft) {
  return contains(to_lower(draft.model), "gqa") ? "gqa" : "default";
}

/// Returns how many optional keys an identity has, or nothing if the identity does not match this run.
std::optional<int> closeness(const yaml::Node& select, const CurveQuestion& question) {
  const recipe::Draft& draft = question.draft;
  if (!has(texts_of(select["model_prefixes"]), question.model_prefix) || select["method"].text != draft.method)
    return std::nullopt;
  const TextMap facts{{"draft_sample", draft.sampler},
                      {"draft_family", draft_family(draft)},
                      {"verify", draft.verification},
                      {"draft_kv_cache_dtype", draft.kv_cache_dtype}};
  int keys = 0;
  for (const auto& [key, value] : facts) {
    if (select[key].is_null()) continue;
    if (select[key].text != value) return std::nullopt;
    ++keys;
  }
  return keys;
}

Result<std::string> curve_by_identity(const yaml::Node& identities, const CurveQuestion& question) {
  std::map<int, Words> by_closeness;
  for (const yaml::Node& identity : identities.children) {
    if (const auto keys = closeness(identity["select"], question)) by_closeness[*keys].push_back(identity.key);
  }
  if (by_closeness.empty()) {
    return fail("identities.yaml has no curve for `{}` with `{}` as the recipe runs it", question.model_prefix,
                question.draft.method);
  }
  const Words& best = by_closeness.rbegin()->second;
  if (best.size() > 1) return fail("the curves {} fit equally well", join(best, " and "));
  return best.front();
}

/// A curve is named after its model and method, with a suffix if it is for a special draft model or sampler.
Result<std::string> curve_by_name(const matrix::Project& project, const CurveQuestion& question) {
  const recipe::Draft& draft = question.draft;
  const std::string plain = question.model_prefix + "_" + draft.method;
  const auto exists = [&](const std::string& stem) { return project.files->has(curve_file(project, stem)); };
  std::string sampled = plain + "_probabilistic_sample_method_block_rejection_sample_method";
  if (exists(sampled) && draft.sampler != "greedy") {
    if (draft.sampler == "probabilistic") return sampled;
    return fail("its curve depends on `draft_sample_method`, which must be `greedy` or `probabilistic`");
  }
  return draft_family(draft) == "gqa" && exists(plain + "_gqa") ? plain + "_gqa" : plain;
}

Result<std::string> choose_curve(const matrix::Project& project, const CurveQuestion& question) {
  const bool has_identities = project.files->has(curve_file(project, "identities"));
  if (has_identities) return curve_by_identity(*TRY(read_curve_file(project, "identities")), question);
  return question.curve.empty() ? curve_by_name(project, question) : question.curve;
}

}  // namespace

Result<double> golden_length(const matrix::Project& project, CurveQuestion question) {
  recipe::Draft& draft = question.draft;
  if (is_one_of(draft.method, {"eagle", "nextn"})) draft.method = "mtp";
  if (draft.length < 1) return fail("its recipe does not say how many tokens are drafted");
  const std::string stem = TRY(choose_curve(project, question));
  std::vector<const yaml::Node*> models;
  for (const yaml::Node& member : TRY(read_curve_file(project, stem))->children) {
    if (!is_one_of(member.key, {"source_run", "collection"})) models.push_back(&member);
  }
  if (models.size() != 1) return fail("the curve `{}` must be of exactly one model", stem);
  const yaml::Node& value = (*models.front())[question.thinking_mode][std::to_string(draft.length)];
  const auto length = value.number() ? value.number() : parse_number(value.text);
  if (!length && value.is_text())
    return fail("the curve `{}` gives `{}`, which is not a number", stem, printable(value.text));
  if (!length) {
    return fail("the curve `{}` has no value for `{}` with {}", stem, question.thinking_mode,
                count_of(draft.length, "draft token"));
  }
  if (!(*length >= 1 && *length <= static_cast<double>(draft.length) + 1))
    return fail("the curve `{}` gives {}, which {} cannot reach", stem, *length, count_of(draft.length, "draft token"));
  return *length;
}

}  // namespace srtctl::inferencex
