#include "srtctl/job/activity_watch.hpp"

#include <cmath>

namespace srtctl::job {

void ActivityWatch::ask(Seconds delay, OnReading on_reading) {
  question_ = std::make_shared<Question>(Question{std::move(on_reading), context_.plan.activity.pages.size()});
  timer_.after(delay, [this] { read_pages(); });
}

void ActivityWatch::forget() {
  timer_.cancel();
  question_.reset();
}

void ActivityWatch::add_metric(const plan::Activity& activity, const std::string& role, const power::Metric& metric,
                               Reading& reading) {
  if (!std::isfinite(metric.value)) return;
  if (has(activity.request_gauges, metric.name)) reading.requests = reading.requests.value_or(0) + metric.value;
  if (metric.name.ends_with("prompt_tokens_total")) reading.prompt_tokens += metric.value;
  const bool is_waiting = has(activity.waiting_gauges, metric.name);
  if (!is_waiting && !has(activity.kv_gauges, metric.name)) return;
  auto load = std::ranges::find(reading.roles, role, &record::EngineLoad::role);
  if (load == reading.roles.end()) load = reading.roles.insert(load, {unix_now(), role});
  if (is_waiting) {
    load->waiting += metric.value;
  } else {
    load->kv_usage = std::max(load->kv_usage.value_or(0), metric.value);
  }
}

void ActivityWatch::read_pages() {
  const plan::Activity& activity = context_.plan.activity;
  if (activity.pages.empty()) return std::exchange(question_, nullptr)->on_reading({});
  for (const plan::MetricsPage& page : activity.pages) {
    const std::string url = net::http_url(context_.plan.find_host(page.node)->address, page.port, page.path);
    const std::string& role = context_.plan.find_step(page.step)->role;
    context_.http.send(
        {.url = url}, [&activity, &role, asked = std::weak_ptr(question_)](const net::HttpResponse& response) {
          const std::shared_ptr<Question> question = asked.lock();
          if (!question) return;
          std::ignore = power::parse_metrics(response.ok() ? response.body : "", [&](const power::Metric& metric) {
            add_metric(activity, role, metric, question->reading);
          });
          if (--question->open_pages == 0) question->on_reading(question->reading);
        });
  }
}

}  // namespace srtctl::job
