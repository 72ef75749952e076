#include "srtctl/plan/plan.hpp"

#include "srtctl/base/json_record.hpp"

namespace srtctl::plan {
namespace {

using TextChange = std::function<void(std::string&)>;

void change_texts(Json& json, const TextChange& change) {
  if (json.is_string()) {
    std::string text = json.text();
    change(text);
    json = std::move(text);
  } else if (json.is_array()) {
    for (Json& item : json.edit_items()) change_texts(item, change);
  } else if (json.is_object()) {
    for (auto& [key, member] : json.edit_members()) change_texts(member, change);
  }
}

}  // namespace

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

Plan with_texts_changed(const Plan& plan, const TextChange& change) {
  Json json = record_to_json(plan);
  change_texts(json, change);
  return record_from_json<Plan>(json).value();
}

}  // namespace srtctl::plan
