#include "srtctl/bundle/read.hpp"
#include "srtctl/cli/command.hpp"
#include "srtctl/cli/following.hpp"

namespace srtctl::cli {
namespace {

std::string describe_verification(const Path& file, const bundle::Verification& found, bool ok) {
  std::string out;
  for (const auto& [label, paths] :
       {std::pair{"changed", &found.changed}, {"missing", &found.missing}, {"extra", &found.extra}}) {
    for (const std::string& path : *paths) out += fmt::format("{}: {}\n", label, printable(path));
  }
  const bundle::Manifest& manifest = found.manifest;
  for (const bundle::HostFile& absent : manifest.never_arrived) {
    out += fmt::format("never arrived from {}: {}\n", printable(absent.host), printable(absent.path));
  }
  for (const bundle::LeftOut& entry : manifest.left_out) {
    out += fmt::format("left out: {}, since {}\n", printable(entry.path), printable(entry.reason));
  }
  const char* state = found.is_intact() ? "intact, but incomplete" : "damaged";
  return out + fmt::format("{}: {}; {} from {} of {}job {}\n", file, ok ? "intact" : state,
                           count_of(std::ssize(manifest.members), "file"), count_of(std::ssize(manifest.hosts), "host"),
                           manifest.simulated ? "simulated " : "", printable(manifest.job_id));
}

Result<int> run_bundle_verify(const Arguments& arguments) {
  const Path given = path_of_results(arguments.text("BUNDLE"));
  const Path file = is_folder(given) ? record::JobDirectory{given}.bundle() : given;
  const bundle::Verification found = TRY(bundle::verify(file));
  const bool ok = found.is_intact() && found.manifest.never_arrived.empty();
  const Json manifest = to_json(found.manifest);
  const Json::Object json{{"ok", ok},
                          {"job_id", manifest["job_id"]},
                          {"simulated", manifest["simulated"]},
                          {"members", found.manifest.members.size()},
                          {"changed", found.changed},
                          {"missing", found.missing},
                          {"extra", found.extra},
                          {"never_arrived", manifest["never_arrived"]},
                          {"left_out", manifest["left_out"]}};
  print_outcome(arguments, json, describe_verification(file, found, ok));
  return ok ? kSuccess : kFailure;
}

const Registration kBundleVerifyCommand{
    {.name = "bundle verify",
     .group = Group::results,
     .summary = "Check a bundle against its manifest",
     .details = "The exit status is 1 if a file is changed, missing or extra, or if a host's files never arrived.",
     .examples = {"srtctl bundle verify outputs/1234/bundle.tar.zst"},
     .options = {{.names = "BUNDLE", .help = "A bundle, or the job directory that holds it", .required = true},
                 kJsonOption},
     .run = run_bundle_verify}};

}  // namespace
}  // namespace srtctl::cli
