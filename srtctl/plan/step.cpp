#include "srtctl/plan/step.hpp"

#include "srtctl/base/shell.hpp"
#include "srtctl/plan/references.hpp"

namespace srtctl::plan {
namespace {

struct RoleEntry {
  Role role;
  StepKind kind;
  std::string_view name;
};

constexpr RoleEntry kRoles[] = {{Role::prefill, StepKind::worker, "prefill"},
                                {Role::decode, StepKind::worker, "decode"},
                                {Role::agg, StepKind::worker, "agg"},
                                {Role::host_setup, StepKind::hook, "host-setup"},
                                {Role::probe, StepKind::hook, "probe"}};

const RoleEntry& entry_of(Role role) { return *std::ranges::find(kRoles, role, &RoleEntry::role); }

bool continues_name(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || (c & 0x80) != 0 || contains("_-.", {&c, 1});
}

/// The innermost mount that holds the path at the start of `text`.
const Mount* mount_holding(std::string_view text, const std::vector<Mount>& mounts) {
  const Mount* found = nullptr;
  for (const Mount& mount : mounts) {
    const std::size_t length = mount.target.size();
    const bool holds = text.starts_with(mount.target) && (text.size() == length || !continues_name(text[length]));
    if (holds && mount.source != "tmpfs" && (!found || length >= found->target.size())) found = &mount;
  }
  return found;
}

std::string with_host_paths(std::string_view text, const std::vector<Mount>& mounts) {
  std::string out;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const bool starts_path = text[i] == '/' && (i == 0 || contains(" \t\n=:,;\"'<>(|&", text.substr(i - 1, 1)));
    if (const Mount* mount = starts_path ? mount_holding(text.substr(i), mounts) : nullptr) {
      out += mount->source;
      i += mount->target.size() - 1;
    } else {
      out += text[i];
    }
  }
  return out;
}

void use_host_paths(Words& argv, const std::vector<Mount>& mounts) {
  std::vector<Mount> plain = mounts;
  std::erase_if(plain, [](const Mount& mount) {
    const std::string source = replace_all(mount.source, kJobIdReference, "0");
    return shell_quote(source) != source;
  });
  for (std::size_t i = 0; i < argv.size(); ++i) {
    const bool is_shell_text = i > 0 && is_one_of(argv[i - 1], {"-c", "-lc"});
    argv[i] = with_host_paths(argv[i], is_shell_text ? plain : mounts);
  }
}

}  // namespace

std::string role_name(Role role) { return std::string(entry_of(role).name); }

bool Step::is(Role wanted) const { return kind == entry_of(wanted).kind && role == entry_of(wanted).name; }

std::string Mount::to_text() const { return source + ":" + target + (flags.empty() ? "" : ":" + flags); }

Mount Mount::from_text(std::string_view text) {
  const auto parts = split(text, ':');
  return {.source = std::string(parts[0]),
          .target = std::string(parts[std::min<std::size_t>(1, parts.size() - 1)]),
          .flags = parts.size() > 2 ? std::string(text.substr(parts[2].data() - text.data())) : ""};
}

void move_to_bare_host(Step& step) {
  use_host_paths(step.argv, step.mounts);
  for (Words& command : step.before) use_host_paths(command, step.mounts);
  for (auto& [name, value] : step.env) value = with_host_paths(value, step.mounts);
  step.image.clear();
  step.mounts.clear();
  drop_container_options(step.srun_options);
}

std::vector<Mount> all_mounts(const Step& step) {
  std::vector<Mount> mounts = step.mounts;
  if (const std::string* more = step.srun_options.find("container-mounts")) {
    for (const std::string_view text : split(*more, ',')) mounts.push_back(Mount::from_text(text));
  }
  return mounts;
}

void drop_container_options(TextMap& srun_options) {
  for (const auto& [name, value] : TextMap(srun_options)) {
    if (name.starts_with("container-") || name.starts_with("no-container-")) srun_options.erase(name);
  }
}

}  // namespace srtctl::plan
