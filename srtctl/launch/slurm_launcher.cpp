#include "srtctl/base/environment.hpp"
#include "srtctl/launch/host_list.hpp"
#include "srtctl/launch/shared_roots.hpp"
#include "srtctl/launch/slurm_environment.hpp"

namespace srtctl::launch {
namespace {

class SlurmLauncher : public Launcher {
 public:
  SlurmLauncher(EventLoop& loop, Path srun, std::vector<plan::Host> hosts, const Words& job_ids)
      : srun_{loop, std::move(srun), srun_environment(current_environment()), {loop, join(job_ids, ",")}},
        hosts_(std::move(hosts)) {}

  const std::vector<plan::Host>& hosts() const override { return hosts_; }
  bool is_local() const override { return false; }

  Result<std::unique_ptr<Launched>> start(const plan::Plan& plan, const plan::Step& step,
                                          StepHandlers handlers) override {
    return roots_.start(plan, step, std::move(handlers));
  }

 private:
  Srun srun_;
  std::vector<plan::Host> hosts_;
  SharedRoots roots_{srun_};
};

}  // namespace

Result<std::unique_ptr<Launcher>> slurm_launcher(EventLoop& loop, int nodes) {
  const TextMap environment = current_environment();
  if (!environment.contains("SLURM_JOB_ID")) return fail("this is not a Slurm job").help("submit with `srtctl apply`");
  const auto srun = process::find_program("srun");
  if (!srun) return fail("srun is not in the job's PATH");

  const auto groups = static_cast<int>(parse_integer(environment.get("SLURM_HET_SIZE")).value_or(1));
  std::vector<plan::Host> hosts;
  Words job_ids;
  for (int group = 0; group < groups; ++group) {
    const std::string suffix = groups > 1 ? fmt::format("_HET_GROUP_{}", group) : "";
    job_ids.push_back(environment.get("SLURM_JOB_ID" + suffix));
    for (const std::string& name : TRY(expand_host_list(environment.get("SLURM_JOB_NODELIST" + suffix)))) {
      hosts.push_back({.name = name, .het_group = groups > 1 ? std::optional(group) : std::nullopt});
    }
  }
  if (std::ssize(hosts) > nodes) hosts.erase(hosts.begin() + nodes, hosts.end());
  return std::make_unique<SlurmLauncher>(loop, *srun, std::move(hosts), job_ids);
}

}  // namespace srtctl::launch
