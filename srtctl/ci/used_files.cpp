#include "srtctl/ci/used_files.hpp"

namespace srtctl::ci {
namespace {

/// Pairs each prefix of a path in the containers with the project's folder that it stands for.
using Mounts = std::vector<std::pair<std::string, Path>>;

void add_named_files(std::string_view text, const Mounts& mounts, const matrix::Files& files, UsedFiles& found) {
  for (const auto& [prefix, folder] : mounts) {
    for (std::size_t at = 0; (at = text.find(prefix, at)) != std::string_view::npos;) {
      at += prefix.size();
      const std::string name(text.substr(at, text.find_first_of(" \t\r\n\"'`\\;:,|&<>(){}", at) - at));
      if (name.starts_with('/') || contains(name, "..")) continue;
      const Path file = (folder / name).lexically_normal();
      if (!files.has(file) || !found.emplace(prefix + name, file).second) continue;
      for (const std::string_view line : split_lines(*files.read(file))) {
        if (!trim(line).starts_with('#')) add_named_files(line, mounts, files, found);
      }
    }
  }
}

std::vector<std::string_view> effective_lines(std::string_view text, const Path& file) {
  std::vector<std::string_view> lines = split_lines(text);
  if (!is_one_of(file.extension().native(), {".sh", ".bash", ".py", ".csv", ".txt", ".toml"})) return {text};
  // In a script, `#!` and a here-document's `#include` are not comments.
  std::erase_if(lines, [is_table = file.extension() == ".csv"](std::string_view line) {
    line = trim(line);
    return line.empty() || (line[0] == '#' && (is_table || line.size() == 1 || line[1] == ' ' || line[1] == '#'));
  });
  return lines;
}

}  // namespace

UsedFiles files_used_by(const plan::Plan& plan, const matrix::Project& project) {
  const Mounts mounts{{"/configs/", project.job_files()},
                      {"/infmax-workspace/", project.root},
                      {project.absolute_root.native() + "/", project.root}};
  UsedFiles found;
  const auto scan = [&](const std::string& text) { add_named_files(text, mounts, *project.files, found); };
  with_texts_changed(plan, scan);
  for (const plan::Step& step : plan.steps) {
    if (!step.setup_script.empty()) scan(fmt::format("/configs/{0} /configs/patches/{0}", step.setup_script));
  }
  return found;
}

bool differ_in_effect(const matrix::Files& before, const Path& old_path, const matrix::Files& after,
                      const Path& new_path) {
  const Result<std::string>& old_text = before.read(old_path);
  const Result<std::string>& new_text = after.read(new_path);
  if (!old_text || !new_text) return old_text.has_value() != new_text.has_value();
  if (*old_text == *new_text) return false;
  if (is_one_of(new_path.extension().native(), {".yaml", ".yml", ".json"})) {
    const auto& old_document = before.parse(old_path).document;
    const auto& new_document = after.parse(new_path).document;
    if (old_document && new_document) return !same_value(old_document->root, new_document->root);
  }
  return effective_lines(*old_text, old_path) != effective_lines(*new_text, new_path);
}

}  // namespace srtctl::ci
