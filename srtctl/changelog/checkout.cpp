#include "srtctl/changelog/checkout.hpp"

#include "srtctl/process/git.hpp"

namespace srtctl::changelog {
namespace {

namespace git = process::git;

using Blobs = std::map<Path, std::optional<std::string>>;

Result<Blobs> blobs_in(const std::string& commit, const std::vector<Path>& paths) {
  Words names;
  for (const Path& path : paths) names.push_back(git::blob_name(commit, path));
  auto contents = TRY(git::read_blobs(names));
  Blobs blobs;
  for (std::size_t i = 0; i < paths.size(); ++i) blobs[paths[i]] = std::move(contents[i]);
  return blobs;
}

}  // namespace

matrix::Project project_on_disk(Diagnostics& diagnostics) {
  auto files = std::make_shared<const matrix::Files>([](const Path& path) { return read_file(path, yaml::kMaxBytes); });
  return find_project(std::move(files), absolute_path("."), {}, diagnostics);
}

Result<std::string> fork_point(const std::string& base, const std::string& head) {
  const auto shared = TRY(git::merge_base(base, head));
  return shared ? *shared : git::commit_of(base);
}

Result<Baseline> baseline_of(const matrix::Project& on_disk, const std::string& commit) {
  Baseline baseline;
  baseline.changed = TRY(git::changed_since(commit));
  // One git process fetches the files that are always needed. Any other file costs a git process of its own.
  std::vector<Path> wanted;
  std::ranges::copy_if(baseline.changed, std::back_inserter(wanted), [](const Path& path) {
    return is_one_of(path.extension().native(), {".yaml", ".yml"}) && !contains(path.native(), "\n");
  });
  Blobs blobs = TRY(blobs_in(commit, wanted));
  auto read = [commit, fetched = std::move(blobs)](const Path& path) -> Result<std::string> {
    auto text = fetched.contains(path) ? fetched.at(path) : TRY(blobs_in(commit, {path})).at(path);
    if (!text) return fail("the base commit has no {}", path);
    return *std::move(text);
  };
  Diagnostics ignored;
  baseline.project =
      find_project(std::make_shared<const matrix::Files>(std::move(read), on_disk.files, baseline.changed),
                   absolute_path("."), on_disk.layout, ignored);
  return baseline;
}

std::vector<Path> changelog_paths(const matrix::Project& on_disk) {
  std::vector<Path> paths;
  for (const Path& root : matrix::possible_roots(absolute_path("."))) paths.push_back(root / on_disk.layout.changelog);
  // git refuses a path that leaves the repository.
  if (paths.back().native().starts_with("../") && git::ask({"rev-parse", "--show-prefix"}) == "") paths.pop_back();
  return paths;
}

Result<std::vector<std::optional<Source>>> read_revisions(const Words& revisions, const std::vector<Path>& paths) {
  Words names;
  for (const std::string& revision : revisions) {
    for (const Path& path : paths) names.push_back(git::blob_name(revision, path));
  }
  auto blobs = TRY(git::read_blobs(names));
  std::vector<std::optional<Source>> sources(revisions.size());
  for (std::size_t i = 0; i < blobs.size(); ++i) {
    std::optional<Source>& source = sources[i / paths.size()];
    if (blobs[i] && !source) source = Source{paths[i % paths.size()], *std::move(blobs[i])};
  }
  return sources;
}

}  // namespace srtctl::changelog
