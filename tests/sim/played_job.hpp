#pragma once

#include <map>

#include "srtctl/net/http_client.hpp"
#include "srtctl/plan/plan.hpp"
#include "srtctl/record/job_directory.hpp"
#include "tests/support/harness.hpp"

namespace srtctl::test {

/// A job with a proxy, a frontend, a prefill worker on n0, a decode worker on n1 and n2, and both kinds of sensor.
plan::Plan disaggregated_plan(const Path& job_directory);

/// The simulation of that plan, whose steps the test starts itself.
class PlayedJob {
 public:
  explicit PlayedJob(const std::string& faults = "");

  /// Starts the step's task on each of its nodes.
  void start(const std::string& step);
  /// Starts every step that serves requests, and waits until the workers are up.
  void start_serving();
  Background& task(const std::string& step, const std::string& node) { return *tasks_.at(step + "@" + node); }

  net::HttpResponse get(const std::string& step, const std::string& node, std::string_view path) const;
  net::HttpResponse post(std::string_view path, const std::string& body) const;
  /// How many workers the public API reports.
  std::size_t instances() const;
  /// The value of the first sample on an exporter's page that starts with `sample`; -1 if there is none.
  double reading(const std::string& step, const std::string& node, std::string_view sample) const;

  void save_plan() const;

  Workspace workspace;
  record::JobDirectory job{workspace.root()};
  plan::Plan plan;

 private:
  std::map<std::string, std::unique_ptr<Background>> tasks_;
};

}  // namespace srtctl::test
