#include "srtctl/ci/review.hpp"

#include "srtctl/base/parallel.hpp"
#include "srtctl/changelog/additions.hpp"
#include "srtctl/changelog/change.hpp"
#include "srtctl/changelog/planning.hpp"
#include "srtctl/changelog/text.hpp"
#include "srtctl/ci/wording.hpp"
#include "srtctl/job/sharing.hpp"
#include "srtctl/matrix/binding.hpp"
#include "srtctl/rows/row_jobs.hpp"

namespace srtctl::ci {
namespace {

void sort_out(const Diagnostics& before, const Diagnostics& after, Review& review) {
  const Diagnostics introduced = new_findings(before, after);
  review.findings.merge(introduced);
  review.old_findings.merge(new_findings(introduced, after));
}

/// A fragment is only parsed here; it is compiled with the rows that name it.
Diagnostics validate_recipe(const Side& side, const Path& path) {
  const matrix::Project& project = side.project();
  if (!is_recipe_file(project, path) || !project.files->has(path)) return {};
  const matrix::Files::Parsed& parsed = project.files->parse(path);
  if (!parsed.document) return parsed.diagnostics;
  const yaml::Node& root = parsed.document->root;
  if (matrix::is_fragment(root.find("base") ? root["base"] : root)) return parsed.diagnostics;
  compile::Settings settings = side.settings;
  settings.purpose = compile::Purpose::check;
  settings.cluster.srtctl_root = project.absolute_root / project.layout.recipes;
  return compile::compile(*parsed.document->source, "", settings).findings();
}

void review_recipes(const Sides& sides, Review& review) {
  const std::vector<Path> paths(sides.changed.begin(), sides.changed.end());
  std::vector<Diagnostics> before(paths.size());
  std::vector<Diagnostics> after(paths.size());
  parallel_for(paths.size(), [&](std::size_t i) {
    before[i] = validate_recipe(sides.base, paths[i]);
    after[i] = validate_recipe(sides.head, paths[i]);
  });
  // A new file may be an old one under another name.
  Diagnostics in_removed_files;
  for (std::size_t i = 0; i < paths.size(); ++i) {
    if (!sides.head.project().files->has(paths[i])) in_removed_files.merge(before[i]);
  }
  for (std::size_t i = 0; i < paths.size(); ++i) {
    if (!is_recipe_file(sides.head.project(), paths[i]) || !sides.head.project().files->has(paths[i])) continue;
    ++review.changed_recipes;
    sort_out(sides.base.project().files->has(paths[i]) ? before[i] : in_removed_files, after[i], review);
  }
}

Source changelog_of(const Side& side) {
  const Path path = side.project().at(side.project().layout.changelog);
  return {path, side.project().files->read(path).value_or("")};
}

/// The base is not valid YAML, so its entries are unknown. The new entries are then those that `changelog plan` finds
/// in the added lines.
std::optional<std::vector<changelog::Entry>> entries_after_repair(const changelog::Change& change, Review& review) {
  const auto has_more = [&](std::string_view start) {
    const auto count_in = [&](const changelog::File& file) {
      return std::ranges::count_if(split_lines(file.text()),
                                   [&](std::string_view line) { return trim(line).starts_with(trim(start)); });
    };
    return count_in(change.head) > count_in(change.base);
  };
  if (!has_more(changelog::kEntryStart) || !has_more(changelog::kLinkStart)) return std::vector<changelog::Entry>();
  Diagnostics ignored;
  auto added = changelog::added_entries(change.base.text(), *change.head.source, ignored);
  if (added) {
    for (changelog::Entry& entry : added->entries) entry.place = {};
    return std::move(added->entries);
  }
  review.findings
      .error(change.head.entries.back().span, "changelog-history",
             "the base's changelog is not valid YAML, and the new entries cannot be planned: {}", added.error().message)
      .help("repair the file in a pull request of its own, and add the entries after that is merged");
  return std::nullopt;
}

/// Returns the valid new entries, or nothing if the file is too broken to tell which entries are new.
std::optional<std::vector<changelog::Entry>> review_changelog(const changelog::Change& change,
                                                              const changelog::Links& links, Review& review) {
  sort_out(change.base.faults, change.head.faults, review);
  const Diagnostics faults = change_faults(change, links);
  review.findings.merge(faults);
  if (!change.base.document && !change.head.entries.empty()) return entries_after_repair(change, review);
  if (!change.head.document || !change.base.document || find_by(faults.items(), "changelog-history", &Diagnostic::name))
    return std::nullopt;
  std::vector<changelog::Entry> entries;
  for (const std::size_t i : change.additions()) {
    Diagnostics already_reported;
    if (!changelog::check_entry(change.head.entries[i], already_reported)) return std::nullopt;
    entries.push_back(changelog::read_entry(change.head.entries[i]));
  }
  return entries;
}

using Coverage = std::set<std::pair<std::string, std::string_view>>;

Coverage coverage_of(const std::vector<changelog::Entry>& entries, const matrix::Matrix& matrix) {
  Coverage covered;
  for (const changelog::Entry& entry : entries) {
    for (const std::string& pattern : entry.config_keys) {
      for (const yaml::Node* key :
           entries_named(matrix, pattern, matrix::Wildcards::star).value_or(matrix::Entries())) {
        for (const std::string_view scenario : {matrix::kFixed, matrix::kAgentic}) {
          if (entry.selects(scenario)) covered.emplace(key->key, scenario);
        }
      }
    }
  }
  return covered;
}

/// Adds the waived keys to those that are `covered`.
void apply_waivers(const Sides& sides, Words texts, Coverage& covered, Review& review) {
  append(texts, waivers_in_commits(sides.base_commit).value_or(Words()));
  for (Waiver& waiver : read_waivers(texts, sides.head.matrix, review.findings)) {
    Words spared;
    for (const KeyImpact& impact : review.keys) {
      if (!has(waiver.keys, impact.key)) continue;
      for (const std::string_view scenario : impact.to_run) {
        if (covered.emplace(impact.key, scenario).second) add_once(spared, impact.key);
      }
    }
    if (!spared.empty()) review.waivers.push_back({std::move(spared), std::move(waiver.reason)});
  }
}

/// Keys that have changed in the same way share a finding.
void report_missing_entries(const std::vector<const KeyImpact*>& uncovered, Diagnostics& findings) {
  OrderedMap<std::vector<const KeyImpact*>> groups;
  for (const KeyImpact* impact : uncovered)
    groups[impact->presence == Presence::added ? impact->key : join(impact->changes(), "\n")].push_back(impact);
  for (const auto& [changes, group] : groups) {
    const KeyImpact& first = *group.front();
    if (group.size() == 1) {
      findings.error(first.place, "missing-entry", "`{}` {}, and no new changelog entry covers it", first.key,
                     first.presence == Presence::added ? "is new" : "would run differently");
      continue;
    }
    findings
        .error(first.place, "missing-entry",
               "`{}` and {} would run differently in the same way, and no new changelog entry covers them", first.key,
               count_of(group.size() - 1, "other key"))
        .help("if their figures cannot change, say so in a commit's message: `No-rerun: KEY...: REASON`");
  }
}

/// Reports each key that needs a run and has no entry, and drafts one entry for them all.
void require_entries(const Coverage& covered, const matrix::Matrix& matrix, Review& review) {
  constexpr std::size_t kMostDescriptions = 5;
  changelog::Entry draft;
  std::set<std::string_view> scenarios;
  bool spares_a_scenario = false;
  std::vector<const KeyImpact*> uncovered;
  for (const KeyImpact& impact : review.keys) {
    std::set<std::string_view> missing = impact.to_run;
    std::erase_if(missing, [&](std::string_view scenario) { return covered.contains({impact.key, scenario}); });
    if (missing.empty()) continue;
    const bool is_new = impact.presence == Presence::added;
    uncovered.push_back(&impact);
    draft.config_keys.push_back(impact.key);
    add_distinct(draft.description, is_new ? Words{"Add " + impact.key} : impact.changes());
    scenarios.insert(missing.begin(), missing.end());
    const yaml::Node& lists = (*matrix.find(impact.key))["scenarios"];
    spares_a_scenario = spares_a_scenario || missing.size() < lists.children.size();
  }
  if (draft.config_keys.empty()) return;
  report_missing_entries(uncovered, review.findings);
  if (scenarios.size() == 1 && spares_a_scenario) draft.scenarios = {std::string(*scenarios.begin())};
  draft.description.resize(std::clamp<std::size_t>(draft.description.size(), 1, kMostDescriptions), "Run again");
  review.missing_entry = std::move(draft);
}

std::string saving_of(const Side& side, const matrix::Rows& sweep) {
  std::vector<job::ServerKey> keys(sweep.size());
  parallel_for(sweep.size(), [&](std::size_t i) {
    const auto job = rows::compile_for_any_runner(side.matrix, sweep[i], side.settings, rows::Extent::some_points);
    keys[i] = job.plan() ? job::server_key_of(*job.plan()) : job::ServerKey{.gpus = static_cast<int>(sweep[i].gpus())};
  });
  return job::describe_saving(keys, job::Sharing::usual);
}

}  // namespace

Review review_change(const Sides& sides, const ReviewOptions& options) {
  Review review;
  Diagnostics excused = sides.base.findings;
  // If the matrix's files cannot be read, nothing is checked. That must fail even if the base lacks them too.
  std::erase_if(excused.items(), [](const Diagnostic& finding) { return finding.name == "unreadable-file"; });
  sort_out(excused, sides.head.findings, review);
  const bool has_matrix = !review.findings.has_errors();
  review_recipes(sides, review);
  if (has_matrix) {
    Impact impact = impact_of(sides, options.shows_old_findings);
    review.keys = std::move(impact.keys);
    review.findings.merge(impact.introduced);
    review.old_findings.merge(impact.inherited);
    for (const Path& path : sides.changed) {
      if (!impact.used_files.contains(path) && !is_compared_or_prose(sides.head.project(), path))
        review.untraced.push_back(path);
    }
  }

  const bool needs_run = std::ranges::any_of(review.keys, [](const KeyImpact& key) { return !key.to_run.empty(); });
  if (needs_run || options.shows_old_findings || changelog_of(sides.base).text != changelog_of(sides.head).text) {
    const auto change = changelog::Change::read(changelog_of(sides.base), changelog_of(sides.head));
    const changelog::Links links{find_repo(options.repo, change.base), options.pr_number};
    if (const auto entries = review_changelog(change, links, review); entries && has_matrix) {
      const auto planned = plan_rows(*entries, sides.head.matrix, sides.base.matrix, {}, review.findings);
      if (planned) review.sweep = planned->all();
      review.saving = saving_of(sides.head, review.sweep);
      Coverage covered = coverage_of(*entries, sides.head.matrix);
      if (needs_run) apply_waivers(sides, options.waivers, covered, review);
      require_entries(covered, sides.head.matrix, review);
      if (review.missing_entry) review.missing_entry->pr_link = links.own();
    }
  }
  if (!options.shows_old_findings) review.old_findings = {};
  review.findings.sort();
  review.old_findings.sort();
  return review;
}

}  // namespace srtctl::ci
