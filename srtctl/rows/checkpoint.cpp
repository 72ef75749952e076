#include "srtctl/rows/checkpoint.hpp"

#include "srtctl/matrix/cluster_record.hpp"

namespace srtctl::rows {
namespace {

bool is_model_alias(std::string_view path) {
  return !path.empty() && !path.starts_with("hf:") && path.find_first_of("/$~.") != 0;
}

std::string find_checkpoint(const std::string& path, const Setting& setting, const cluster::Cluster& cluster,
                            const matrix::MatchingRules& rules) {
  const bool has_cluster_file = !cluster.file.empty();
  const TextMap aliases = has_cluster_file ? cluster.model_paths : TextMap();
  const std::string& model = setting.row["model"].text();
  const bool asks_record = !has_cluster_file || is_model_alias(path);
  const std::string entry = last_given(rules, &matrix::Rule::model_entry);
  for (const std::string& choice :
       {setting.row.settings().get("MODEL_PATH"), aliases.get(path), aliases.get("hf:" + model),
        last_given(rules, &matrix::Rule::checkpoint),
        asks_record ? matrix::checkpoint_in_record(setting.record, setting.row, entry) : ""}) {
    if (!choice.empty()) return choice;
  }
  return "";
}

}  // namespace

std::string settle_checkpoint(yaml::Node& recipe, const Setting& setting, const compile::Settings& settings,
                              const matrix::MatchingRules& rules, Diagnostics& findings) {
  const yaml::Node given = recipe["model"]["path"];
  const std::string& model = setting.row["model"].text();
  if (!is_model_alias(given.text) && given.text != "hf:" + model) return "";
  const auto use = [&](const std::string& path) {
    recipe.find("model")->set("path", yaml::make_text(path, given.span));
  };
  if (const std::string found = find_checkpoint(given.text, setting, settings.cluster, rules); !found.empty()) {
    use(found);
    return found.starts_with("hf:") ? "" : found;
  }
  const std::string entry = last_given(rules, &matrix::Rule::model_entry);
  if (!entry.empty() && setting.record.is_map() && !setting.record["models"]["entries"].find(entry)) {
    findings.error(setting.record.place(), "no-checkpoint",
                   "a rule gives {} the entry `{}`, which `models.entries` lacks", model, printable(entry));
    return "";
  }
  if (!is_model_alias(given.text)) return "";
  // Use a path that cannot exist. Otherwise the alias would be taken for a folder beside the recipes.
  use(fmt::format("/no-checkpoint/{}", split(model, '/').back()));
  // Without a cluster record or a launch, nothing could have said where the checkpoint is.
  const bool is_known_to_lack = settings.purpose == compile::Purpose::launch || setting.record.is_map();
  findings
      .add(is_known_to_lack ? Severity::error : Severity::warning, given.span, "no-checkpoint",
           fmt::format("`{}` stands for the checkpoint of {}, and nothing says where that is", given.text, model))
      .help("name it in the record's `models.entries`, the cluster file's `model_paths`, or a rule's `checkpoint`");
  return "";
}

}  // namespace srtctl::rows
