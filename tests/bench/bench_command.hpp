#pragma once

#include "tests/bench/scripted_server.hpp"

namespace srtctl::test {

class BenchCommand : public Test {
 protected:
  Words arguments(const std::string& url, const Words& more) const {
    Words words = {"bench", "--url",        url,   "--model",         "m \"1\"", "-o",
                   "out",   "--isl",        "64",  "--osl",           "16",      "--prompt-mode",
                   "ids",   "--vocab-size", "100", "--concurrencies", "2"};
    append(words, more);
    return words;
  }
  Outcome bench(const ScriptedServer& server, const Words& more = {}) {
    return workspace_.srtctl(arguments(server.url(), more));
  }
  Json result(int concurrency = 2, std::string_view folder = "isl_64_osl_16") const {
    return workspace_.read_json(fmt::format("out/sa-bench_{}/results_concurrency_{}_gpus_0.json", folder, concurrency));
  }

  Workspace workspace_;
};

}  // namespace srtctl::test
