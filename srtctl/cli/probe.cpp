#include "srtctl/node/probe/probe.hpp"

#include <boost/asio/ip/host_name.hpp>

#include "srtctl/cli/command.hpp"
#include "srtctl/plan/task.hpp"

namespace srtctl::cli {
namespace {

std::string describe_probe(const std::vector<power::ProbedGpu>& gpus) {
  std::vector<Words> rows;
  for (const power::ProbedGpu& gpu : gpus) {
    rows.push_back({std::to_string(gpu.index), printable(gpu.name), fmt::format("{:.2f}", gpu.compute_ms),
                    fmt::format("{:.2f}", gpu.tiny_kernel_us), fmt::format("{:.2f}", gpu.launch_us)});
  }
  std::string text = format_table({"GPU", "model", "compute ms", "tiny kernel µs", "launch µs"}, rows);
  for (const std::string& straggler : power::find_stragglers(gpus)) text += "straggler: " + straggler + "\n";
  return text;
}

Result<int> run_probe(const Arguments& arguments) {
  const std::string host = plan::own_node_name().empty() ? boost::asio::ip::host_name() : plan::own_node_name();
  const std::vector<power::ProbedGpu> gpus = TRY(node::probe_gpus(host));
  if (const Path folder = arguments.text("--output-dir"); !folder.empty()) {
    TRY(make_directories(folder));
    TRY(write_json_file(folder / (host + ".json"), to_json(gpus)));
  }
  print_outcome(arguments, to_json(gpus), describe_probe(gpus));
  return kSuccess;
}

const Registration kProbeCommand{
    {.name = "probe",
     .group = Group::measuring,
     .summary = "Time a few kernels on each GPU of this node, and name the slow GPUs",
     .details = "It needs only NVIDIA's driver, and changes no setting.",
     .examples = {"srun --nodes=1 --gpus-per-node=4 srtctl probe"},
     .options = {{.names = "--output-dir", .value = "DIR", .help = "Also write the times to HOST.json in this folder"},
                 kJsonOption},
     .run = run_probe}};

}  // namespace
}  // namespace srtctl::cli
