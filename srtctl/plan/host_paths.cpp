#include "srtctl/plan/host_paths.hpp"

#include "srtctl/base/embedded.hpp"
#include "srtctl/base/shell.hpp"
#include "srtctl/plan/references.hpp"

namespace srtctl::plan {
namespace {

constexpr std::string_view kBeforeAPath = "=:,\"'";
constexpr std::string_view kAfterAPath = "/:,\"'\\";
constexpr std::string_view kBetweenShellWords = " \t\n;<>()|&`";

std::string_view take_front(std::string_view& text, std::size_t length) {
  const std::string_view front = text.substr(0, length);
  text.remove_prefix(front.size());
  return front;
}

/// Finds the innermost mount whose target is at the start of `text`. The target must be followed by the end of `text`,
/// or by a character that `ends_name` accepts.
const Mount* mount_at(std::string_view text, const std::vector<Mount>& mounts, const auto& ends_name) {
  const Mount* found = nullptr;
  for (const Mount& mount : mounts) {
    const std::size_t length = mount.target.size();
    const bool holds =
        length > 0 && text.starts_with(mount.target) && (text.size() == length || ends_name(text[length]));
    if (holds && (!found || length >= found->target.size())) found = &mount;
  }
  // Any other source is a tmpfs, which has no host path.
  return found && found->source.starts_with('/') ? found : nullptr;
}

/// If `text` starts with kMountReference, removes that marker and returns the mount that holds the marked path.
const Mount* take_reference(std::string_view& text, const std::vector<Mount>& mounts) {
  if (!text.starts_with(kMountReference)) return nullptr;
  text.remove_prefix(kMountReference.size());
  return mount_at(text, mounts, [](char c) { return has(kAfterAPath, c) || has(kBetweenShellWords, c); });
}

/// Whether a path at the end of `before` would belong to what precedes it. It does in a URL, after a remote host, and
/// after a closing quote or substitution, as in `"$HOME"/logs`.
bool continues_a_word(std::string_view before) {
  if (before.empty()) return false;
  const std::string_view line = before.substr(before.rfind('\n') + 1);
  if (has(std::string_view("\"'`"), before.back())) return std::ranges::count(line, before.back()) % 2 == 0;
  const std::string_view element = line.substr(line.find_last_of(" \t,;<>|\"'") + 1);
  return element.ends_with(')') || contains(element, "://") || (element.ends_with(':') && contains(element, "@"));
}

std::string with_backslashes(std::string_view text, std::string_view before_these) {
  std::string out;
  for (const char c : text) out += has(before_these, c) ? std::string{'\\', c} : std::string{c};
  return out;
}

/// Follows a script's quoting, one character at a time.
class ShellReader {
 public:
  /// Whether a blank or an operator would end a word here. That is also true inside the quoted script of `sh -c`.
  bool splits_words() const { return quote_ == 0 || is_inner_script_; }
  bool is_in_comment() const { return is_in_comment_; }

  /// Quotes `path` as the current place in the script requires.
  std::string quoted(const std::string& path) const {
    const std::string with_job_id = replace_all(path, kJobIdReference, "0");
    if (shell_quote(with_job_id) == with_job_id) return path;
    const std::string word = splits_words() ? shell_quote(path) : path;
    if (quote_ == '"') return with_backslashes(word, "\"$`\\");
    return quote_ == '\'' ? replace_all(word, "'", R"('\'')") : word;
  }

  void read(std::string_view before, char c) {
    if (std::exchange(is_escaped_, false)) return;
    if (is_in_comment_) {
      is_in_comment_ = c != '\n';
    } else if (c == '\\' && quote_ != '\'') {
      is_escaped_ = true;
    } else if (quote_ != 0) {
      if (c == quote_) quote_ = 0;
    } else if (c == '"' || c == '\'') {
      quote_ = c;
      is_inner_script_ = before.ends_with("sh -c ") || before.ends_with("sh -lc ");
    } else {
      is_in_comment_ = c == '#' && (before.empty() || has(kBetweenShellWords, before.back()));
    }
  }

 private:
  char quote_ = 0;
  bool is_inner_script_ = false;
  bool is_escaped_ = false;
  bool is_in_comment_ = false;
};

std::string translate_value(std::string_view value, const std::vector<Mount>& mounts, bool finds_paths) {
  const auto ends_name = [](char c) { return has(kAfterAPath, c); };
  std::string out;
  for (std::string_view rest = value; !rest.empty();) {
    const std::string_view before = value.substr(0, value.size() - rest.size());
    const bool may_start_path = rest.front() == '/' && (before.empty() || has(kBeforeAPath, before.back()));
    const Mount* mount = take_reference(rest, mounts);
    if (!mount && finds_paths && may_start_path && !continues_a_word(before)) mount = mount_at(rest, mounts, ends_name);
    if (!mount) {
      out += take_front(rest, 1);
      continue;
    }
    out += out.ends_with('"') ? with_backslashes(mount->source, "\"\\") : mount->source;
    take_front(rest, mount->target.size());
  }
  return out;
}

/// An exporter may name one of srtctl's counter files in `/configs`, even if the user has no such file.
void append_counter_files(const Plan& plan, const Step& exporter, std::vector<Mount>& mounts) {
  for (const EmbeddedFile& file : embedded_files()) {
    if (!file.path.starts_with("recipes/counters/")) continue;
    const Path name = Path(file.path).filename();
    if (host_path_of(("/configs" / name).native(), all_mounts(exporter)) == Path(plan.site.root) / "configs" / name)
      mounts.push_back({Path(plan.job_directory) / "runtime" / kChosenCounters / name, "/configs" / name});
  }
}

void use_host_paths(Words& argv, const std::vector<Mount>& mounts) {
  for (std::size_t i = 0; i < argv.size(); ++i) {
    const bool is_script = i > 1 && argv[i - 2].ends_with("sh") && is_one_of(argv[i - 1], {"-c", "-lc"});
    argv[i] = is_script ? script_with_host_paths(argv[i], mounts) : value_with_host_paths(argv[i], mounts);
  }
}

}  // namespace

std::string resolve_mount_references(std::string_view text, const std::vector<Mount>& mounts) {
  return translate_value(text, mounts, false);
}

std::optional<std::string> host_path_of(std::string_view container_path, const std::vector<Mount>& mounts) {
  const Mount* mount = mount_at(container_path, mounts, [](char c) { return c == '/'; });
  if (!mount) return std::nullopt;
  return mount->source + std::string(container_path.substr(mount->target.size()));
}

std::string value_with_host_paths(std::string_view value, const std::vector<Mount>& mounts) {
  return translate_value(value, mounts, true);
}

std::string script_with_host_paths(std::string_view script, const std::vector<Mount>& mounts) {
  ShellReader shell;
  const auto parts_words = [&](char c) { return shell.splits_words() && has(kBetweenShellWords, c); };
  const auto ends_name = [&](char c) { return has(kAfterAPath, c) || c == '}' || parts_words(c); };
  std::string out;
  for (std::string_view rest = script; !rest.empty();) {
    const std::string_view before = script.substr(0, script.size() - rest.size());
    // A path may also follow ":-", as the default of a variable.
    const bool may_start_path = !shell.is_in_comment() && (before.empty() || has(kBeforeAPath, before.back()) ||
                                                           parts_words(before.back()) || before.ends_with(":-"));
    const Mount* mount = take_reference(rest, mounts);
    if (!mount && may_start_path && rest.starts_with('/') && !continues_a_word(before))
      mount = mount_at(rest, mounts, ends_name);
    if (mount) {
      out += shell.quoted(mount->source);
      take_front(rest, mount->target.size());
    } else if (!rest.empty()) {
      shell.read(before, rest.front());
      out += take_front(rest, 1);
    }
  }
  return out;
}

std::vector<Mount> mounts_on_host(const Plan& plan, std::vector<Mount> mounts) {
  const Path configs = Path(plan.site.root) / "configs";
  for (Mount& mount : mounts) {
    if (mount.source == configs && !plan.site.underlying_configs.empty())
      mount.source = Path(plan.job_directory) / "runtime" / kOwnConfigs;
  }
  return mounts;
}

void move_to_bare_host(const Plan& plan, Step& step) {
  std::vector<Mount> mounts = mounts_on_host(plan, all_mounts(step));
  if (step.kind == StepKind::exporter) append_counter_files(plan, step, mounts);
  step.preamble = script_with_host_paths(step.preamble, mounts);
  use_host_paths(step.argv, mounts);
  for (Words& command : step.before) use_host_paths(command, mounts);
  for (auto& [name, value] : step.env) value = value_with_host_paths(value, mounts);
  step.image.clear();
  step.mounts.clear();
  drop_container_options(step.srun_options);
}

}  // namespace srtctl::plan
