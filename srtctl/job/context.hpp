#pragma once

#include "srtctl/job/journal.hpp"
#include "srtctl/launch/launcher.hpp"
#include "srtctl/net/http_client.hpp"
#include "srtctl/record/job_directory.hpp"
#include "srtctl/record/verdict.hpp"
#include "srtctl/results/result_file.hpp"

namespace srtctl::job {

/// What every part of a running job works with. The supervisor owns all these objects, and outlives the parts.
struct Context {
  EventLoop& loop;
  launch::Launcher& launcher;
  net::HttpClient& http;
  Journal& journal;
  results::ResultFiles& result_files;
  const plan::Plan& plan;
  record::JobDirectory directory;
  /// Ends the job. It takes effect on a later turn of the loop. A cause without a `kind` is diagnosed from the logs.
  std::function<void(record::Cause)> fail;
};

}  // namespace srtctl::job
