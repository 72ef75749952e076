#pragma once

// What /proc shows about any process of this machine.

#include <string>
#include <string_view>
#include <vector>

namespace srtctl::process {

/// The content of `/proc/PID/FILE`. Empty if the process has ended.
std::string proc_file(int pid, std::string_view file);

/// The children of the process's main thread.
std::vector<int> children_of(int pid);

}  // namespace srtctl::process
