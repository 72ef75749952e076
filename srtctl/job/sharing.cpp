#include "srtctl/job/sharing.hpp"

#include <cmath>
#include <map>

#include "srtctl/base/json_record.hpp"
#include "srtctl/base/sha256.hpp"
#include "srtctl/inferencex/workflow.hpp"
#include "srtctl/plan/listing.hpp"

namespace srtctl::job {
namespace {

constexpr int kMostBenchmarksInAJob = 100;
constexpr std::size_t kLongestNameInAnId = 48;

bool is_eval(const plan::Benchmark& benchmark) { return benchmark.client == plan::Client::eval; }

bool is_usual(const plan::Benchmark& benchmark) {
  return is_eval(benchmark) || benchmark.client == plan::Client::native ||
         benchmark.client == plan::Client::fixed_sequence;
}

/// A profiled plan never shares. Profiling changes the workers while they run, and a profile's name does not say which
/// benchmark it belongs to.
bool can_share(const plan::Plan& plan) {
  const bool is_profiled =
      std::ranges::any_of(plan.steps, [](const plan::Step& step) { return step.env.contains("PROFILE_TYPE"); });
  return !is_profiled &&
         std::ranges::none_of(plan.benchmarks, [](const plan::Benchmark& benchmark) { return benchmark.step.empty(); });
}

bool is_sensing(const plan::Step& step) {
  return step.kind == plan::StepKind::exporter || step.is(plan::Role::probe) ||
         (step.kind == plan::StepKind::hook && step.role == "gpu-profile");
}

std::string digest_of_json(const Json& json) {
  return sha256(dump_json(json, {.compact = true, .sort_keys = true})).substr(0, 16);
}

std::string member_id(std::size_t position, std::string name) {
  std::ranges::replace_if(name, std::not_fn(is_name_character), '-');
  // Keep the end of the name, because that is where the names of variants differ.
  return fmt::format("{}-{}", position + 1, name.substr(name.size() - std::min(name.size(), kLongestNameInAnId)));
}

/// Lists the plan's benchmarks under `member`. Their steps take over what applied to the whole job: the clients'
/// variables and the time limit.
void make_member(plan::Plan& plan, const std::string& member) {
  for (plan::Benchmark& benchmark : plan.benchmarks)
    plan::list_benchmark(plan, benchmark, plan::shared_name(member, benchmark.name));
  for (plan::Step& step : plan.steps) {
    const bool is_client = plan.benchmark_of_step(step.name) != nullptr;
    if (!is_client && !find_by(plan.benchmarks, step.name, &plan::Benchmark::setup_step)) continue;
    for (const auto& [name, value] : plan.environment) {
      if (inferencex::is_for_the_client(name)) step.env.set_default(name, value);
    }
    // Limit the client to its own recipe's time limit, so that it cannot use up the other members' time.
    if (is_client && plan.time_limit_s > Seconds(0))
      step.timeout_s = std::min(step.timeout_s.value_or(plan.time_limit_s), plan.time_limit_s);
  }
}

void add_member(plan::Plan& shared, const plan::Plan& guest) {
  // A client may have to wait for a check of the hardware. Only the first plan's steps for that check exist in the
  // shared job.
  const Words checks = shared.find_step(shared.benchmarks.front().step)->after;
  for (const plan::Benchmark& benchmark : guest.benchmarks) {
    shared.benchmarks.push_back(benchmark);
    shared.file_texts[benchmark.folder().native() + "/"] = "";
    if (!benchmark.setup_step.empty()) shared.steps.push_back(*guest.find_step(benchmark.setup_step));
    shared.steps.emplace_back(*guest.find_step(benchmark.step)).after = checks;
  }
  for (const plan::RequiredPath& path : guest.required_paths) {
    if (!find_by(shared.required_paths, path.path, &plan::RequiredPath::path)) shared.required_paths.push_back(path);
  }
  for (const auto& [name, value] : TextMap(shared.environment)) {
    if (guest.environment.get(name) != value) shared.environment.erase(name);
  }
  shared.time_limit_s += guest.time_limit_s;
}

}  // namespace

ServerKey server_key_of(const plan::Plan& plan) {
  if (!can_share(plan)) return {.gpus = plan.gpus().allocated};
  plan::Plan server = plan;
  plan::drop_benchmarks(server, [](const plan::Benchmark&) { return true; });
  Json::Array sensing{record_to_json(std::exchange(server.telemetry, std::nullopt))};
  Words sensing_steps;
  for (plan::Step& step : server.steps) {
    step.env.erase_keys(inferencex::is_for_the_client);
    if (!is_sensing(step)) continue;
    sensing.push_back(record_to_json(step));
    sensing_steps.push_back(step.name);
  }
  std::erase_if(server.steps, is_sensing);
  for (plan::Step& step : server.steps)
    std::erase_if(step.after, [&](const std::string& name) { return has(sensing_steps, name); });
  server.environment.erase_keys(inferencex::is_for_the_client);
  for (TextMap& directives : server.sbatch) {
    for (const char* own : {"job-name", "time"}) directives.erase(own);
  }
  server.name = server.variant = "";
  server.swept = Json();
  server.hold_on_failure_s = Seconds(0);
  server.metadata.edit_members().erase("benchmark");
  server.required_paths.clear();
  server.time_limit_s = Seconds(plan.time_limit_s > Seconds(0) ? 1 : 0);
  return {.server = digest_of_json(record_to_json(server)),
          .sensors = digest_of_json(sensing),
          .only_scores = std::ranges::all_of(plan.benchmarks, is_eval),
          .is_unusual = !std::ranges::all_of(plan.benchmarks, is_usual),
          .time_limit_s = plan.time_limit_s,
          .benchmarks = static_cast<int>(plan.benchmarks.size()),
          .gpus = plan.gpus().allocated};
}

bool Company::admit(const ServerKey& key) {
  const bool is_wanted =
      sharing_ == Sharing::all || (sharing_ == Sharing::usual && !all_.is_unusual && !key.is_unusual);
  const bool is_same = !key.server.empty() && key.server == all_.server &&
                       (key.only_scores || all_.only_scores || key.sensors == all_.sensors);
  const bool fits = (longest_ == Seconds(0) || all_.time_limit_s + key.time_limit_s <= longest_) &&
                    all_.benchmarks + key.benchmarks <= kMostBenchmarksInAJob;
  if (!is_wanted || !is_same || !fits) return false;
  if (!key.only_scores) std::tie(all_.only_scores, all_.sensors) = std::pair(false, key.sensors);
  all_.time_limit_s += key.time_limit_s;
  all_.benchmarks += key.benchmarks;
  return true;
}

std::vector<std::vector<std::size_t>> companies_of(const std::vector<ServerKey>& keys, Sharing sharing) {
  std::vector<std::vector<std::size_t>> companies;
  std::map<std::string, std::vector<std::pair<Company, std::size_t>>> by_server;
  for (std::size_t position = 0; position < keys.size(); ++position) {
    if (keys[position].server.empty() || sharing == Sharing::none) {
      companies.push_back({position});
      continue;
    }
    auto& open = by_server[keys[position].server];
    auto joined = std::ranges::find_if(open, [&](auto& company) { return company.first.admit(keys[position]); });
    if (joined == open.end()) {
      joined = open.insert(joined, {Company(keys[position], sharing, Seconds(0)), companies.size()});
      companies.emplace_back();
    }
    companies[joined->second].push_back(position);
  }
  return companies;
}

std::string describe_saving(const std::vector<ServerKey>& keys, Sharing sharing) {
  const auto companies = companies_of(keys, sharing);
  if (companies.size() == keys.size()) return "";
  double gpus = 0;
  double saved = 0;
  for (const std::vector<std::size_t>& company : companies) {
    const double size = std::max(keys[company.front()].gpus, 1);
    gpus += size * static_cast<double>(company.size());
    saved += size * static_cast<double>(company.size() - 1);
  }
  return fmt::format("Sharing servers saves {} of {} model loads, {:.1f} % by GPUs, and leaves {}",
                     keys.size() - companies.size(), keys.size(), 100 * saved / gpus,
                     count_of(std::ssize(companies), "job"));
}

Frozen shared_job(std::vector<Frozen> jobs) {
  std::vector<plan::Member> members;
  TextMap recipes;
  for (Frozen& job : jobs) {
    const plan::Member& member = members.emplace_back(
        plan::Member{member_id(members.size(), job.plan.name), job.plan.name, job.plan.variant, job.plan.swept});
    make_member(job.plan, member.id);
    recipes[member.id] = job.resolved_yaml;
  }
  // Plans with only evals go last, so that the job gets the telemetry of a plan that measures.
  std::ranges::stable_partition(jobs,
                                [](const Frozen& job) { return !std::ranges::all_of(job.plan.benchmarks, is_eval); });
  Frozen shared = std::move(jobs.front());
  plan::Plan& plan = shared.plan;
  for (const Frozen& guest : std::span(jobs).subspan(1)) add_member(plan, guest.plan);
  std::ranges::stable_partition(plan.benchmarks, std::not_fn(is_eval));
  for (TextMap& directives : plan.sbatch) {
    if (plan.time_limit_s > Seconds(0) && directives.contains("time"))
      directives["time"] = fmt::format("{:.0f}", std::ceil(plan.time_limit_s.count() / 60));
  }
  plan.name = fmt::format("{} and {} more", plan.name, jobs.size() - 1);
  plan.variant.clear();
  plan.swept = Json();
  set_members(plan, members);
  shared.suffix.clear();
  shared.member_yamls = std::move(recipes);
  return shared;
}

}  // namespace srtctl::job
