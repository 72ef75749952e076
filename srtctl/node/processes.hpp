#pragma once

// Finds out to which job the processes on this node belong.

#include <map>
#include <optional>
#include <set>

#include "srtctl/base/text.hpp"

namespace srtctl::node {

/// "nginx (pid 412, uid 0)".
std::string describe_process(int pid);

bool is_own_descendant(int pid);

struct SocketHolder {
  int pid = 0;
  int descriptor = 0;
};

/// The process that holds each of some sockets, by inode. Sockets of other users' processes are left out.
std::map<unsigned, SocketHolder> holders_of_sockets(const std::set<unsigned>& inodes);

/// Distinguishes the processes of this process's job from all others.
class JobProcesses {
 public:
  JobProcesses();

  /// Nothing if the process has ended meanwhile.
  std::optional<bool> owns(int pid) const;

  /// The ids of the other Slurm jobs that have a running task on this node.
  Words other_jobs();

 private:
  std::string own_variable_;  // A variable that every step of the job inherits.
  std::string own_job_;       // The job's id as Slurm's step daemons give it. Empty outside Slurm.
  std::set<int> no_step_daemons_;
};

}  // namespace srtctl::node
