#include "srtctl/rows/batch.hpp"

#include <mutex>
#include <set>

#include "srtctl/base/log.hpp"
#include "srtctl/base/parallel.hpp"

namespace srtctl::rows {
namespace {

/// Returns the record of the sweep's cluster, or a null if the runner file has none for it. If `named` gives a cluster,
/// the rows of other clusters are removed.
Result<yaml::Node> choose_cluster_record(const std::string& named, const matrix::Runners& runners, matrix::Rows& rows) {
  std::set<const yaml::Node*> records;
  for (const matrix::Row& row : rows) {
    for (const yaml::Node* record : runners.clusters_of(named.empty() ? row["runner"].text() : named))
      records.insert(record);
  }
  if (records.size() > 1) {
    const Words labels = mapped(records, [](const yaml::Node* record) { return "cluster:" + record->key; });
    return fail("a sweep runs on one cluster, and these rows could be for {}", join(labels, " or "))
        .help("name this cluster with --runner");
  }
  if (records.empty() && !named.empty() && runners.has_clusters() && !rows.empty())
    return fail("--runner: the runner file has no cluster for `{}`", printable(named));
  if (records.empty()) return yaml::Node();
  std::erase_if(rows, [&](const matrix::Row& row) {
    return !named.empty() && !has(runners.clusters_of(row["runner"].text()), *records.begin());
  });
  return **records.begin();
}

constexpr std::size_t kMostOfOneCause = 3;

void explain_absences(const std::vector<BatchRow>& jobs, Diagnostics& findings) {
  using enum matrix::RecipeReference::State;
  std::vector<const BatchRow*> nameless;
  std::vector<const BatchRow*> lost;
  Words keys;
  Words files;
  for (const BatchRow& job : jobs) {
    const matrix::RecipeReference& reference = job.reference;
    if (reference.state == unnamed || reference.state == foreign) {
      nameless.push_back(&job);
      add_once(keys, "`" + job.row.name() + "`");
    } else if (!reference.is_found()) {
      lost.push_back(&job);
      add_once(files, "`" + reference.written + "`");
    }
  }
  if (!nameless.empty()) {
    const matrix::Row& first = nameless.front()->row;
    findings
        .error(first.place, "no-recipe", "{} no srt-slurm recipe",
               nameless.size() == 1
                   ? first.label() + " has"
                   : fmt::format("{} rows of {} have", nameless.size(), first_few(keys, kMostOfOneCause)))
        .help("name a recipe with `srt-recipe`, or with `CONFIG_FILE=` in `additional-settings`");
  }
  if (!lost.empty()) {
    findings
        .error(lost.front()->row.place, "no-recipe", "the recipe of {} does not exist: {}",
               lost.size() == 1 ? lost.front()->row.label() : count_of(lost.size(), "row"),
               first_few(files, kMostOfOneCause))
        .help("if it is in another folder, name that with --recipe-root");
  }
}

/// Collects the jobs' findings. Only the first few of each cause are kept in full.
void sum_up_findings(const std::vector<BatchRow>& jobs, Diagnostics& findings) {
  struct Cause {
    Diagnostics shown;
    Words other_keys;
  };
  std::map<std::pair<Severity, std::string>, Cause> causes;
  for (const BatchRow& job : jobs) {
    for (const Diagnostic& finding : job.findings.items()) {
      Cause& cause = causes[{finding.severity, finding.name}];
      Diagnostics with_it = cause.shown;
      Diagnostics alone;
      alone.add(finding);
      with_it.merge(alone);
      if (with_it.items().size() <= kMostOfOneCause) {
        cause.shown = std::move(with_it);
      } else {
        add_once(cause.other_keys, "`" + job.row.name() + "`");
      }
    }
  }
  for (const auto& [kind, cause] : causes) {
    findings.merge(cause.shown);
    if (cause.other_keys.empty()) continue;
    findings
        .add(kind.first, {}, kind.second,
             fmt::format("there are more of these, in {}", first_few(cause.other_keys, kMostOfOneCause)))
        .help("choose fewer rows to see them");
  }
}

/// Finds the settings of the first row, and checks that all rows agree with its image cache. Rows may arrive in any
/// order.
class SharedSettings {
 public:
  void add(std::size_t position, const compile::Settings& settings) {
    const cluster::ImageCache cache = settings.cluster.image_cache.value_or(cluster::ImageCache());
    const std::lock_guard lock(mutex_);
    if (caches_.empty() || position < first_position_) {
      first_position_ = position;
      first_ = settings;
    }
    caches_.insert(Words{cache.dir, cache.import, cache.key_style});
  }

  compile::Settings take() {
    if (caches_.size() > 1) {
      log::warning("these rows keep their images in different ways, so each job pulls them from their registries");
      first_.cluster.image_cache.reset();
    }
    return std::move(first_);
  }

 private:
  std::mutex mutex_;
  std::size_t first_position_ = 0;
  compile::Settings first_;
  std::set<Words> caches_;
};

}  // namespace

std::string Batch::describe_losses() const {
  Words parts;
  if (without_recipe > 0) parts.push_back(count_of(without_recipe, "row") + " without a recipe");
  if (faulty > 0) parts.push_back(count_of(faulty, "row") + " with an error");
  return parts.empty() ? "" : join(parts, " and ") + " cannot run";
}

Result<Batch> compile_batch(const matrix::Matrix& matrix, matrix::Rows chosen, const compile::Settings& settings,
                            const std::string& runner, const RowTaker& take) {
  const std::int64_t given = std::ssize(chosen);
  const yaml::Node record = TRY(choose_cluster_record(runner, matrix.runners, chosen));
  const std::string runner_name = settings.environment.get("RUNNER_NAME", runner);
  Batch batch{.jobs = std::vector<BatchRow>(chosen.size()), .for_other_clusters = given - std::ssize(chosen)};
  SharedSettings shared;
  parallel_for(chosen.size(), [&](std::size_t i) {
    const std::string name(matrix::bare_label(runner_name.empty() ? chosen[i]["runner"].text() : runner_name));
    RowJob job = compile_row(matrix, std::move(chosen[i]), record, settings, name,
                             chosen.size() == 1 ? Extent::sole_row : Extent::some_points);
    const bool has_plan = job.plan() != nullptr;
    if (has_plan) {
      shared.add(i, job.recipe.settings);
      take(i, job);
    }
    batch.jobs[i] = {std::move(job.row), std::move(job.recipe.reference), std::move(job.findings), has_plan};
  });
  batch.settings = shared.take();
  sum_up_findings(batch.jobs, batch.findings);
  explain_absences(batch.jobs, batch.findings);
  batch.without_recipe = std::erase_if(batch.jobs, [](const BatchRow& job) { return !job.reference.is_found(); });
  return batch;
}

}  // namespace srtctl::rows
