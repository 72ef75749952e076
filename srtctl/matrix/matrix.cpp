#include "srtctl/matrix/matrix.hpp"

#include <fnmatch.h>

#include <unordered_set>

#include "srtctl/base/parallel.hpp"

namespace srtctl::matrix {
namespace {

void add_entries(const yaml::Node& file, Matrix& matrix, Diagnostics& diagnostics) {
  if (!file.is_map()) {
    diagnostics.error(file.span, "wrong-type", "a master config must map config keys to entries, and this is {}",
                      describe(file));
    return;
  }
  std::vector<Diagnostics> checked(file.children.size());
  parallel_for(checked.size(), [&](std::size_t i) { check_entry(file.children[i], checked[i]); });
  for (std::size_t i = 0; i < checked.size(); ++i) {
    const yaml::Node& entry = file.children[i];
    if (const yaml::Node* earlier = matrix.find(entry.key)) {
      diagnostics.error(entry.place(), "duplicate-key", "`{}` is in two master configs", entry.key)
          .also(earlier->place(), "it is first given here");
      continue;
    }
    diagnostics.merge(checked[i]);
    if (!checked[i].has_errors()) {
      matrix.entries.push_back(&entry);
      matrix.by_key.emplace(entry.key, &entry);
      matrix.is_later_format = matrix.is_later_format || uses_later_format(entry);
    }
  }
}

/// Escapes the characters other than `*` that are special in a shell pattern.
std::string as_shell_pattern(std::string_view pattern) {
  return replace_all(replace_all(pattern, "[", "[[]"), "?", "[?]");
}

}  // namespace

const yaml::Node* Matrix::find(std::string_view key) const {
  const auto found = by_key.find(key);
  return found == by_key.end() ? nullptr : found->second;
}

Matrix load_matrix(Project project, Diagnostics& diagnostics) {
  std::vector<Path> masters;
  for (const std::string& name : project.layout.master_configs) masters.push_back(project.at(name));
  if (masters.empty()) return {.project = std::move(project)};
  const Path runners = project.at(project.layout.runners);
  return load_matrix(std::move(project), masters, runners, diagnostics);
}

Matrix load_matrix(Project project, const std::vector<Path>& master_configs, const Path& runners,
                   Diagnostics& diagnostics) {
  Matrix matrix{.project = std::move(project)};
  const Files& files = *matrix.project.files;
  // Parse the files in parallel. Each file keeps its findings for the calls below.
  parallel_for(master_configs.size() + 1,
               [&](std::size_t i) { files.parse(i < master_configs.size() ? master_configs[i] : runners); });
  for (const Path& master : master_configs) {
    if (const yaml::Node* tree = files.tree(master, diagnostics)) add_entries(*tree, matrix, diagnostics);
  }
  if (const yaml::Node* tree = files.tree(runners, diagnostics)) matrix.runners = Runners(*tree, diagnostics);
  for (Diagnostic& finding : diagnostics.items()) {
    if (finding.name == "unreadable-file" && !matrix.project.has_root_marker)
      finding.help(fmt::format("run this in the project's root, where {} can name its files", kProjectFile));
  }
  matrix.is_later_format = matrix.is_later_format || matrix.runners.has_clusters();
  return matrix;
}

Result<Entries> entries_named(const Matrix& matrix, const std::string& pattern, Wildcards wildcards) {
  if (pattern.find_first_of(wildcards == Wildcards::shell ? "*?" : "*") == std::string::npos) {
    if (const yaml::Node* entry = matrix.find(pattern)) return Entries{entry};
    std::vector<std::string_view> keys;
    for (const yaml::Node* entry : matrix.entries) keys.push_back(entry->key);
    return fail("no master config has the key `{}`", printable(pattern)).help(did_you_mean(pattern, keys));
  }
  const std::string shell_pattern = wildcards == Wildcards::shell ? pattern : as_shell_pattern(pattern);
  Entries matches;
  for (const yaml::Node* entry : matrix.entries) {
    if (fnmatch(shell_pattern.c_str(), entry->key.c_str(), FNM_NOESCAPE) == 0) matches.push_back(entry);
  }
  if (matches.empty()) return fail("no config key matches `{}`", printable(pattern));
  return matches;
}

Result<Entries> entries_named(const Matrix& matrix, const Words& patterns, Wildcards wildcards) {
  Entries entries;
  std::unordered_set<const yaml::Node*> seen;
  for (const std::string& pattern : patterns) {
    for (const yaml::Node* entry : TRY(entries_named(matrix, pattern, wildcards))) {
      if (seen.insert(entry).second) entries.push_back(entry);
    }
  }
  return entries;
}

}  // namespace srtctl::matrix
