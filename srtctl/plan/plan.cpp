#include "srtctl/plan/plan.hpp"

#include <set>
#include "srtctl/base/json_record.hpp"

namespace srtctl::plan {

int Plan::working_gpus() const {
  std::set<std::pair<std::string, int>> gpus;
  for (const Step& step : steps) {
    if (step.kind != StepKind::worker) continue;
    for (std::size_t node = 0; node < step.nodes.size(); ++node) {
      for (const int gpu : step.gpus_on(node)) gpus.emplace(step.nodes[node], gpu);
    }
  }
  return static_cast<int>(gpus.size());
}

std::optional<double> Plan::most_gpu_hours() const {
  if (time_limit_s == Seconds(0)) return std::nullopt;
  return time_limit_s.count() / 3600 * allocated_gpus();
}

const Step* Plan::find_step(std::string_view step_name) const {
  const auto step = std::ranges::find(steps, step_name, &Step::name);
  return step == steps.end() ? nullptr : &*step;
}

const Host* Plan::find_host(std::string_view host_name) const {
  const auto host = std::ranges::find(hosts, host_name, &Host::name);
  return host == hosts.end() ? nullptr : &*host;
}

Json to_json(const Plan& plan) {
  Json json = record_to_json(plan);
  if (plan.sbatch.size() == 1) json.set("sbatch", json["sbatch"].items().front());
  return json;
}

Result<Plan> plan_from_json(const Json& json) {
  if (json["format"] != Json(kPlanFormat)) {
    return fail("this is not a plan of format {}", kPlanFormat).help("a newer srtctl may have written it");
  }
  Json listed = json;
  if (json["sbatch"].is_object()) listed.set("sbatch", Json::Array{json["sbatch"]});
  return record_from_json<Plan>(listed);
}

Result<Plan> read_plan(const Path& file) {
  auto plan = plan_from_json(TRY(read_json_file(file)));
  if (!plan) plan.error().message = fmt::format("{}: {}", file, plan.error().message);
  return plan;
}

Plan with_texts_changed(const Plan& plan, const std::function<void(std::string&)>& change) {
  Json json = record_to_json(plan);
  change_texts(json, change);
  return record_from_json<Plan>(json).value();
}

}  // namespace srtctl::plan
