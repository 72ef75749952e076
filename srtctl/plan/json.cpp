// `plan.json`, and how a plan of an earlier format is read.

#include "srtctl/base/json_record.hpp"
#include "srtctl/plan/plan.hpp"

namespace srtctl::plan {
namespace {

/// The native client's settings under sa-bench's names, for scripts that read a plan's steps. srtctl itself does not
/// read them.
Json native_params(const Benchmark& benchmark, const GpuCounts& gpus) {
  const Workload& load = benchmark.load;
  Json::Object params = record_to_json(load).members();
  params.erase("request_rate");
  params.erase_values(
      [](const Json& value) { return value.is_null() || value == Json("") || value == Json(Json::Array{}); });
  params.update({{"concurrencies", benchmark.concurrencies},
                 {"req_rate", load.request_rate > 0 ? Json(load.request_rate) : Json("inf")},
                 {"dataset_name", load.dataset_path.empty() ? "random" : "custom"},
                 {"disaggregated", gpus.disaggregated()},
                 {"total_gpus", gpus.working},
                 {"prefill_gpus", gpus.prefill},
                 {"decode_gpus", gpus.decode}});
  return params;
}

/// Format 1 had one `workload`, and kept the native client's settings in the `params` of its step.
Result<> upgrade_from_format_1(Plan& plan, const Json& workload) {
  plan.format = kPlanFormat;
  plan.served_model = workload["served_model"].text();
  Benchmark main{.type = workload["type"].text(), .client = client_of(workload["type"].text())};
  main.concurrencies = record_from_json<std::vector<int>>(workload["concurrencies"]).value_or(std::vector<int>());
  main.load = {.model = plan.served_model,
               .isl = static_cast<int>(workload["isl"].integer().value_or(0)),
               .osl = static_cast<int>(workload["osl"].integer().value_or(0))};
  if (plan.find_step("benchmark-setup")) main.setup_step = "benchmark-setup";
  plan.benchmarks = {main};
  for (const Step& step : plan.steps) {
    if (step.kind != StepKind::benchmark) continue;
    if (!plan.benchmarks.front().step.empty()) {
      plan.benchmarks.push_back({.name = std::string(kPostEval),
                                 .type = step.role,
                                 .client = Client::eval,
                                 .step = step.name,
                                 .is_optional = true});
      continue;
    }
    Benchmark& measured = plan.benchmarks.front();
    measured.step = step.name;
    if (measured.client != Client::native) continue;
    measured.load = TRY(record_from_json<Workload>(step.params));
    measured.load.request_rate = step.params["req_rate"].number().value_or(0);
    if (step.params["dataset_name"].text() != "custom") measured.load.dataset_path.clear();
  }
  return {};
}

}  // namespace

Json to_json(const Plan& plan) {
  Json json = record_to_json(plan);
  if (plan.sbatch.size() == 1) json.set("sbatch", json["sbatch"].items().front());
  for (Json& step : json.edit_members()["steps"].edit_items()) {
    const Benchmark* benchmark = plan.benchmark_of_step(step["name"].text());
    if (benchmark && benchmark->client == Client::native) step.set("params", native_params(*benchmark, plan.gpus()));
    for (auto& [key, value] : step.edit_members()) {
      if (value.is_string() && value.text().empty()) value = Json();
    }
  }
  return json;
}

Result<Plan> plan_from_json(Json json) {
  const auto format = json["format"].integer();
  if (format < 1 || format > kPlanFormat) {
    return fail("this is not a plan of format 1 to {}", kPlanFormat).help("a newer srtctl may have written it");
  }
  if (json["sbatch"].is_object()) json.set("sbatch", Json::Array{json["sbatch"]});
  for (Json& step : json.edit_members()["steps"].edit_items()) {
    step.edit_members().erase_values([](const Json& value) { return value.is_null(); });
  }
  Plan plan = TRY(record_from_json<Plan>(json));
  if (format == 1) TRY(upgrade_from_format_1(plan, json["workload"]));
  for (Step& step : plan.steps) {
    const Benchmark* benchmark = plan.benchmark_of_step(step.name);
    if (benchmark && benchmark->client == Client::native) step.params = Json();
  }
  return plan;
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
