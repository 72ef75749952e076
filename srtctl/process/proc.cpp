#include "srtctl/process/proc.hpp"

#include "srtctl/base/files.hpp"
#include "srtctl/base/text.hpp"

namespace srtctl::process {

std::string proc_file(int pid, std::string_view file) {
  return read_file(fmt::format("/proc/{}/{}", pid, file)).value_or("");
}

std::vector<int> children_of(int pid) {
  const std::string list = proc_file(pid, fmt::format("task/{}/children", pid));
  std::vector<int> children;
  for (const std::string_view word : split_blanks(list))
    children.push_back(static_cast<int>(parse_integer(word).value()));
  return children;
}

}  // namespace srtctl::process
