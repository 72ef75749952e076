#include "srtctl/sim/actor.hpp"

#include "srtctl/base/terminal.hpp"
#include "srtctl/sim/example.hpp"

namespace srtctl::sim {
namespace {

void set_at_path(Json& document, std::string_view path, Json value) {
  Json* place = &document;
  for (const std::string_view key : split(path, '.')) place = &place->edit_members()[key];
  if (!place->is_array() || !value.is_array()) return void(*place = std::move(value));
  for (const Json& item : value.items()) place->push_back(item);
}

std::string_view role_counted(const plan::Plan& plan, const plan::Count& count) {
  for (const plan::Step& step : plan.steps) {
    if (step.kind == plan::StepKind::worker && has(split_blanks(count.label), step.role)) return step.role;
  }
  return "";
}

Json counted_answer(const Scene& scene, const Actor& actor, const std::vector<plan::Count>& counts) {
  Json answer = Json::Object{{"simulated", true}};
  for (const plan::Count& count : counts) {
    if (count.paths.empty()) continue;
    const auto up = static_cast<int>(count.at_least * actor.share_up(role_counted(scene.plan, count)) + 1e-9);
    Json element;
    for (const auto& [member, values] : count.where) element.set(member, values.empty() ? "" : values.front());
    set_at_path(answer, count.paths.front(), count.where.empty() ? Json(up) : Json(Json::Array(up, element)));
  }
  return answer;
}

/// Finds the most demanding readiness check for `path`. It looks at the step's own checks, and at the health gate's
/// checks that reach this step.
const plan::Probe* probe_for(const Scene& scene, std::string_view path) {
  const plan::Probe* found = nullptr;
  const auto consider = [&](const plan::Probe& probe) {
    if (probe.kind != plan::ProbeKind::http || split(probe.path, '?')[0] != path) return;
    if (!found || !probe.counts.empty() || (found->counts.empty() && found->pattern.empty())) found = &probe;
  };
  std::ranges::for_each(scene.step.ready, consider);
  // A frontend considers checks of any port. Behind a proxy, it gets the request on another port than the check names.
  const bool is_frontend = scene.step.kind == plan::StepKind::frontend;
  for (const plan::Probe& probe : scene.plan.health.probes) {
    if (is_frontend || listens_on(scene.step, probe.port)) consider(probe);
  }
  return found;
}

}  // namespace

bool listens_on(const plan::Step& step, int port) {
  return std::ranges::any_of(step.ports, [&](const auto& entry) { return entry.second == port; });
}

void respond_json(const Exchange& exchange, const Json& body, int status) {
  exchange->respond(status, "application/json", dump_json(body));
}

void respond_error(const Exchange& exchange, int status, std::string_view message) {
  respond_json(exchange, Json::Object{{"error", Json::Object{{"message", message}, {"code", status}}}}, status);
}

void answer_probe(const Scene& scene, const Actor& actor, const Exchange& exchange) {
  const std::string_view path = exchange->path();
  const plan::Probe* probe = probe_for(scene, path);
  const bool is_whole = actor.share_up("") == 1;

  if (path == "/v1/models") {
    const Json model = Json::Object{{"id", scene.plan.served_model}, {"object", "model"}, {"owned_by", "simulated"}};
    return respond_json(exchange, Json::Object{{"object", "list"}, {"data", Json::Array(is_whole ? 1 : 0, model)}});
  }
  if (probe && !probe->counts.empty()) {
    return respond_json(exchange, counted_answer(scene, actor, probe->counts), probe->status);
  }
  if (!probe && path == "/metrics") return exchange->respond(200, "text/plain", "srtctl_simulated 1\n");
  if (!probe && path != "/health" && exchange->method() != "POST") return respond_error(exchange, 404, "not found");
  if (!is_whole) return respond_error(exchange, 503, "still waiting for workers");
  if (probe && !probe->pattern.empty()) {
    return exchange->respond(probe->status, "text/plain", example_of(probe->pattern).value_or(""));
  }
  respond_json(exchange, Json::Object{{"simulated", true}}, probe ? probe->status : 200);
}

void say(std::string_view line) { print(fmt::format("{}\n", line)); }

}  // namespace srtctl::sim
