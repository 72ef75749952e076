#pragma once

// A real Slurm cluster for one test: tests/lab/slurm-lab.

#include "tests/support/harness.hpp"

namespace srtctl::test {

std::string lab_script();

/// A workspace that the login node and the compute nodes (node01, node02, ...; 4 GPUs each) all see. It holds a cluster
/// file, so jobs land in `outputs/1`, `outputs/2` and so on.
class Lab : public Workspace {
 public:
  /// `conf` holds further lines of slurm.conf.
  explicit Lab(int nodes, const std::string& conf = "");
  ~Lab();

  /// Runs a command on the login node.
  Outcome login(const Words& argv) const;
  Outcome srtctl(const Words& arguments) const;
  /// Runs srtctl as a second user, who has no privileges. Only root can do that.
  Outcome srtctl_as_colleague(const Words& arguments) const;
  std::unique_ptr<Background> start_srtctl(const Words& arguments);

  /// Runs a command on a compute node, outside Slurm.
  Outcome on_node(const std::string& node, const Words& argv) const;
  std::unique_ptr<Background> start_on_node(const std::string& node, const Words& argv);
  void cut_power(const std::string& node) const;

  /// Adds a file to the default image. That image is the machine's system folders, with the added files on top.
  void add_to_image(const Path& name, std::string_view content, unsigned mode = 0777) const;
  /// Writes an image file, which is a small but real squashfs. The container's contents come from the folder `NAME.d`
  /// if that exists, and otherwise from the default image.
  void make_image_file(const Path& name) const;
  /// Puts a program ahead of all others in PATH, for the commands and jobs that are started afterwards.
  void shadow_program(const std::string& name, std::string_view script);

  /// A path for the lab's ENROOT_LAB_START_GATE or ENROOT_LAB_END_GATE. Containers wait there until open_gate().
  /// Slurm cannot stop a step that waits at the gate, so open it before waiting for the end of a job.
  std::string gate() const { return path("gate"); }
  void open_gate() const { write("gate", ""); }

  /// Slurm's state of a job: "RUNNING".
  std::string state_of(const std::string& job_id) const;
  [[nodiscard]] bool eventually_idle() const;
  /// The containers that were unpacked and are not deleted yet.
  std::vector<Path> unpacked_containers() const { return list_folder(path("lab/state/unpacked")); }
  /// The command lines of the processes on any node that mention this workspace.
  Words leftover_processes() const;

 private:
  Words in_lab(const std::string& node, const Words& argv) const;
};

/// If this user may not create namespaces, the tests are skipped and say so. In CI a skip is a failure.
class LabTest : public Test {
 protected:
  void SetUp() final;
  /// A fixture's own set-up. It runs only if the test is not skipped.
  virtual void prepare() {}
};

}  // namespace srtctl::test
