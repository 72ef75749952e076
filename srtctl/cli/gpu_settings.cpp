#include "srtctl/node/gpu_settings.hpp"
#include "srtctl/cli/command.hpp"
#include "srtctl/plan/task.hpp"

namespace srtctl::cli {
namespace {

Result<int> run_gpu_settings(const Arguments& arguments) {
  const std::string host = plan::own_node_name();
  const std::string profile = arguments.text("--profile");
  const std::string moment = arguments.text("--moment");
  const auto file_of = [&](std::string_view name) {
    return Path(arguments.text("--output-dir")) / fmt::format("{}.{}.json", host, name);
  };
  const std::vector<node::Gpu> gpus = node::list_gpus();
  const bool restoring = moment == "restored";
  // A job that ended before its profile was applied has no earlier record.
  const Words faults =
      restoring
          ? node::changed_settings(gpus, node::read_gpu_settings(file_of("before")).value_or(std::vector<node::Gpu>{}))
          : node::unmet_settings(gpus, {arguments.number("--sm-clock"), arguments.number("--power-limit")});
  TRY(node::write_gpu_settings(file_of(moment), profile, gpus, faults));
  if (faults.empty()) return kSuccess;
  return fail("the GPU profile `{}` {} on {}: {}", profile, restoring ? "was not undone" : "did not take", host,
              join(faults, "; "));
}

const Registration kGpuSettingsCommand{
    {.name = "gpu-settings",
     .summary = "Record this node's GPU settings, and check them against a profile",
     .examples =
         {"srtctl gpu-settings --profile capped --moment applied --power-limit 700 --output-dir logs/gpu_profile"},
     .options = {{.names = "--profile", .value = "NAME", .help = "The profile's name", .required = true},
                 required(choice_option("--moment", "WHEN", "`restored` is compared with `before`",
                                        "before applied serving restored")),
                 {.names = "--output-dir", .value = "DIR", .help = "Gets NODE.WHEN.json", .required = true},
                 number_option("--sm-clock", "MHZ", "The clock that every GPU must have"),
                 number_option("--power-limit", "WATTS", "The limit that every GPU must have")},
     .run = run_gpu_settings}};

}  // namespace
}  // namespace srtctl::cli
