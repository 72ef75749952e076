#include "srtctl/node/processes.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include "srtctl/base/environment.hpp"
#include "srtctl/base/files.hpp"
#include "srtctl/process/proc.hpp"

namespace srtctl::node {
namespace {

using process::proc_file;

/// Lists the newest processes first, judging by their ids.
std::vector<int> all_processes() {
  std::vector<int> pids;
  for (const Path& entry : list_folder("/proc")) {
    if (const auto pid = parse_integer(entry.filename().native())) pids.push_back(static_cast<int>(*pid));
  }
  std::ranges::sort(pids, std::greater{});
  return pids;
}

/// Nothing if the process has ended.
std::optional<int> parent_of(int pid) {
  const std::string status = proc_file(pid, "stat");
  const auto fields = split_blanks(std::string_view(status).substr(status.rfind(')') + 1));
  if (fields.size() < 2) return std::nullopt;
  return static_cast<int>(parse_integer(fields[1]).value_or(0));
}

/// Returns the job id from a process title like `slurmstepd: [1234.0]`, or an empty text for any other process.
std::string job_of_step_daemon(int pid) {
  constexpr std::string_view kStart = "slurmstepd: [";
  const std::string title = proc_file(pid, "cmdline");
  return title.starts_with(kStart) ? title.substr(kStart.size(), title.find('.') - kStart.size()) : "";
}

}  // namespace

std::string describe_process(int pid) {
  struct stat status{};
  if (::stat(fmt::format("/proc/{}", pid).c_str(), &status) != 0) return fmt::format("pid {}", pid);
  return fmt::format("{} (pid {}, uid {})", trim(proc_file(pid, "comm")), pid, status.st_uid);
}

bool is_own_descendant(int pid) {
  while ((pid = parent_of(pid).value_or(0)) > 0) {
    if (pid == ::getpid()) return true;
  }
  return false;
}

std::map<unsigned, SocketHolder> holders_of_sockets(const std::set<unsigned>& inodes) {
  std::map<unsigned, SocketHolder> holders;
  if (inodes.empty()) return holders;
  for (const int pid : all_processes()) {
    for (const Path& descriptor : list_folder(fmt::format("/proc/{}/fd", pid))) {
      // The link is read and not followed, since it may lead to a file system that hangs.
      std::error_code closed;
      const std::string target = std::filesystem::read_symlink(descriptor, closed);
      if (!target.starts_with("socket:[")) continue;
      const auto inode = static_cast<unsigned>(parse_integer(target.substr(8, target.size() - 9)).value_or(0));
      if (!inodes.contains(inode)) continue;
      holders.emplace(inode,
                      SocketHolder{pid, static_cast<int>(parse_integer(descriptor.filename().native()).value())});
    }
    if (holders.size() == inodes.size()) break;
  }
  return holders;
}

JobProcesses::JobProcesses() : own_variable_("SRTCTL_OUTPUT_DIR=" + environment_variable("SRTCTL_OUTPUT_DIR")) {
  for (int pid = ::getppid(); pid > 1 && own_job_.empty(); pid = parent_of(pid).value_or(0))
    own_job_ = job_of_step_daemon(pid);
}

std::optional<bool> JobProcesses::owns(int pid) const {
  if (!own_job_.empty() && contains(proc_file(pid, "cgroup"), "/job_" + own_job_ + "/")) return true;
  // Engines overwrite their environment with a process title, so a process's ancestors are checked too.
  while (pid > 0) {
    const std::string variables = proc_file(pid, "environ");
    if (pid == ::getppid() || has(split(variables, '\0'), own_variable_)) return true;
    if (!own_job_.empty() && job_of_step_daemon(pid) == own_job_) return true;
    const auto parent = parent_of(pid);
    if (!parent) return std::nullopt;
    pid = *parent;
  }
  return false;
}

Words JobProcesses::other_jobs() {
  if (own_job_.empty()) return {};
  std::set<std::string> jobs;
  const std::set<int> known = std::exchange(no_step_daemons_, {});
  for (const int pid : all_processes()) {
    // A process that is called slurm* is checked again later. A step daemon begins as a copy of slurmd, and takes its
    // title only then.
    if (known.contains(pid) || !proc_file(pid, "comm").starts_with("slurm")) {
      no_step_daemons_.insert(pid);
    } else if (std::string job = job_of_step_daemon(pid); !job.empty() && job != own_job_) {
      // A step daemon outlives its tasks while its job is completing. That job disturbs nothing any more.
      if (!process::children_of(pid).empty()) jobs.insert(std::move(job));
    }
  }
  return {jobs.begin(), jobs.end()};
}

}  // namespace srtctl::node
