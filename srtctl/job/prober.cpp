#include "srtctl/job/prober.hpp"

#include "srtctl/base/regex.hpp"
#include "srtctl/net/tcp.hpp"

namespace srtctl::job {
namespace {

constexpr Seconds kProbePeriod{0.1};
constexpr Seconds kProbeTimeout{5};
// The first generation request gets a long timeout, because it may compile kernels. If it keeps failing, it is repeated
// less often.
constexpr Seconds kRequestPeriod{0.5};
constexpr Seconds kRequestTimeout{1800};

std::int64_t count_in(const Json& answer, const plan::Count& count) {
  const auto is_counted = [&](const Json& element) {
    return std::ranges::all_of(count.where,
                               [&](const auto& rule) { return has(rule.second, element[rule.first].text()); });
  };
  std::int64_t total = 0;
  for (const std::string& path : count.paths) {
    const Json* value = &answer;
    for (const std::string_view key : split(path, '.')) value = key.empty() ? value : &(*value)[key];
    total += value->integer().value_or(std::ranges::count_if(value->items(), is_counted));
  }
  return total;
}

/// Says why `response` does not pass an HTTP readiness check. Returns nothing if it passes.
std::optional<std::string> shortfall(const plan::Probe& probe, const net::HttpResponse& response) {
  const std::string url = net::http_url(probe.address, probe.port, probe.path);
  if (response.outcome != net::HttpResponse::Outcome::answered || response.status != probe.status) {
    const std::string_view body = probe.body.empty() ? "" : trim(std::string_view(response.body).substr(0, 300));
    return fmt::format("{}: {}{}{}", url, response.describe(), body.empty() ? "" : ": ", body);
  }
  if (!probe.pattern.empty()) {
    const auto pattern = Regex::compile(probe.pattern);
    if (!pattern || !pattern->found_in(response.body)) return fmt::format("{} does not say `{}`", url, probe.pattern);
  }
  if (probe.counts.empty()) return std::nullopt;
  const Json answer = parse_json(response.body).value_or(Json());
  Words lacking;
  for (const plan::Count& count : probe.counts) {
    const std::int64_t found = count_in(answer, count);
    if (found < count.at_least)
      lacking.push_back(fmt::format("{} of {}", found, count_of(count.at_least, count.label)));
  }
  if (lacking.empty()) return std::nullopt;
  return fmt::format("{} lists {}", url, join(lacking, " and "));
}

}  // namespace

Prober::Prober(EventLoop& loop, net::HttpClient& http, std::vector<plan::Probe> probes, LogCheck log_check,
               Callback on_ready)
    : loop_(loop),
      http_(http),
      probes_(std::move(probes)),
      log_check_(std::move(log_check)),
      on_ready_(std::move(on_ready)),
      timer_(loop) {
  timer_.after({}, [this] { attempt(); });
}

std::optional<Instant> Prober::requesting_since() const {
  if (current_ == probes_.size() || probes_[current_].body.empty()) return std::nullopt;
  return current_since_;
}

void Prober::attempt() {
  if (current_ == probes_.size()) return std::exchange(on_ready_, nullptr)();
  const plan::Probe& probe = probes_[current_];
  switch (probe.kind) {
    case plan::ProbeKind::log:
      if (log_check_ && log_check_(probe)) return judge(std::nullopt);
      return judge(fmt::format("no line of the log matches `{}`", probe.pattern));
    case plan::ProbeKind::tcp:
      return net::try_connect(loop_, probe.address, probe.port, kProbeTimeout,
                              lifeline_.guard([this, &probe](net::Connection connection) {
                                if (connection == net::Connection::accepted) return judge(std::nullopt);
                                judge(fmt::format("nothing listens on {}:{}", probe.address, probe.port));
                              }));
    case plan::ProbeKind::http:
      const net::HttpRequest request{.url = net::http_url(probe.address, probe.port, probe.path),
                                     .method = probe.body.empty() ? "GET" : "POST",
                                     .body = probe.body,
                                     .timeout = probe.body.empty() ? kProbeTimeout : kRequestTimeout};
      if (waiting_for_.empty()) waiting_for_ = request.url + " has not answered";
      return http_.send(request,
                        lifeline_.guard([this, &probe](const auto& response) { judge(shortfall(probe, response)); }));
  }
}

void Prober::judge(std::optional<std::string> lack) {
  if (lack) {
    waiting_for_ = std::move(*lack);
    // Retry quickly at first, because workers take a moment to become routable after they are listed.
    const bool keeps_failing = requesting_since() && since(current_since_) > kProbeTimeout;
    return timer_.after(keeps_failing ? kRequestPeriod : kProbePeriod, [this] { attempt(); });
  }
  ++current_;
  current_since_ = now();
  waiting_for_.clear();
  timer_.after({}, [this] { attempt(); });
}

}  // namespace srtctl::job
