#include "srtctl/ci/used_files.hpp"

namespace srtctl::ci {
namespace {

class FileSearch {
 public:
  explicit FileSearch(const matrix::Project& project) : project_(project) {}

  void scan(std::string_view text) {
    for (const auto& [prefix, folder] : mounts_) {
      for (std::size_t at = 0; (at = text.find(prefix, at)) != std::string_view::npos;) {
        at += prefix.size();
        const std::string name(text.substr(at, text.find_first_of(" \t\r\n\"'`\\;:,|&<>(){}", at) - at));
        if (!name.starts_with('/') && !contains(name, "..")) add(prefix + name, (folder / name).lexically_normal());
      }
    }
  }

  UsedFiles take() { return std::move(found_); }

 private:
  void add(const std::string& name, const Path& file) {
    const Result<std::string>& text = project_.files->read(file);
    if (!text || !found_.emplace(name, file).second) return;
    for (const std::string_view line : split_lines(*text)) {
      if (!trim(line).starts_with('#')) scan(line);
    }
  }

  const matrix::Project& project_;
  const std::pair<std::string, Path> mounts_[3] = {{"/configs/", project_.job_files()},
                                                   {"/infmax-workspace/", project_.root},
                                                   {project_.absolute_root.native() + "/", project_.root}};
  UsedFiles found_;
};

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
  FileSearch search(project);
  with_texts_changed(plan, [&](std::string& text) { search.scan(text); });
  for (const plan::Step& step : plan.steps) {
    if (!step.setup_script.empty()) search.scan(fmt::format("/configs/{0} /configs/patches/{0}", step.setup_script));
  }
  return search.take();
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
