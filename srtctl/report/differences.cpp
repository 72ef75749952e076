#include "srtctl/report/differences.hpp"

#include <map>

#include "srtctl/base/json_record.hpp"

namespace srtctl::report {
namespace {

using Facts = std::map<std::string, std::string>;

void add_json_facts(const std::string& name, const Json& value, Facts& facts) {
  for (const auto& [key, member] : value.members()) add_json_facts(name + "." + key, member, facts);
  if (!value.is_object() && !value.is_null()) facts[name] = text_or_json(value);
}

/// Each flag is a fact of its own, so that their order does not count.
void add_command_facts(const std::string& owner, const Words& argv, Facts& facts) {
  std::string name = owner + " command";
  for (const std::string_view word : argv) {
    std::string_view value = word;
    if (word.starts_with("--")) {
      const std::size_t equals = std::min(word.find('='), word.size());
      name = fmt::format("{} {}", owner, word.substr(0, equals));
      value = word.substr(std::min(equals + 1, word.size()));
    }
    std::string& fact = facts[name];
    fact += fmt::format("{}{}", fact.empty() || value.empty() ? "" : " ", value);
  }
}

void add_step_facts(const std::string& owner, const plan::Step& step, Facts& facts) {
  add_command_facts(owner, step.argv, facts);
  for (const auto& [name, value] : step.env) facts[owner + " $" + name] = value;
  add_json_facts(owner + " params", step.params, facts);
  add_json_facts(owner + " dynamo", step.dynamo, facts);
  if (!step.image.empty()) facts[owner + " image"] = step.image;
  if (!step.setup_script.empty()) facts[owner + " setup script"] = step.setup_script;
}

Facts facts_of(const ReportedJob& job) {
  Facts facts;
  for (const auto& [name, value] : job.environment) facts["node " + name] = value;
  const plan::Plan& plan = *job.plan;
  facts["cluster"] = plan.site.name;
  facts["nodes"] = std::to_string(plan.nodes);
  for (const char* key : {"model", "resources"}) add_json_facts(key, plan.metadata[key], facts);
  for (const auto& [name, content] : plan.files) add_json_facts(name, content, facts);
  for (const auto& [name, value] : plan.environment) facts["$" + name] = value;
  for (const plan::Benchmark& benchmark : plan.benchmarks) {
    if (benchmark.client != plan::Client::native) continue;
    const std::string owner = (benchmark.is_listed ? benchmark.name : benchmark.type) + " params";
    add_json_facts(owner, record_to_json(benchmark.load), facts);
    add_json_facts(owner + ".concurrencies", benchmark.concurrencies, facts);
  }
  // The steps of one role are alike, so the first speaks for them.
  std::map<std::string, int> steps;
  for (const plan::Step& step : plan.steps) {
    const plan::Benchmark* measured = plan.benchmark_of_step(step.name);
    const std::string owner = step.role.empty() || (measured && measured->is_listed) ? step.name : step.role;
    if (steps[owner]++ == 0) add_step_facts(owner, step, facts);
    facts[owner + " steps"] = std::to_string(steps[owner]);
  }
  return facts;
}

/// `text` without what differs between any two runs of one recipe.
std::string without_allocation(std::string text, const plan::Plan& plan) {
  std::vector<std::pair<std::string, std::string>> names = {{plan.job_directory, "<job directory>"}};
  if (text != plan.job_id) names.emplace_back(plan.job_id, "<job>");
  for (const plan::Host& host : plan.hosts)
    names.insert(names.end(), {{host.name, "<node>"}, {host.address, "<node>"}});
  std::ranges::sort(names, std::greater(), [](const auto& name) { return name.first.size(); });
  for (const auto& [name, stand_in] : names) {
    if (!name.empty()) text = replace_all(text, name, stand_in);
  }
  return text;
}

}  // namespace

std::vector<Difference> differences_between(const ReportedJob& base, const ReportedJob& next) {
  if (!base.plan || !next.plan) return {};
  std::map<std::string, Difference> all;
  for (const auto& [name, value] : facts_of(base)) all[name].base = value;
  for (const auto& [name, value] : facts_of(next)) all[name].next = value;
  std::vector<Difference> differences;
  for (const auto& [name, sides] : all) {
    const bool is_same = sides.base && sides.next &&
                         (sides.base == sides.next ||
                          without_allocation(*sides.base, *base.plan) == without_allocation(*sides.next, *next.plan));
    if (!is_same) differences.push_back({name, sides.base, sides.next});
  }
  return differences;
}

}  // namespace srtctl::report
