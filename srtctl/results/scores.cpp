#include "srtctl/results/scores.hpp"

#include <cmath>
#include <set>

namespace srtctl::results {
namespace {

std::vector<Path> score_files(const Path& folder) {
  return filtered(list_folder(folder), [](const Path& file) {
    return file.filename().native().starts_with("results") && file.extension() == ".json";
  });
}

std::set<std::int64_t> numbers_in(const Json& list) {
  std::set<std::int64_t> numbers;
  for (const Json& item : list.items()) numbers.insert(parse_integer(text_or_json(item)).value_or(0));
  return numbers;
}

/// Reads the concurrency from a name that ends in `_conc<c>.json` or `_conc<c>_<n>.json`.
std::int64_t concurrency_in_name(const Path& file) {
  constexpr std::string_view kMark = "_conc";
  const std::string stem = file.stem();
  const std::size_t at = stem.rfind(kMark);
  return at == std::string::npos
             ? 0
             : parse_integer(split(std::string_view(stem).substr(at + kMark.size()), '_').front()).value_or(0);
}

bool ran_at(const std::vector<int>& concurrencies, const Json& meta, const std::vector<Path>& files) {
  const std::set<std::int64_t> wanted(concurrencies.begin(), concurrencies.end());
  if (!meta.contains("eval_concs")) return files.size() == 1 && wanted == numbers_in(Json::Array{meta["conc"]});
  std::set<std::int64_t> named;
  for (const Path& file : files) named.insert(concurrency_in_name(file));
  return named == wanted && numbers_in(meta["eval_concs"]) == wanted &&
         numbers_in(meta["completed_eval_concs"]) == wanted && meta["failed_eval_concs"].items().empty();
}

/// A score's key is `METRIC,FILTER`. It counts if the task declares that metric. The default metric is `exact_match`.
bool is_score(std::string_view key, const Json& task_config) {
  Words declared;
  for (const Json& item : task_config["metric_list"].items()) {
    if (!item["metric"].text().empty()) declared.push_back(item["metric"].text());
  }
  if (declared.empty()) declared = {"exact_match"};
  return contains(key, ",") && !contains(key, "stderr") && has(declared, split(key, ',').front());
}

void read_scores(const Path& file, const plan::Scoring& scoring, Words& scores, Words& faults) {
  const Result<Json> read = read_json_file(file);
  if (!read) return faults.push_back(read.error().message);
  const Json& result = *read;
  // An eval suite that could not run reports that here, beside scores of 0.
  if (result.contains("integration_error"))
    faults.push_back("the suite did not run: " + printable(text_or_json(result["integration_error"])));
  for (const auto& [task, metrics] : result["results"].members()) {
    if (result.contains("n-samples") && !(result["n-samples"][task]["effective"].number() > 0))
      faults.push_back(fmt::format("{} was scored on no samples", printable(task)));
    const double threshold = scoring.thresholds.get(task, scoring.usual_threshold);
    for (const auto& [metric, value] : metrics.members()) {
      if (!is_score(metric, result["configs"][task])) continue;
      if (!value.is_number() || !std::isfinite(*value.number())) {
        faults.push_back(fmt::format("{} {} is not a number", printable(task), printable(metric)));
        continue;
      }
      scores.push_back(fmt::format("{} {} {:.4f}", printable(task), printable(metric), *value.number()));
      if (*value.number() < threshold) faults.push_back(fmt::format("{} is below {:g}", scores.back(), threshold));
    }
  }
}

}  // namespace

void judge_scores(record::BenchmarkOutcome& outcome, const plan::Scoring& scoring, const Path& folder) {
  const std::vector<Path> files = score_files(folder);
  Words scores;
  Words faults;
  for (const Path& file : files) read_scores(file, scoring, scores, faults);
  outcome.finding = join(scores, "; ");
  if (scores.empty()) {
    outcome.cause = {.phase = record::Phase::benchmark,
                     .kind = record::Fault::no_result,
                     .summary = fmt::format("the eval ended well, but left no score in {}", kEvalFolder),
                     .evidence = join(faults, "; ")};
    return;
  }
  const Result<Json> meta = scoring.concurrencies.empty() ? Json() : read_json_file(folder / "meta_env.json");
  if (!meta) {
    faults.push_back(meta.error().message);
  } else if (!scoring.concurrencies.empty() && !ran_at(scoring.concurrencies, *meta, files)) {
    faults.push_back(fmt::format("meta_env.json and the result files do not show a run at exactly concurrency {}",
                                 join_numbers(scoring.concurrencies, ", ")));
  }
  if (faults.empty()) return;
  outcome.cause = {.phase = record::Phase::benchmark,
                   .kind = record::Fault::eval_failed,
                   .summary = "the eval does not pass: " + join(faults, "; ")};
}

}  // namespace srtctl::results
