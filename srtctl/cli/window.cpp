#include "srtctl/base/environment.hpp"
#include "srtctl/cli/command.hpp"
#include "srtctl/node/window_marker.hpp"

namespace srtctl::cli {
namespace {

/// The script's result, if it names one, with the counts that the flags give.
Result<Json> window_result(const Arguments& arguments) {
  Json result = Json::Object{};
  if (arguments.has("--result")) result = TRY(read_json_file(arguments.text("--result")));
  if (!result.is_object()) return fail("{} is not a JSON object", arguments.text("--result"));
  for (const auto& [flag, key] : {std::pair{"--completed", "completed"},
                                  {"--input-tokens", "total_input_tokens"},
                                  {"--output-tokens", "total_output_tokens"}}) {
    if (arguments.has(flag)) result.set(key, arguments.integer(flag));
  }
  return result;
}

Result<int> window_around_command(const Arguments& arguments, node::WindowMarker& marker) {
  TRY(marker.begin());
  Result<int> status = node::run_measured_command(arguments.list("COMMAND"));
  if (status != kSuccess) {
    TRY(marker.abandon(status ? fmt::format("the command exited with status {}", *status) : status.error().message));
    return status;
  }
  const Result<> completed =
      window_result(arguments).and_then([&](Json result) { return marker.complete(std::move(result)); });
  if (completed) return kSuccess;
  TRY(marker.abandon(completed.error().message));
  return fail(completed.error());
}

Result<int> run_window(const Arguments& arguments) {
  const bool has_command = arguments.has("COMMAND");
  const int forms = has_command + arguments.has("--start") + arguments.has("--end");
  if (forms > 1 || (forms == 0 && !arguments.has("--result"))) {
    return fail("`window` takes one of a command after `--`, --start, --end, or --result alone").as_usage();
  }
  const std::int64_t concurrency = *arguments.integer("--concurrency");
  if (concurrency < 1 || !std::in_range<int>(concurrency)) return fail("--concurrency must be 1 or more").as_usage();

  const TextMap environment = current_environment();
  if (environment.get(record::kWindowFolderVariable).empty()) {
    return has_command ? node::run_measured_command(arguments.list("COMMAND")) : kSuccess;
  }
  node::WindowMarker marker(environment, static_cast<int>(concurrency));
  if (has_command) return window_around_command(arguments, marker);
  TRY(arguments.has("--start") ? marker.begin() : marker.complete(TRY(window_result(arguments))));
  return kSuccess;
}

const Registration kWindowCommand{
    {.name = "window",
     .group = Group::measuring,
     .summary = "Mark the time that a custom benchmark measures, so that it gets power figures",
     .details =
         "Call it once for each concurrency. In a job's containers, the program is /srtctl/bin/srtctl. If the job has "
         "no telemetry, `window` only runs the command. The command reads no standard input.",
     .examples = {"srtctl window --concurrency 8 -- ./load-test --users 8",
                  "srtctl window --concurrency 8 --result result.json", "srtctl window --concurrency 8 --start",
                  "srtctl window --concurrency 8 --end --completed 80 --input-tokens 81920 --output-tokens 20480"},
     .options = {required(integer_option("-c,--concurrency", "Which of the recipe's concurrencies this is")),
                 {.names = "--start", .help = "Open the window now"},
                 {.names = "--end", .help = "Close the window now"},
                 {.names = "--result",
                  .value = "FILE",
                  .help =
                      "The benchmark's JSON result. If it has a start, an end and a duration, those become the window"},
                 integer_option("--completed", "Requests that succeeded"),
                 integer_option("--input-tokens", "The input tokens of those requests"),
                 integer_option("--output-tokens", "The output tokens of those requests"),
                 many_option("COMMAND", "", "The command to time, after `--`")},
     .run = run_window}};

}  // namespace
}  // namespace srtctl::cli
