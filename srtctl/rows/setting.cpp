#include "srtctl/rows/setting.hpp"

namespace srtctl::rows {
namespace {

/// The setup script, and the scripts that services run from `/configs` before they start.
Words scripts_of(const yaml::Node& recipe) {
  constexpr std::string_view kFolder = "/configs/";
  Words scripts;
  if (recipe["setup_script"].is_text()) scripts.push_back(recipe["setup_script"].text);
  for (const yaml::Node& service : recipe["services"].children) {
    for (const std::string_view word : split_blanks(service["preamble"].text)) {
      if (word.starts_with(kFolder)) scripts.emplace_back(word.substr(kFolder.size(), word.find(';') - kFolder.size()));
    }
  }
  return scripts;
}

}  // namespace

matrix::Facts Setting::facts(const yaml::Node& recipe) const {
  const auto truth = [](bool value) { return Words{value ? "true" : "false"}; };
  matrix::Facts known{
      {"cluster", {record.is_map() ? record.key : std::string(matrix::bare_label(row["runner"].text()))}},
      {"runner", {runner}},
      {"format", {matrix.is_later_format ? "later" : "earlier"}},
      {"multinode", truth(row.is_multinode())},
      {"agentic", truth(row.is_agentic())},
      {"run-eval", truth(row.is_on("run-eval") || row.is_on("eval-only"))},
      {"eval-only", truth(row.is_on("eval-only"))},
      {"script", scripts_of(recipe)}};
  for (const std::string_view field : {"framework", "model", "model-prefix", "precision", "spec-decoding"})
    known[field] = {row.fields[field].text()};
  for (const std::string_view component : {"router", "kv-offload-backend"}) {
    if (row.fields[component].contains("version")) known[component] = {row.fields[component]["name"].text()};
  }
  return known;
}

}  // namespace srtctl::rows
