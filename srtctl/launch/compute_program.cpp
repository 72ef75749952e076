#include "srtctl/launch/compute_program.hpp"

#include <elf.h>

#include <cstring>

namespace srtctl::launch {

std::string architecture_of(const Path& program) {
  Elf64_Ehdr header{};
  const std::string bytes = read_part(program, 0, sizeof header);
  if (bytes.size() != sizeof header || !bytes.starts_with(ELFMAG)) return "";
  std::memcpy(&header, bytes.data(), sizeof header);
  if (header.e_machine == EM_X86_64) return "x86_64";
  return header.e_machine == EM_AARCH64 ? "aarch64" : "";
}

std::string compute_architecture(const plan::Site& site) {
  return site.compute_arch.empty() ? architecture_of(own_executable()) : site.compute_arch;
}

Result<Path> compute_program(const plan::Site& site) {
  const std::string own = architecture_of(own_executable());
  const std::string wanted = compute_architecture(site);
  const std::string* named = site.compute_binaries.find(wanted);
  if (!named && wanted == own) return own_executable();

  Path program = named ? Path(site.root) / *named : own_executable().parent_path() / ("srtctl-" + wanted);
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

}  // namespace srtctl::launch
