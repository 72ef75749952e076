#include "srtctl/plan/step.hpp"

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

std::vector<Mount> all_mounts(const Step& step) {
  std::vector<Mount> mounts = step.mounts;
  if (const std::string* more = step.srun_options.find("container-mounts")) {
    for (const std::string_view text : split(*more, ',')) mounts.push_back(Mount::from_text(text));
  }
  return mounts;
}

void drop_container_options(TextMap& srun_options) {
  srun_options.erase_keys([](std::string_view name) { return starts_with_any(name, {"container-", "no-container-"}); });
}

}  // namespace srtctl::plan
