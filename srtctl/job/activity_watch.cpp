#include "srtctl/job/activity_watch.hpp"

#include "srtctl/power/prometheus.hpp"

namespace srtctl::job {

void ActivityWatch::ask(Seconds delay, OnCount on_count) {
  question_ = std::make_shared<Question>(Question{std::move(on_count), context_.plan.activity.pages.size()});
  timer_.after(delay, [this] { read_pages(); });
}

void ActivityWatch::forget() {
  timer_.cancel();
  question_.reset();
}

void ActivityWatch::read_pages() {
  const plan::Activity& activity = context_.plan.activity;
  if (activity.pages.empty()) return std::exchange(question_, nullptr)->on_count(std::nullopt);
  for (const plan::MetricsPage& page : activity.pages) {
    const std::string url = net::http_url(context_.plan.find_host(page.node)->address, page.port, page.path);
    context_.http.send({.url = url}, [&activity, asked = std::weak_ptr(question_)](const net::HttpResponse& response) {
      const std::shared_ptr<Question> question = asked.lock();
      if (!question) return;
      std::ignore = power::parse_metrics(response.ok() ? response.body : "", [&](const power::Metric& metric) {
        if (has(activity.request_gauges, metric.name))
          question->requests = question->requests.value_or(0) + metric.value;
      });
      if (--question->open_pages == 0) question->on_count(question->requests);
    });
  }
}

}  // namespace srtctl::job
