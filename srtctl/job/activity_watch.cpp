#include "srtctl/job/activity_watch.hpp"

#include <cmath>

namespace srtctl::job {

void ActivityWatch::ask(Seconds delay, OnReading on_reading) {
  forget();
  timer_.after(delay, [this, on_reading = std::move(on_reading)] { read_pages(on_reading); });
}

void ActivityWatch::forget() {
  timer_.cancel();
  lifeline_.cut();
  reading_ = {};
}

void ActivityWatch::add_metric(const std::string& role, const power::Metric& metric) {
  const plan::Activity& activity = context_.plan.activity;
  if (!std::isfinite(metric.value)) return;
  if (has(activity.request_gauges, metric.name)) reading_.requests = reading_.requests.value_or(0) + metric.value;
  if (metric.name.ends_with("prompt_tokens_total")) reading_.prompt_tokens += metric.value;
  const bool is_waiting = has(activity.waiting_gauges, metric.name);
  if (!is_waiting && !has(activity.kv_gauges, metric.name)) return;
  auto load = std::ranges::find(reading_.roles, role, &record::EngineLoad::role);
  if (load == reading_.roles.end()) load = reading_.roles.insert(load, {unix_now(), role});
  if (is_waiting) {
    load->waiting += metric.value;
  } else {
    load->kv_usage = std::max(load->kv_usage.value_or(0), metric.value);
  }
}

void ActivityWatch::read_pages(const OnReading& on_reading) {
  open_pages_ = context_.plan.activity.pages.size();
  if (open_pages_ == 0) return on_reading({});
  for (const plan::MetricsPage& page : context_.plan.activity.pages) {
    const std::string url = net::http_url(context_.plan.find_host(page.node)->address, page.port, page.path);
    const std::string& role = context_.plan.find_step(page.step)->role;
    const auto on_page = [this, &role, on_reading](const net::HttpResponse& response) {
      if (response.ok())
        std::ignore = power::parse_metrics(response.body, [&](const auto& metric) { add_metric(role, metric); });
      if (--open_pages_ == 0) on_reading(std::exchange(reading_, {}));
    };
    context_.http.send({.url = url}, lifeline_.guard(on_page));
  }
}

}  // namespace srtctl::job
