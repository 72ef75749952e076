#include "srtctl/report/differences.hpp"

#include <set>

#include "srtctl/base/json_record.hpp"

namespace srtctl::report {
namespace {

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
  // A simulated step has the simulator's command in front of the recipe's, up to a `--`.
  const bool is_played = step.argv.size() > 2 && step.argv[1] == "sim" && step.argv[2] == "--job";
  const auto end_of_player = std::ranges::find(step.argv, "--");
  const bool has_player = is_played && end_of_player != step.argv.end();
  add_command_facts(owner, has_player ? Words(end_of_player + 1, step.argv.end()) : step.argv, facts);
  for (const auto& [name, value] : step.env) facts[owner + " $" + name] = value;
  add_json_facts(owner + " params", step.params, facts);
  add_json_facts(owner + " dynamo", step.dynamo, facts);
  if (!step.image.empty()) facts[owner + " image"] = step.image;
  if (!step.setup_script.empty()) facts[owner + " setup script"] = step.setup_script;
}

Facts facts_of(const ReportedJob& job) {
  Facts facts;
  for (const auto& [name, value] : job.environment) facts["node " + name] = value;
  if (!job.plan) return facts;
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
  // The steps of one role are alike, so only the first is described.
  std::map<std::string, int> steps;
  for (const plan::Step& step : plan.steps) {
    const plan::Benchmark* measured = plan.benchmark_of_step(step.name);
    const std::string owner = step.role.empty() || (measured && measured->is_listed) ? step.name : step.role;
    if (steps[owner]++ == 0) add_step_facts(owner, step, facts);
    facts[owner + " steps"] = std::to_string(steps[owner]);
  }
  return facts;
}

/// Replaces `name` where it is not a part of a longer name or number.
std::string with_whole_name_replaced(std::string text, const std::string& name, std::string_view stand_in) {
  const auto goes_on = [&](std::size_t at) {
    return at < text.size() && std::isalnum(static_cast<unsigned char>(text[at])) != 0;
  };
  for (std::size_t at = 0; !name.empty() && (at = text.find(name, at)) != std::string::npos; ++at) {
    const bool is_cut = (goes_on(at) && goes_on(at - 1)) || goes_on(at + name.size());
    if (!is_cut) text.replace(at, name.size(), stand_in);
  }
  return text;
}

/// `text` without what differs between any two runs of one recipe.
std::string without_allocation(std::string text, const plan::Plan& plan) {
  text = with_whole_name_replaced(std::move(text), plan.job_directory, "<job directory>");
  for (const plan::Host& host : plan.hosts) {
    for (const std::string* name : {&host.name, &host.address})
      text = with_whole_name_replaced(std::move(text), *name, "<node>");
  }
  for (const std::string joint : {"_", "/", "-"}) {
    if (!plan.job_id.empty() && text.find_first_not_of("0123456789-") != std::string::npos)
      text = with_whole_name_replaced(std::move(text), joint + plan.job_id, joint + "<job>");
  }
  return text;
}

/// Whether the fact is only a port, or a list of nodes or of places on them.
bool says_only_where(const std::string& name, const std::string& value, const std::set<std::int64_t>& ports) {
  if (const auto number = parse_integer(value); number && contains(to_lower(name), "port"))
    return ports.contains(*number);
  const std::string list = replace_all(value, ",", " ");
  const auto is_place = [&](std::string_view word) {
    if (const std::size_t scheme = word.find("://"); scheme != std::string_view::npos) word.remove_prefix(scheme + 3);
    return word.starts_with("<node>") || ports.contains(parse_integer(word).value_or(0));
  };
  return contains(value, "<node>") && std::ranges::all_of(split_blanks(list), is_place);
}

Facts without_whereabouts(const Facts& facts, const plan::Plan& plan) {
  std::set<std::int64_t> ports{plan.health.port};
  for (const plan::Step& step : plan.steps) {
    for (const auto& [purpose, port] : step.ports) ports.insert(port);
  }
  Facts chosen;
  for (const auto& [name, value] : facts) {
    std::string plain = without_allocation(value, plan);
    if (!says_only_where(name, plain, ports)) chosen.emplace(name, std::move(plain));
  }
  return chosen;
}

}  // namespace

Facts chosen_facts_of(const ReportedJob& job) {
  return job.plan ? without_whereabouts(facts_of(job), *job.plan) : Facts();
}

std::vector<Difference> differences_between(const ReportedJob& base, const ReportedJob& next) {
  if (!base.plan || !next.plan) return {};
  Facts before = facts_of(base);
  Facts after = facts_of(next);
  std::erase_if(before, [&](const auto& fact) {
    const auto same = after.find(fact.first);
    return same != after.end() && same->second == fact.second && after.erase(fact.first) > 0;
  });
  std::map<std::string, Difference> all;
  for (const auto& [name, value] : without_whereabouts(before, *base.plan)) all[name].base = value;
  for (const auto& [name, value] : without_whereabouts(after, *next.plan)) all[name].next = value;
  std::vector<Difference> differences;
  for (const auto& [name, sides] : all) {
    if (sides.base != sides.next) differences.push_back({name, sides.base, sides.next});
  }
  return differences;
}

}  // namespace srtctl::report
