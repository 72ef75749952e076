#include "tests/support/lab.hpp"

#include <unistd.h>

#include "srtctl/base/environment.hpp"

namespace srtctl::test {

std::string lab_script() { return source_root() / "tests/lab/slurm-lab"; }

Lab::Lab(int nodes, const std::string& conf) {
  environment["SLURM_LAB_CONF"] = conf;
  const Outcome up = run({lab_script(), "up", path("lab"), std::to_string(nodes)});
  environment.erase("SLURM_LAB_CONF");
  if (up.status != 0) throw std::runtime_error("the lab did not start: " + up.err);
  write("srtslurm.yaml",
        "default_account: bench\ndefault_partition: batch\nnetwork_interface: eth0\n"
        "use_exclusive_sbatch_directive: true\n");
}

Lab::~Lab() { run({lab_script(), "down", path("lab")}); }

Words Lab::in_lab(const std::string& node, const Words& argv) const {
  Words prefix{lab_script(), "run", path("lab")};
  if (!node.empty()) prefix.push_back(node);
  return joined(joined(prefix, {"--"}), argv);
}

Outcome Lab::login(const Words& argv) const { return run(in_lab("", argv)); }
Outcome Lab::srtctl(const Words& arguments) const { return login(joined({srtctl_program()}, arguments)); }
Outcome Lab::on_node(const std::string& node, const Words& argv) const { return run(in_lab(node, argv)); }

Outcome Lab::srtctl_as_colleague(const Words& arguments) const {
  // That user may not be able to reach the build folder.
  std::filesystem::copy_file(srtctl_program(), path("srtctl"), std::filesystem::copy_options::skip_existing);
  std::filesystem::permissions(path("."), std::filesystem::perms{0755}, std::filesystem::perm_options::add);
  return login(joined({"setpriv", "--reuid=65534", "--regid=65534", "--clear-groups", "./srtctl"}, arguments));
}

std::unique_ptr<Background> Lab::start_srtctl(const Words& arguments) {
  return start(in_lab("", joined({srtctl_program()}, arguments)));
}

std::unique_ptr<Background> Lab::start_on_node(const std::string& node, const Words& argv) {
  return start(in_lab(node, argv));
}

void Lab::cut_power(const std::string& node) const {
  ASSERT_EQ(run({lab_script(), "crash", path("lab"), node}).status, 0);
}

void Lab::add_to_image(const Path& name, std::string_view content, unsigned mode) const {
  write(Path("lab/images/default") / name.relative_path(), content, mode);
}

void Lab::make_image_file(const Path& name) const {
  const Outcome made = run({"mksquashfs", path("lab/etc/hosts"), path(name), "-noappend", "-quiet", "-no-progress"});
  if (made.status != 0) throw std::runtime_error("mksquashfs failed: " + made.err);
}

void Lab::shadow_program(const std::string& name, std::string_view script) {
  const std::string folder = write(Path("shadows") / name, script, 0777).parent_path();
  if (!environment["PATH"].starts_with(folder)) environment["PATH"] = folder + ":" + environment["PATH"];
}

std::string Lab::state_of(const std::string& job_id) const {
  return std::string(
      trim(login({"/usr/bin/squeue", "--noheader", "--states=all", "--format=%T", "--jobs=" + job_id}).out));
}

bool Lab::eventually_idle() const {
  return eventually([&] { return login({"/usr/bin/squeue", "--noheader"}).out.empty(); }, Seconds(200));
}

Words Lab::leftover_processes() const { return processes_mentioning(path("outputs")); }

void LabTest::SetUp() {
  Words probe{"unshare", "--net", "--mount", "--pid", "--fork", "true"};
  if (::geteuid() != 0) probe.insert(probe.begin() + 1, {"--user", "--map-root-user"});
  if (process::output_of({probe})) return prepare();
  ASSERT_EQ(environment_variable("CI"), "") << "the Slurm lab must run in CI, but namespaces cannot be created here";
  GTEST_SKIP() << "skipped: the Slurm lab needs namespaces, which this user may not create";
}

}  // namespace srtctl::test
