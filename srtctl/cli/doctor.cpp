#include "srtctl/site/doctor.hpp"

#include "srtctl/cli/recipe_input.hpp"

namespace srtctl::cli {
namespace {

Result<int> run_doctor(const Arguments& arguments) {
  static constexpr Style kStyles[] = {Style::green, Style::yellow, Style::red};
  const compile::Settings settings = TRY(read_settings(arguments, TRY(load_cluster(arguments))));
  const std::vector<site::CheckResult> findings =
      site::examine(settings.cluster, settings.environment, settings.working_directory);
  const bool ok = !find_by(findings, site::Health::failed, &site::CheckResult::health);
  std::string text;
  Json checks = Json::Array{};
  for (const site::CheckResult& finding : findings) {
    const std::string label = styled(fmt::format("{:<8}", name_of(finding.health)),
                                     kStyles[static_cast<int>(finding.health)], uses_colour(stdout));
    text += fmt::format("{} {}: {}\n", label, finding.check, printable(finding.detail));
    if (!finding.remedy.empty()) text += fmt::format("{:<8} help: {}\n", "", printable(finding.remedy));
    checks.push_back(Json::Object{{"check", finding.check},
                                  {"status", name_of(finding.health)},
                                  {"detail", finding.detail},
                                  {"help", finding.remedy}});
  }
  print_outcome(arguments, Json::Object{{"ok", ok}, {"checks", checks}}, text);
  return ok ? kSuccess : kFailure;
}

const Registration kDoctorCommand{
    {.name = "doctor",
     .group = Group::setup,
     .summary = "Check that jobs can be submitted from here, and say how to get what is missing",
     .details =
         "It checks Slurm, the container runtime, the cluster file's paths, etcd, NATS and the srtctl binary for "
         "the compute nodes. Nothing is submitted.",
     .examples = {"srtctl doctor"},
     .options = {kClusterOption, kJsonOption},
     .run = run_doctor}};

}  // namespace
}  // namespace srtctl::cli
