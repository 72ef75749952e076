#include "srtctl/rows/batch.hpp"

#include <set>

#include "srtctl/base/log.hpp"
#include "srtctl/base/parallel.hpp"

namespace srtctl::rows {
namespace {

/// The record of the one cluster that the sweep goes to; a null if the runner file has none for it. If one is `named`,
/// the rows of other clusters are taken out.
Result<yaml::Node> choose_cluster_record(const std::string& named, const matrix::Runners& runners, matrix::Rows& rows) {
  std::set<const yaml::Node*> records;
  for (const matrix::Row& row : rows) {
    for (const yaml::Node* record : runners.clusters_of(named.empty() ? row["runner"].text() : named))
      records.insert(record);
  }
  if (records.size() > 1) {
    Words labels;
    for (const yaml::Node* record : records) labels.push_back("cluster:" + record->key);
    return fail("a sweep runs on one cluster, and these rows could be for {}", join(labels, " or "))
        .help("name the one that this is with --runner");
  }
  if (records.empty() && !named.empty() && runners.has_clusters() && !rows.empty())
    return fail("--runner: the runner file has no cluster for `{}`", printable(named));
  if (records.empty()) return yaml::Node();
  std::erase_if(rows, [&](const matrix::Row& row) {
    return !named.empty() && !has(runners.clusters_of(row["runner"].text()), *records.begin());
  });
  return **records.begin();
}

void explain_absence(const matrix::Row& row, const matrix::RecipeReference& reference, Diagnostics& findings) {
  using enum matrix::RecipeReference::State;
  if (reference.state == unnamed || reference.state == foreign) {
    findings.error(row.place, "no-recipe", "{} has no srt-slurm recipe", row.label())
        .help("name one with `srt-recipe`, or with `CONFIG_FILE=` in `additional-settings`");
  } else if (!reference.is_found()) {
    findings.error(row.place, "no-recipe", "{} names `{}`, which does not exist", row.label(), reference.written)
        .help("if it is in another folder, name that with --recipe-root");
  }
}

}  // namespace

compile::Settings Batch::shared_settings() const {
  compile::Settings settings = jobs.front().recipe.settings;
  const auto cache_of = [](const compile::Settings& of) {
    const cluster::ImageCache cache = of.cluster.image_cache.value_or(cluster::ImageCache());
    return Words{cache.dir, cache.import, cache.key_style};
  };
  if (std::ranges::all_of(jobs,
                          [&](const RowJob& job) { return cache_of(job.recipe.settings) == cache_of(settings); })) {
    return settings;
  }
  log::warning("these rows keep their images in different ways, so each job pulls them from their registries");
  settings.cluster.image_cache.reset();
  return settings;
}

Result<Batch> compile_batch(const matrix::Matrix& matrix, matrix::Rows chosen, const compile::Settings& settings,
                            const std::string& runner) {
  const std::int64_t given = std::ssize(chosen);
  const yaml::Node record = TRY(choose_cluster_record(runner, matrix.runners, chosen));
  const std::string runner_name = settings.environment.get("RUNNER_NAME", runner);
  Batch batch{.jobs = std::vector<RowJob>(chosen.size()), .for_other_clusters = given - std::ssize(chosen)};
  parallel_for(chosen.size(), [&](std::size_t i) {
    const std::string name(matrix::bare_label(runner_name.empty() ? chosen[i]["runner"].text() : runner_name));
    batch.jobs[i] = compile_row(matrix.project, std::move(chosen[i]), record, settings, name, Extent::some_points);
  });
  for (const RowJob& job : batch.jobs) {
    explain_absence(job.row, job.recipe.reference, batch.findings);
    batch.findings.merge(job.findings);
  }
  batch.without_recipe = std::erase_if(batch.jobs, [](const RowJob& job) { return !job.recipe.reference.is_found(); });
  return batch;
}

}  // namespace srtctl::rows
