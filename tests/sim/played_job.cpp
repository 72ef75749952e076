#include "tests/sim/played_job.hpp"

#include <random>

#include "srtctl/plan/task.hpp"
#include "srtctl/sim/simulate.hpp"

namespace srtctl::test {

plan::Plan disaggregated_plan(const Path& job_directory) {
  using plan::StepKind;
  plan::Plan plan{.name = "rehearsal", .job_directory = job_directory, .nodes = 3, .gpus_per_node = 2};
  std::random_device random;
  const std::string network = fmt::format("127.{}.{}", 1 + random() % 250, random() % 250);
  for (int i = 0; i < plan.nodes; ++i)
    plan.hosts.push_back({fmt::format("n{}", i), fmt::format("{}.{}", network, i + 1)});
  plan.sbatch = {{{"nodes", "3"}, {"gpus-per-node", "2"}, {"gres", "gpu:2"}}};
  plan.required_paths = {{.path = "/models/m"}};
  plan.steps = {
      {.name = "tune",
       .kind = StepKind::hook,
       .nodes = {"n0"},
       .argv = {"touch", "tuned"},
       .lifetime = plan::Lifetime::task},
      {.name = "store", .nodes = {"n0"}, .ready = {{.kind = plan::ProbeKind::log, .pattern = R"(^GMS ready: \d+)"}}},
      {.name = "prefill-0",
       .kind = StepKind::worker,
       .role = "prefill",
       .rank = 0,
       .nodes = {"n0"},
       .gpus = {0},
       .ports = {{"sys", 7500}},
       .image = "engine.sqsh",
       .preamble = "pip install x",
       .before = {{"setup"}}},
      {.name = "decode-0",
       .kind = StepKind::worker,
       .role = "decode",
       .rank = 0,
       .nodes = {"n1", "n2"},
       .gpus = {0, 1},
       .ports = {{"sys", 7501}},
       .ntasks = 4,
       .mpi = "pmix"},
      {.name = "frontend", .kind = StepKind::frontend, .nodes = {"n1"}, .ports = {{"http", 8180}}},
      {.name = "nginx", .kind = StepKind::proxy, .nodes = {"n0"}, .ports = {{"http", 8000}}},
      {.name = "dcgm", .kind = StepKind::exporter, .nodes = {"n0", "n2"}, .ports = {{"metrics", 9401}}},
      {.name = "cpu", .kind = StepKind::exporter, .nodes = {"n2"}, .ports = {{"metrics", 9405}}},
      {.name = "benchmark",
       .kind = StepKind::benchmark,
       .role = "sa-bench",
       .nodes = {"n0"},
       .argv = {srtctl_program(), "bench", "--job", job_directory}},
      {.name = "eval",
       .kind = StepKind::benchmark,
       .role = "eval",
       .nodes = {"n0"},
       .argv = {"lm_eval", "--step", "other", "--help", "--", ""}}};
  const auto count = [](const std::string& role) {
    return plan::Count{.label = role + " worker", .paths = {"instances"}, .where = {{"component", {role}}}};
  };
  plan.health = {.address = plan.hosts[0].address, .port = 8000};
  plan.health.probes = {
      {.kind = plan::ProbeKind::http, .port = 8000, .path = "/health", .counts = {count("prefill"), count("decode")}}};
  plan.served_model = "m";
  plan.benchmarks = {{.type = "sa-bench",
                      .client = plan::Client::native,
                      .step = "benchmark",
                      .concurrencies = {4, 2},
                      .load = {.model = "m", .isl = 200, .osl = 40}}};
  plan.telemetry = {.gpu = plan::Leg{{"dcgm"}, 9401}, .cpu = plan::Leg{{"cpu"}, 9405}};
  return plan;
}

PlayedJob::PlayedJob(const std::string& faults) : plan(sim::simulate(disaggregated_plan(workspace.root()))) {
  workspace.environment["SRTCTL_SIM"] = faults;
  must(make_directories(job.program().parent_path()));
  std::filesystem::create_symlink(srtctl_program(), job.program());
  save_plan();
}

void PlayedJob::save_plan() const { must(write_json_file(job.plan(), plan::to_json(plan))); }

void PlayedJob::start(const std::string& step) {
  for (const std::string& node : plan.find_step(step)->nodes) {
    workspace.environment[plan::kNodeVariable] = node;
    workspace.environment[plan::kNodeAddressVariable] = plan.find_host(node)->address;
    tasks_[step + "@" + node] = workspace.start(plan.find_step(step)->argv);
  }
}

void PlayedJob::start_serving() {
  for (const char* step : {"prefill-0", "decode-0", "frontend", "nginx"}) start(step);
  if (!eventually([&] { return instances() == 2; })) throw std::runtime_error("the workers did not come up");
}

net::HttpResponse PlayedJob::get(const std::string& step, const std::string& node, std::string_view path) const {
  return net::fetch(
      {.url = net::http_url(plan.find_host(node)->address, plan.find_step(step)->ports.begin()->second, path)});
}

net::HttpResponse PlayedJob::post(std::string_view path, const std::string& body) const {
  return net::fetch({.url = net::http_url(plan.health.address, plan.health.port, path),
                     .method = "POST",
                     .body = body,
                     .timeout = Seconds(60)});
}

std::size_t PlayedJob::instances() const {
  return parse_json(get("nginx", "n0", "/health").body).value_or(Json())["instances"].items().size();
}

double PlayedJob::reading(const std::string& step, const std::string& node, std::string_view sample) const {
  const std::string page = get(step, node, "/metrics").body;
  for (const std::string_view line : split_lines(page)) {
    if (line.starts_with(sample)) return parse_number(split_blanks(line).back()).value();
  }
  return -1;
}

}  // namespace srtctl::test
