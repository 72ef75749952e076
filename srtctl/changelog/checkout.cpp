#include "srtctl/changelog/checkout.hpp"

#include "srtctl/process/git.hpp"

namespace srtctl::changelog {

namespace git = process::git;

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
  Words names;
  for (const Path& path : baseline.changed) {
    if (is_one_of(path.extension().native(), {".yaml", ".yml"}) && !contains(path.native(), "\n"))
      names.push_back(git::blob_name(commit, path));
  }
  auto blobs = TRY(git::read_blobs(names));
  std::map<std::string, std::optional<std::string>> by_name;
  for (std::size_t i = 0; i < names.size(); ++i) by_name[names[i]] = std::move(blobs[i]);
  auto read = [commit, fetched = std::move(by_name)](const Path& path) -> Result<std::string> {
    const std::string name = git::blob_name(commit, path);
    auto text = fetched.contains(name) ? fetched.at(name) : TRY(git::read_blobs({name})).front();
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
