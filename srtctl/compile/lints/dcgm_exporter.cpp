#include "srtctl/base/csv_reader.hpp"
#include "srtctl/base/embedded.hpp"
#include "srtctl/compile/lints/lints.hpp"
#include "srtctl/plan/host_paths.hpp"

namespace srtctl::compile {
namespace {

/// The exporter's settings, from its flags or else its variables.
class ExporterSettings {
 public:
  explicit ExporterSettings(const plan::Step& step) : variables_(step.env) {
    for (const std::string& word : step.argv) {
      const std::size_t equals = word.find('=');
      if (found_program_) {
        flags_.push_back(word);
      } else if (equals != std::string::npos) {  // A variable that `env` sets.
        variables_[word.substr(0, equals)] = word.substr(equals + 1);
      } else {
        found_program_ = Path(word).filename() == "dcgm-exporter";
      }
    }
  }

  bool found_program() const { return found_program_; }

  /// For a flag without a value, this returns the word after the flag.
  std::optional<std::string> find(std::string_view letter, std::string_view name,
                                  std::string_view variable = "") const {
    std::optional<std::string> value;
    if (const std::string* inherited = variables_.find(variable)) value = *inherited;
    for (std::size_t i = 0; i < flags_.size(); ++i) {
      const std::string& flag = flags_[i];
      const std::string_view given = split(flag, '=').front();
      if (!given.starts_with('-') || !is_one_of(given.substr(given.starts_with("--") ? 2 : 1), {letter, name}))
        continue;
      const std::string next = i + 1 < flags_.size() ? flags_[i + 1] : "";
      value = given.size() < flag.size() ? flag.substr(given.size() + 1) : next;
    }
    return value;
  }

 private:
  TextMap variables_;
  Words flags_;
  bool found_program_ = false;
};

/// The type of each field.
Result<TextMap> read_counter_file(std::string_view text) {
  if (without_bom(text) != text) return fail("it starts with a byte-order mark");
  TextMap types;
  const std::vector<std::string_view> lines = split_lines(text);
  for (std::size_t i = 0; i < lines.size(); ++i) {
    CsvReader line = CsvReader::of_text(lines[i]);
    if (lines[i].starts_with('#') || !line.next()) continue;
    if (line.cells().size() != 3) return fail("line {} does not have three cells: field, type, help", i + 1);
    const std::string_view type = trim(line.cells()[1]);
    if (!is_one_of(type, {"gauge", "counter", "histogram", "summary", "label"})) {
      return fail("line {} has the unknown type `{}`", i + 1, printable(type));
    }
    types[trim(line.cells()[0])] = type;
  }
  return types;
}

std::optional<std::string> counter_file_text(const Job& job, const std::string& path) {
  if (const std::string own = "dcgm-counters-noprof.csv"; path == runtime_file(own) || path == job.script(own)) {
    return std::string(embedded_file("recipes/counters/dcgm-counters-noprof.csv"));
  }
  const auto host_path = plan::host_path_of(path, job.mounts);
  return host_path && job.settings.read_host_file ? job.settings.read_host_file(*host_path) : std::nullopt;
}

void lint_counter_file(const Job& job, const std::optional<std::string>& path, Span place) {
  const std::string own_file = "use `-f " + runtime_file("dcgm-counters-noprof.csv") + "`";
  const auto warn_of_profiling = [&](std::string_view subject) {
    job.lints
        .warning(place, "exporter-profiling", "{} has profiling fields, which can stall the power readings", subject)
        .help(own_file);
  };
  if (!path) return warn_of_profiling("without `-f`, the exporter's own counter file");
  const auto text = counter_file_text(job, *path);
  if (!text) return;
  const Result<TextMap> types = read_counter_file(*text);
  if (!types) {
    job.lints.error(place, "exporter-counters", "the exporter would refuse {}: {}", *path, types.error().message);
    return;
  }
  if (std::ranges::any_of(*types, [](const auto& field) { return field.first.starts_with("DCGM_FI_PROF_"); })) {
    warn_of_profiling(*path);
  }
  const std::string& metric = job.plan.telemetry->mapping.power_metric;
  if (types->get(metric) != "gauge") {
    job.lints.error(place, "exporter-counters", "{} does not list {} as a gauge", *path, metric).help(own_file);
  }
}

}  // namespace

void lint_dcgm_exporter(const Job& job, const plan::Step& step) {
  const ExporterSettings settings(step);
  if (!settings.found_program()) return;
  const Span place = job.recipe.at("telemetry.dcgm_exporter.command");
  lint_counter_file(job, settings.find("f", "collectors", "DCGM_EXPORTER_COLLECTORS"), place);

  const std::string interval = settings.find("c", "collect-interval", "DCGM_EXPORTER_INTERVAL").value_or("30000");
  const int period = job.recipe.telemetry.collect_interval_ms;
  if (parse_integer(interval) > period) {
    // This is an error because stale readings pass every audit, so a wrong number would be published.
    const bool far_too_slow = parse_integer(interval) > 3000;
    job.lints
        .add(far_too_slow ? Severity::error : Severity::warning, place, "exporter-interval",
             fmt::format("the exporter reads the GPUs every {} ms and is asked every {} ms, so samples would repeat",
                         interval, period))
        .help("give it `--collect-interval=100`");
  }
  if (settings.find("o", "use-old-namespace").value_or("false") != "false") {
    job.lints.error(place, "exporter-namespace", "`--use-old-namespace` renames the label that identifies a GPU");
  }
  const std::string address = settings.find("a", "address", "DCGM_EXPORTER_LISTEN").value_or(":9400");
  const int port = job.plan.telemetry->gpu->port;
  if (parse_integer(split(address, ':').back()) != port) {
    job.lints.error(place, "exporter-port", "the exporter listens on `{}`, but port {} is polled", address, port)
        .help("give it `--address :{port}`");
  }
}

}  // namespace srtctl::compile
