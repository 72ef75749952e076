#include "srtctl/base/expansion.hpp"

namespace srtctl {

std::string expand_variables(std::string_view text, const TextMap& variables, Words* unset) {
  std::string out;
  for (std::size_t dollar = 0; (dollar = text.find('$')) != std::string_view::npos;) {
    out += text.substr(0, dollar);
    text.remove_prefix(dollar);
    const std::size_t brace = text.starts_with("${") ? text.find('}') : std::string_view::npos;
    const bool braced = brace != std::string_view::npos;
    const std::size_t length =
        braced ? brace + 1 : std::find_if_not(text.begin() + 1, text.end(), is_name_character) - text.begin();
    const std::string_view name = braced ? text.substr(2, brace - 2) : text.substr(1, length - 1);
    const std::string* value = variables.find(name);
    if (!value && unset && !name.empty()) unset->emplace_back(name);
    out += value ? *value : text.substr(0, length);
    text.remove_prefix(length);
  }
  return out.append(text);
}

std::string expand_home(std::string_view path, const TextMap& variables) {
  const std::string* home = path == "~" || path.starts_with("~/") ? variables.find("HOME") : nullptr;
  return home ? *home + std::string(path.substr(1)) : std::string(path);
}

std::string expand_path(std::string_view path, const TextMap& variables) {
  return expand_home(expand_variables(path, variables), variables);
}

std::string fill_placeholders(std::string_view text, const TextMap& values) {
  std::string out;
  for (std::size_t close = 0; (close = text.find('}')) != std::string_view::npos; text.remove_prefix(close + 1)) {
    const std::size_t open = text.rfind('{', close);
    const std::string* value =
        open == std::string_view::npos ? nullptr : values.find(text.substr(open + 1, close - open - 1));
    out += text.substr(0, value ? open : close + 1);
    if (value) out += *value;
  }
  return out.append(text);
}

std::string path_from(std::string_view folder, std::string_view path) {
  std::string out;
  for (const std::string_view part : {path.starts_with('/') ? "" : folder, path}) {
    for (const std::string_view name : split(part, '/')) {
      if (name == "..") {
        out.erase(std::min(out.rfind('/'), out.size()));
      } else if (!name.empty() && name != ".") {
        out.append("/").append(name);
      }
    }
  }
  return out.empty() ? "/" : out;
}

bool is_within(std::string_view path, std::string_view folder) {
  while (folder.ends_with('/')) folder.remove_suffix(1);
  return path.starts_with(folder) && (path.size() == folder.size() || path[folder.size()] == '/');
}

}  // namespace srtctl
