#include "srtctl/compile/migration.hpp"

#include "srtctl/base/json_record.hpp"
#include "srtctl/recipe/migrate.hpp"
#include "srtctl/yaml/write.hpp"

namespace srtctl::compile {
namespace {

/// Each flag with its values; the words before the first flag are "the program".
TextMap flags_of(const Words& argv) {
  TextMap flags;
  std::string current = "the program";
  for (const std::string& word : argv) {
    if (word.starts_with("--")) {
      flags[current = word];
    } else {
      flags[current] += word + " ";
    }
  }
  return flags;
}

TextMap member_texts(const Json& object) {
  TextMap texts;
  for (const auto& [key, value] : object.members()) texts.append(key, dump_json(value, {.sort_keys = true}));
  return texts;
}

/// Only the names are reported, because values may be secrets and differ from node to node.
void compare_maps(const std::string& subject, const TextMap& before, const TextMap& after, Words& lines) {
  for (const auto& [name, value] : after) {
    const std::string* old = before.find(name);
    if (!old || *old != value) add_once(lines, fmt::format("{}: {} {}", subject, old ? "changes" : "adds", name));
  }
  for (const auto& [name, value] : before) {
    if (!after.contains(name)) add_once(lines, fmt::format("{}: drops {}", subject, name));
  }
}

TextMap step_facts(const plan::Step& step) {
  return member_texts(Json::Object{{"its nodes", step.nodes},
                                   {"its GPUs", step.gpus},
                                   {"its image", step.image},
                                   {"its tasks", step.ntasks},
                                   {"the order of its tasks", step.task_nodes},
                                   {"its Dynamo", step.dynamo},
                                   {"its parameters", step.params}});
}

std::string subject_of(const plan::Step& step) {
  return step.kind == plan::StepKind::worker     ? step.role
         : step.kind == plan::StepKind::frontend ? "frontend"
                                                 : step.name;
}

/// Lists how the launch of `after` differs from that of `before`, one line each: "decode: adds --enable-metrics".
Words launch_differences(const plan::Plan& before, const plan::Plan& after) {
  Words lines;
  if (before.name != after.name) lines.emplace_back("job: changes its name");
  for (std::size_t i = 0; i < std::min(before.sbatch.size(), after.sbatch.size()); ++i) {
    compare_maps("sbatch", before.sbatch[i], after.sbatch[i], lines);
  }
  for (const plan::Step& step : after.steps) {
    const plan::Step* old = before.find_step(step.name);
    if (!old) {
      add_once(lines, "job: adds " + step.name);
      continue;
    }
    const std::string subject = subject_of(step);
    compare_maps(subject, step_facts(*old), step_facts(step), lines);
    compare_maps(subject, flags_of(old->argv), flags_of(step.argv), lines);
    compare_maps(subject, old->env, step.env, lines);
    compare_maps(subject, old->srun_options, step.srun_options, lines);
    if (old->mounts != step.mounts) add_once(lines, subject + ": changes its mounts");
  }
  for (const plan::Step& step : before.steps) {
    if (!after.find_step(step.name)) add_once(lines, "job: drops " + step.name);
  }
  if (record_to_json(before.benchmarks) != record_to_json(after.benchmarks))
    add_once(lines, "benchmark: changes its parameters");
  for (const auto& [name, content] : after.files)
    compare_maps(name, member_texts(before.files.get(name)), member_texts(content), lines);
  return lines;
}

Words variant_differences(const Variant& before, const Variant& after) {
  if (before.plan && after.plan) return launch_differences(*before.plan, *after.plan);
  if (after.plan.has_value() == before.plan.has_value()) return {};
  const std::string subject = after.label.empty() ? "the recipe" : after.label;
  return {after.plan ? subject + ": is no longer refused"
                     : subject + ": is now refused: " + after.diagnostics.first_error()->message};
}

}  // namespace

Migration migrate(const Source& source, const Settings& settings) {
  Migration migration;
  const auto document = yaml::parse(source, migration.diagnostics);
  const auto tree = document ? recipe::migrate(document->root, migration.diagnostics) : std::nullopt;
  migration.diagnostics.sort();
  if (migration.diagnostics.has_errors()) return migration;
  migration.changed = tree.has_value();
  migration.text = tree ? yaml::write(*tree, *document) : source.text;
  if (!tree) return migration;

  const Compilation before = compile(*document, "", settings);
  const Compilation after = compile(Source{source.name, migration.text}, "", settings);
  if (before.variants.size() != after.variants.size()) {
    migration.diagnostics.error(document->root.span, "bad-variants", "schema 2 cannot express this file's variants");
    migration.text.clear();
    return migration;
  }
  for (std::size_t i = 0; i < before.variants.size(); ++i) {
    for (std::string& line : variant_differences(before.variants[i], after.variants[i]))
      add_once(migration.differences, std::move(line));
  }
  return migration;
}

}  // namespace srtctl::compile
