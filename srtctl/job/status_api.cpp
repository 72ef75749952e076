#include "srtctl/job/status_api.hpp"

#include "srtctl/base/environment.hpp"

namespace srtctl::job {
namespace {

Json without_nulls(const Json& value) {
  if (!value.is_object()) return value;
  Json kept = Json::Object{};
  for (const auto& [key, member] : value.members()) {
    if (!member.is_null()) kept.set(key, without_nulls(member));
  }
  return kept;
}

}  // namespace

StatusApi::StatusApi(net::HttpClient& http, const plan::Site& site) : http_(http), cluster_(site.name) {
  const std::string variable = site.status_token_env.empty() ? "SRTCTL_STATUS_TOKEN" : site.status_token_env;
  const std::string token = printable(trim(environment_variable(variable.c_str())));
  if (!token.empty()) headers_.push_back("Authorization: Bearer " + token);
  for (const std::string& url : site.status_endpoints) endpoints_.push_back({url});
}

void StatusApi::submitted(const std::string& job_id, const std::string& job_name, const std::string& recipe,
                          const Json& metadata) {
  enqueue("POST", "/api/jobs",
          Json::Object{{"job_id", job_id},
                       {"job_name", job_name},
                       {"submitted_at", format_utc(unix_now())},
                       {"cluster", text_or_null(cluster_)},
                       {"recipe", recipe},
                       {"metadata", metadata}});
}

void StatusApi::update(const std::string& job_id, std::string_view status, std::string_view stage,
                       std::string_view message, Json more) {
  more.edit_members().update(
      {{"status", status}, {"stage", stage}, {"updated_at", format_utc(unix_now())}, {"message", message}});
  enqueue("PUT", "/api/jobs/" + job_id, more);
}

void StatusApi::enqueue(const std::string& method, const std::string& path, const Json& body) {
  for (Endpoint& endpoint : endpoints_) {
    endpoint.queue.push_back({.url = endpoint.url + path,
                              .method = method,
                              .body = dump_json(without_nulls(body)),
                              .headers = headers_,
                              .use_proxy = true});
    if (endpoint.queue.size() == 1) send_next(endpoint);
  }
}

void StatusApi::send_next(Endpoint& endpoint) {
  http_.send(endpoint.queue.front(), [this, &endpoint](const net::HttpResponse&) {
    endpoint.queue.pop_front();
    if (!endpoint.queue.empty()) return send_next(endpoint);
    if (on_sent_) when_sent(std::exchange(on_sent_, nullptr));
  });
}

void StatusApi::when_sent(Callback callback) {
  if (std::ranges::all_of(endpoints_, [](const Endpoint& endpoint) { return endpoint.queue.empty(); }))
    return callback();
  on_sent_ = std::move(callback);
}

}  // namespace srtctl::job
