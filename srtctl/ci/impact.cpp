#include "srtctl/ci/impact.hpp"

#include "srtctl/base/parallel.hpp"
#include "srtctl/ci/launch.hpp"
#include "srtctl/ci/wording.hpp"
#include "srtctl/matrix/expand.hpp"

namespace srtctl::ci {
namespace {

using RecipeState = matrix::RecipeReference::State;

/// One config key, before or after the change.
struct KeySide {
  const Side& side;
  const yaml::Node* entry;
  Diagnostics findings;
  matrix::Rows rows = entry ? expand(side.matrix, {entry}, {}, findings) : matrix::Rows();
  std::vector<RowLaunch> launches;

  /// Its rows, and an eval-only job for each that can be chosen for an eval.
  matrix::Rows jobs() const {
    matrix::Rows all = rows;
    for (const matrix::Row& row : rows) {
      if (auto evaluating = as_eval(row)) all.push_back(*std::move(evaluating));
    }
    return all;
  }

  bool names_one_of(const std::set<Path>& files) const {
    return std::ranges::any_of(
        jobs(), [&](const matrix::Row& row) { return files.contains(find_recipe(side.project(), row).file); });
  }
};

void check_recipe_exists(const RowLaunch& launch, const Sides& sides, Diagnostics& findings) {
  const matrix::RecipeReference& reference = launch.reference;
  const matrix::Project& project = launch.side->project();
  const bool was_reported = launch.row.fields.contains("srt-recipe");
  if (was_reported || (reference.state != RecipeState::missing && reference.state != RecipeState::external)) return;
  const bool is_for_other_launcher = launch.row["framework"] == matrix::kLlmdFramework;
  const bool was_there = sides.base.project().files->has(reference.file);
  if (!was_there &&
      !is_folder(is_for_other_launcher ? reference.file.parent_path() : project.at(project.layout.recipes)))
    return;
  if (was_there || reference.state == RecipeState::missing) {
    findings.error(launch.row.place, "missing-recipe", "`{}`: the recipe `{}` does not exist", launch.row.key,
                   reference.written);
  } else if (is_folder(reference.file.parent_path())) {
    findings.warning(launch.row.place, "missing-recipe", "`{}`: the recipe `{}` is not beside the others in {}",
                     launch.row.key, reference.written, reference.file.parent_path());
  } else {
    findings
        .warning(launch.row.place, "unchecked-recipe",
                 "`{}`: the recipe `{}` is not in this project, and was not checked", launch.row.key, reference.written)
        .help("name the folder that has it with --recipe-root, or `recipe_roots` in the project file");
  }
}

void examine(KeySide& key, const Sides& sides) {
  if (!key.entry) return;
  const yaml::Node& runner = (*key.entry)["runner"];
  if (!key.side.matrix.runners.is_label(runner.text))
    key.findings.warning(runner.span, "unknown-runner", "`{}`: `{}` is not a label in the runner file", key.entry->key,
                         runner.text);
  for (matrix::Row& row : key.jobs()) {
    RowLaunch& launch = key.launches.emplace_back(launch_of(key.side, std::move(row)));
    check_recipe_exists(launch, sides, launch.findings);
    key.findings.merge(launch.findings);
  }
}

/// Equal for rows that ask for the same deployment. What a recipe holds counts, not where it lies.
std::string deployment_identity(const RowLaunch& launch) {
  matrix::Row row = without_recipe_names(launch.row);
  if (row["kv-offload-backend"].is_object()) row.fields.set("kv-offload-backend", row["kv-offload-backend"]["name"]);
  return row.identity_without({"conc", "exp-name", "router", "kv-p2p-transfer", "node-count", "decode-cpu-dram-gb"}) +
         (launch.reference.is_found() ? "" : launch.reference.written);
}

/// Of `candidates`, one that measured `point`; by preference with the same recipe.
const RowLaunch* counterpart_of(const RowLaunch& launch, std::int64_t point,
                                const std::vector<const RowLaunch*>& candidates) {
  const RowLaunch* found = nullptr;
  for (const RowLaunch* candidate : candidates) {
    if (!has(candidate->row.concurrencies(), point)) continue;
    if (!found || candidate->reference.written == launch.reference.written) found = candidate;
  }
  return found;
}

Words changes_since(const RowLaunch& before, const RowLaunch& after) {
  if (before.row["conc"] == after.row["conc"] || !before.plan) return launch_changes(before, after);
  // A plan contains its row's concurrencies. Adding or dropping a point must not count as a change to the other points.
  matrix::Row same_points = before.row;
  same_points.set_concurrencies(after.row.concurrencies());
  return launch_changes(launch_of(*before.side, std::move(same_points)), after);
}

void compare_launches(const KeySide& before, const KeySide& after, KeyImpact& impact) {
  std::map<std::string, std::vector<const RowLaunch*>> earlier;
  for (const RowLaunch& launch : before.launches) earlier[deployment_identity(launch)].push_back(&launch);
  for (const RowLaunch& launch : after.launches) {
    const std::vector<const RowLaunch*>& candidates = earlier[deployment_identity(launch)];
    std::set<const RowLaunch*> counterparts;
    for (const std::int64_t point : launch.row.concurrencies())
      counterparts.insert(counterpart_of(launch, point, candidates));
    if (counterparts.erase(nullptr) > 0) impact.to_run.insert(launch.row.scenario());
    // Even if the row itself has changed, the reviewer wants to see what has changed in its recipe.
    const auto* same_recipe = find_where(before.launches, [&](const RowLaunch& old) {
      return old.reference.written == launch.reference.written &&
             old.row.is_on("eval-only") == launch.row.is_on("eval-only");
    });
    if (counterparts.empty() && launch.row.is_multinode() && same_recipe) counterparts.insert(same_recipe);
    for (const RowLaunch* counterpart : counterparts) {
      const Words changes = changes_since(*counterpart, launch);
      if (!changes.empty()) impact.to_run.insert(launch.row.scenario());
      add_distinct(impact.launch_changes, changes);
    }
  }
}

Impact impact_on_key(const Sides& sides, const std::string& key, bool is_reached_anyway) {
  KeySide before{sides.base, sides.base.matrix.find(key)};
  KeySide after{sides.head, sides.head.matrix.find(key)};
  KeyImpact impact{.key = key,
                   .place = after.entry ? after.entry->place() : Span(),
                   .presence = !before.entry  ? Presence::added
                               : !after.entry ? Presence::removed
                                              : Presence::kept,
                   .rows = diff_rows(before.rows, after.rows)};
  const bool differs = impact.presence != Presence::kept || !impact.rows.is_empty();
  if (after.entry && (differs || is_reached_anyway || after.names_one_of(sides.changed))) {
    examine(before, sides);
    examine(after, sides);
    compare_launches(before, after, impact);
  }
  Impact result{.introduced = new_findings(before.findings, after.findings)};
  result.inherited = new_findings(result.introduced, after.findings);
  for (const KeySide* side : {&before, &after}) {
    for (const RowLaunch& launch : side->launches) {
      for (const auto& [name, path] : launch.files) result.used_files.insert(path);
    }
  }
  if (differs || !impact.to_run.empty()) result.keys.push_back(std::move(impact));
  return result;
}

}  // namespace

Words KeyImpact::changes() const {
  Words lines = rows.changes;
  add_distinct(lines, launch_changes);
  return lines;
}

Impact impact_of(const Sides& sides, bool every_key) {
  Words keys = mapped(sides.head.matrix.entries, &yaml::Node::key);
  for (const yaml::Node* entry : sides.base.matrix.entries) {
    if (!sides.head.matrix.find(entry->key)) keys.push_back(entry->key);
  }
  const bool all_are_reached = every_key || may_reach_any_row(sides);
  std::vector<Impact> parts(keys.size());
  parallel_for(keys.size(), [&](std::size_t i) { parts[i] = impact_on_key(sides, keys[i], all_are_reached); });
  Impact impact;
  for (Impact& part : parts) {
    std::ranges::move(part.keys, std::back_inserter(impact.keys));
    impact.introduced.merge(part.introduced);
    impact.used_files.merge(part.used_files);
    if (every_key) impact.inherited.merge(part.inherited);
  }
  return impact;
}

}  // namespace srtctl::ci
