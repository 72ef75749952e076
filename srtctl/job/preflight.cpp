#include "srtctl/job/preflight.hpp"

#include <elf.h>

#include <cstring>

namespace srtctl::job {
namespace {

/// The architecture of an executable, as `uname -m` names it; empty if it is none that we know.
std::string architecture_of(const Path& program) {
  Elf64_Ehdr header{};
  const std::string bytes = read_part(program, 0, sizeof header);
  if (bytes.size() != sizeof header || !bytes.starts_with(ELFMAG)) return "";
  std::memcpy(&header, bytes.data(), sizeof header);
  if (header.e_machine == EM_X86_64) return "x86_64";
  return header.e_machine == EM_AARCH64 ? "aarch64" : "";
}

/// In the container a missing setup script only warns, and the job would measure an engine that is not patched.
std::optional<Error> missing_setup_script(const plan::Plan& plan) {
  const auto step = std::ranges::find_if(
      plan.steps, [](const plan::Step& s) { return !s.setup_script.empty() && !s.before.empty(); });
  if (step == plan.steps.end()) return std::nullopt;
  plan::Step places{.mounts = step->mounts,
                    .argv = {"/configs/" + step->setup_script, "/configs/patches/" + step->setup_script}};
  move_to_bare_host(places);
  if (std::ranges::any_of(places.argv, [](const std::string& path) { return path_exists(path); })) return std::nullopt;
  return Error{fmt::format("{} does not exist; it is the setup script", places.argv[0]),
               "put it there or into patches/ beside it, or correct `setup_script`"};
}

}  // namespace

std::vector<Error> missing_paths(const plan::Plan& plan) {
  std::vector<Error> errors;
  for (const plan::RequiredPath& required : plan.required_paths) {
    if (required.compute_only || path_exists(required.path)) continue;
    errors.push_back({fmt::format("{} does not exist; it is {}", required.path, required.purpose),
                      fmt::format("{}{}if only the compute nodes can see it, list it under `compute_only_paths` in the "
                                  "cluster file",
                                  required.help, required.help.empty() ? "" : "; ")});
  }
  if (auto error = missing_setup_script(plan)) errors.push_back(std::move(*error));
  return errors;
}

Result<Path> compute_program(const plan::Plan& plan) {
  const std::string own = architecture_of(own_executable());
  const std::string wanted = plan.site.compute_arch.empty() ? own : plan.site.compute_arch;
  const std::string* named = plan.site.compute_binaries.find(wanted);
  if (!named && wanted == own) return own_executable();

  const Path program = named ? Path(plan.site.root) / *named : own_executable().parent_path() / ("srtctl-" + wanted);
  const std::string help = fmt::format(
      "put the portable {0} build beside this program as `srtctl-{0}`, or name it under `compute_binaries.{0}` in the "
      "cluster file",
      wanted);
  if (!path_exists(program)) {
    return fail("the compute nodes are {}, and there is no srtctl for them at {}", wanted, program).help(help);
  }
  if (const std::string found = architecture_of(program); found != wanted) {
    return fail("the compute nodes are {}, but {} is {}", wanted, program,
                found.empty() ? "no program for them" : "for " + found)
        .help(help);
  }
  return program;
}

}  // namespace srtctl::job
