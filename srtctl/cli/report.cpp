#include "srtctl/cli/command.hpp"
#include "srtctl/cli/following.hpp"
#include "srtctl/report/formats.hpp"
#include "srtctl/sweep/reporting.hpp"

namespace srtctl::cli {
namespace {

/// The format comes from a flag, or else from the extension of the output file.
Result<std::string> report_format(const Arguments& arguments) {
  if (arguments.has("--csv") && arguments.has("--json")) return fail("give only one of --csv and --json").as_usage();
  if (arguments.has("--csv") || arguments.has("--json")) return arguments.has("--csv") ? ".csv" : ".json";
  if (is_one_of(arguments.text("--output"), {"", "-"})) return ".html";
  std::string extension = to_lower(Path(arguments.text("--output")).extension().native());
  if (is_one_of(extension, {".html", ".htm", ".csv", ".json"})) return extension;
  return fail("-o takes a .html, .csv or .json file, not `{}`", arguments.text("--output")).as_usage();
}

Result<int> run_report(const Arguments& arguments) {
  const std::string format = TRY(report_format(arguments));
  Words paths = arguments.list("PATH");
  std::ranges::transform(paths, paths.begin(), path_of_results);
  const std::vector<report::ReportedJob> jobs = TRY(sweep::read_reported_jobs(paths));
  const auto max_ttft = TRY(read_max_ttft(arguments));
  const bool is_page = !is_one_of(format, {".csv", ".json"});
  const std::string text = is_page            ? report::to_html(jobs, max_ttft)
                           : format == ".csv" ? report::to_csv(jobs, max_ttft)
                                              : dump_json(report::to_json(jobs, max_ttft)) + "\n";
  if (arguments.text("--output") == "-" || (!is_page && !arguments.has("--output"))) {
    print(text);
    return kSuccess;
  }
  const Path file = absolute_path(arguments.has("--output") ? arguments.text("--output") : "report.html");
  TRY(make_directories(file.parent_path()));
  TRY(write_file(file, text));
  print(describe(report::fronts_of(jobs, max_ttft), max_ttft));
  if (const record::GpuHours hours = report::gpu_hours_of(jobs); hours.total() > 0)
    print(hours.describe(std::ranges::any_of(jobs, &report::ReportedJob::simulated)));
  print(fmt::format("{}: {}\n", count_of(std::ssize(jobs), "job"), file));
  return kSuccess;
}

const Registration kReportCommand{
    {.name = "report",
     .group = Group::results,
     .summary = "Write a report on any number of jobs, as HTML, CSV or JSON",
     .examples = {"srtctl report outputs/ -o sweep.html", "srtctl report outputs/1234/bundle.tar.zst --csv"},
     .options = {required(many_option("PATH", "", "Job directories, bundles, sweeps, or folders that hold them")),
                 {.names = "-o,--output",
                  .value = "FILE",
                  .help =
                      "A .html, .csv or .json file, or - for standard output. The default for a page is report.html"},
                 {.names = "--csv", .help = "Print CSV, a row for each point"},
                 kMaxTtftOption,
                 kJsonOption},
     .run = run_report}};

}  // namespace
}  // namespace srtctl::cli
