#include "srtctl/cluster/job_defaults.hpp"

namespace srtctl::cluster {

void HealthCheck::fields(yaml::Fields& table) {
  table.add("max_attempts", max_attempts, "The model may take this many times `interval_seconds` to come up.",
            {.min = 1});
  table.add("interval_seconds", interval_seconds, "See `max_attempts`.", {.positive = true});
  table.add("no_progress_timeout_seconds", no_progress_timeout_seconds,
            "Give up when nothing has happened for this long.", {.min = 0});
  table.add("fatal_log_markers", fatal_log_markers, "Fail at once on a worker's log line that is known to be fatal.");
  table.add("extra_fatal_log_patterns", extra_fatal_log_patterns,
            "Regular expressions for further log lines that are fatal.");
}

void HostSetup::fields(yaml::Fields& table) {
  table.add("commands", commands, "Shell commands, run in order on each bare node before anything else.");
  table.add("teardown", teardown, "Shell commands for the end of the job, however it ends.");
  table.add("nodes", nodes, "Where they run.", {.choices = "all workers"});
  table.add("ignore_failure", ignore_failure, "Go on if `commands` fail.");
  table.add("timeout_seconds", timeout_seconds, "The time limit of `commands`, and also of `teardown`.", {.min = 1});
}

void StatusReporting::fields(yaml::Fields& table) {
  table.add("endpoint", endpoint, "The URL of a status server.");
  table.add("endpoints", endpoints, "The URLs of further status servers.");
  table.add("token_env", token_env, "The variable that holds the status server's token.");
  table.unused("logging-stream-interval", "How often to stream logs.");
}

void Reporting::fields(yaml::Fields& table) {
  table.add("status", status, "Where to report the job's progress.");
  table.unused("s3", "Upload of the logs.");
  table.unused("ai_analysis", "Failure analysis by a model.");
}

}  // namespace srtctl::cluster
