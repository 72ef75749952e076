#include "srtctl/compile/engines/engine.hpp"
#include "srtctl/plan/endpoints.hpp"

namespace srtctl::compile {
namespace {

/// Whether a managed flag only repeats what srtctl passes anyway, or is one that it reads itself.
bool is_honoured(const Launch& launch, const yaml::Node& given) {
  const std::string flag = "--" + replace_all(given.key, "_", "-");
  if (given.is_null() || given.boolean() == false || is_one_of(flag, {"--connector", "--extra-kv-connectors"}))
    return true;
  const Words& argv = launch.step.argv;
  const auto derived = std::ranges::find(argv, flag);
  if (derived == argv.end()) return false;
  const std::string value = word_of(given);
  return given.boolean() || (derived + 1 != argv.end() && (derived[1] == value || derived[1] + "/" == value));
}

}  // namespace

Words Launch::mode_flag() const { return worker.is("agg") ? Words{} : Words{"--disaggregation-mode", role.name}; }

void Launch::flag_kv_events(const Json::Object& settings) const {
  if (!role.kv_events.is_map() && role.kv_events.boolean() != true) return;
  Json::Object config{{"publisher", "zmq"}, {"topic", "kv-events"}};
  config.update(settings);
  config.update(to_json(role.kv_events).members());
  config["endpoint"] = fmt::format("tcp://*:{}", process.kv);
  flag("--kv-events-config", dump_json(config));
  step.ports["kv-events"] = process.kv;
}

void Launch::add_args(const std::vector<std::string_view>& managed, FlagStyle style) const {
  for (const std::string_view name : managed) {
    const yaml::Node* given = is_first_of_role() ? role.find_arg({name}) : nullptr;
    if (given && !is_honoured(*this, *given)) yaml::warn_unused(job.diagnostics, *given, "srtctl decides it");
  }
  append_flags(step.argv, role.args, style, managed);
}

void Launch::refuse_args(Literals flags) const {
  for (const std::string_view name : flags) {
    const yaml::Node* given = worker.index == 0 ? role.find_arg({name}) : nullptr;
    if (given)
      job.diagnostics.error(given->place(), "conflicting-keys", "srtctl sets `{}` for {}", given->key, knobs.type);
  }
}

Process& add_process(Worker& worker, Slot slot, Ports& ports) {
  Process process{std::move(slot), static_cast<int>(worker.processes.size()), ports.next_process()};
  process.sys = kFirstSystemPort + process.number;
  return worker.processes.emplace_back(std::move(process));
}

void lay_out_by_node(Job& /*job*/, Worker& worker, Ports& ports) {
  const int bootstrap = worker.is("prefill") ? ports.bootstrap(worker.slots.front().node) : 0;
  for (const Slot& slot : worker.slots) {
    Process& process = add_process(worker, slot, ports);
    if (process.rank == 0) process.http = ports.http(slot.node);
    process.bootstrap = bootstrap;
    process.kv = ports.kv();
    process.nixl = ports.nixl();
  }
}

void require_one_node(Job& job, const Worker& worker) {
  if (!worker.spans_nodes() || worker.index > 0) return;
  job.error(worker.role->size_path(), "workers-do-not-fit", "this {} worker must fit on one node",
            job.recipe.engine_of(*worker.role).type);
}

std::vector<ParallelSize> given_sizes(const recipe::Role& role, std::initializer_list<Literals> flags) {
  std::vector<ParallelSize> sizes;
  for (const auto& synonyms : flags) {
    if (const auto size = role.integer_arg(synonyms); size > 0) sizes.push_back({role.find_arg(synonyms), *size});
  }
  return sizes;
}

int sidecar_port(const Launch& launch) { return launch.job.recipe.dynamo.sidecar_port + launch.worker.leader().number; }

void add_sidecar(const Launch& launch, const Words& flags) {
  if (!launch.is_leader()) return;
  const int port = sidecar_port(launch);
  const recipe::Dynamo& dynamo = launch.job.recipe.dynamo;
  Words sidecar{"python3", "-m", fmt::format("dynamo.{}.sidecar", launch.knobs.type)};
  if (!dynamo.sidecar_binary.empty()) sidecar = {dynamo.sidecar_binary};
  append_flag(sidecar, "--grpc-endpoint", fmt::format("127.0.0.1:{}", port));
  append(sidecar, flags);
  append(sidecar, dynamo.sidecar_args);

  Words argv{"bash", launch.job.script("run-with-sidecar.sh"), plan::port_reference(port),
             std::to_string(dynamo.sidecar_startup_timeout), std::to_string(sidecar.size())};
  append(argv, sidecar);
  append(argv, launch.step.argv);
  launch.step.argv = std::move(argv);
  launch.step.ports["grpc"] = port;
}

}  // namespace srtctl::compile
