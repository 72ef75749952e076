#include <climits>

#include "srtctl/base/environment.hpp"
#include "srtctl/base/json_record.hpp"
#include "srtctl/bench/limits.hpp"
#include "srtctl/bench/standalone.hpp"
#include "srtctl/cli/following.hpp"
#include "srtctl/job/standing.hpp"
#include "srtctl/job/visiting.hpp"
#include "srtctl/plan/slo.hpp"
#include "srtctl/plan/task.hpp"
#include "srtctl/sim/simulate.hpp"

namespace srtctl::cli {
namespace {

Result<> bench_require(const Arguments& arguments, std::initializer_list<std::string_view> flags,
                       std::string help = "") {
  Words missing;
  for (const std::string_view flag : flags) {
    if (!arguments.has(flag)) missing.emplace_back(flag);
  }
  if (missing.empty()) return {};
  return fail("{} {} required", join(missing, ", "), missing.size() == 1 ? "is" : "are")
      .help(std::move(help))
      .as_usage();
}

Result<> bench_check_flags(const Arguments& arguments) {
  TRY(bench_require(arguments,
                    {"--url", "--model", arguments.has("--search") ? "--goodput" : "--concurrencies", "--output"}));
  if (arguments.has("--search") && (arguments.has("--concurrencies") || arguments.has("--repeats")))
    return fail("--search chooses its own points, so it cannot have --concurrencies or --repeats").as_usage();
  if (arguments.has("--dataset")) {
    if (arguments.has("--isl") || arguments.has("--osl"))
      print_warning("a data set has its own lengths, so --isl and --osl are ignored");
    return {};
  }
  TRY(bench_require(arguments, {"--isl", "--osl"}, "or take the prompts from a file with --dataset"));
  if (arguments.text("--prompt-mode") == "ids") return bench_require(arguments, {"--vocab-size"});
  return bench_require(arguments, {"--tokenizer"}, "or send token ids: --prompt-mode ids --vocab-size V");
}

Result<> choose_points(const Arguments& arguments, plan::Benchmark& benchmark) {
  if (arguments.has("--goodput")) benchmark.load.goodput = TRY(plan::parse_slo(join(arguments.list("--goodput"), " ")));
  if (const auto seed = arguments.integer("--seed")) {
    if (*seed < 0 || *seed > INT_MAX) return fail("--seed must be from 0 to {}", INT_MAX);
    benchmark.load.seed = static_cast<int>(*seed);
  }
  if (arguments.has("--search")) {
    const auto percent = parse_number(replace_all(arguments.text("--attainment"), "%", ""));
    if (!(percent >= 1 && percent <= 100)) return fail("--attainment takes a percentage from 1 to 100, such as 99%");
    benchmark.search = TRY(plan::parse_search(arguments.text("--search")));
    benchmark.search->target = *percent / 100;
    return {};
  }
  const std::int64_t repeats = arguments.integer("--repeats").value_or(1);
  if (repeats < 1 || repeats > plan::kMostRepeats) return fail("--repeats must be from 1 to {}", plan::kMostRepeats);
  benchmark.concurrencies =
      plan::repeated(TRY(bench::parse_concurrencies(arguments.text("--concurrencies"))), static_cast<int>(repeats));
  return {};
}

Result<plan::Benchmark> benchmark_of_flags(const Arguments& arguments) {
  const auto whole = [&](std::string_view flag) {
    return static_cast<int>(std::clamp<std::int64_t>(arguments.integer(flag).value_or(0), INT_MIN, INT_MAX));
  };
  const std::string dataset = arguments.text("--dataset");
  const bool is_paced = arguments.text("--request-rate") != "inf";
  if (is_paced && !arguments.number("--request-rate")) return fail("--request-rate takes a number or `inf`").as_usage();
  const plan::Workload load{
      .model = arguments.text("--model"),
      .isl = dataset.empty() ? whole("--isl") : 0,
      .osl = dataset.empty() ? whole("--osl") : 0,
      .random_range_ratio = arguments.number("--range-ratio").value_or(0),
      .num_prompts_mult = whole("--num-prompts-mult"),
      .num_warmup_mult = whole("--num-warmup-mult"),
      .request_rate = is_paced ? *arguments.number("--request-rate") : 0,
      .reuse_http_connections = arguments.has("--reuse-connections"),
      .prompt_mode = enum_named<plan::PromptMode>(arguments.text("--prompt-mode")).value_or(plan::PromptMode::text),
      .vocab_size = whole("--vocab-size"),
      .tokenizer = arguments.text("--tokenizer"),
      .custom_tokenizer = arguments.text("--custom-tokenizer"),
      .use_chat_template = !arguments.has("--no-chat-template"),
      .dataset_path = dataset,
      .dataset_file = dataset,
      .stall_timeout_seconds = Seconds(arguments.number("--stall-timeout").value_or(0))};
  plan::Benchmark benchmark{.type = std::string(plan::kNativeType), .client = plan::Client::native, .load = load};
  if (const auto chosen = choose_points(arguments, benchmark); !chosen) return fail(chosen.error()).as_usage();
  if (const auto checked = bench::check_benchmark(benchmark); !checked) return fail(checked.error()).as_usage();
  return benchmark;
}

/// Replaces this process by the same command on the job's first node. A login node may not reach the server, and has
/// another clock.
Result<> move_into_job(const record::JobDirectory& job, const plan::Plan& plan) {
  TRY(sweep::running_job(job));
  const std::string own_words = TRY(read_file("/proc/self/cmdline"));
  const auto words = split(own_words, '\0');
  Words argv{job.program()};
  argv.insert(argv.end(), words.begin() + 1, words.end() - 1);
  append(argv, {"--job", job.root});
  return process::become(job::on_first_node(plan, std::move(argv)));
}

Result<std::vector<record::Point>> measure_served_job(Arguments arguments, const record::JobDirectory& job,
                                                      const plan::Plan& plan) {
  TRY(arguments.refuse({"--url", "--output", "--gpus"}, "--job fills in {}"));
  if (!arguments.has("--model")) arguments = arguments.with("--model", plan.served_model);
  if (!arguments.has("--tokenizer") && !plan.model.empty()) arguments = arguments.with("--tokenizer", plan.model);
  if (plan.simulated) {
    arguments = arguments.with("--prompt-mode", "ids");
    if (!arguments.has("--vocab-size"))
      arguments = arguments.with("--vocab-size", std::to_string(sim::kVocabularySize));
  }
  TRY(bench_check_flags(arguments.with("--url", "").with("--output", "")));
  const plan::Benchmark benchmark = TRY(benchmark_of_flags(arguments));
  const job::Standing standing = job::standing_of_job(job);
  if (standing.url.empty() || standing.held_until)
    return fail("job {} is not serving", plan.job_id).help("`srtctl status` shows its URL once it is");
  if (!plan.job_id.starts_with("local-") && plan::own_node_name() != plan.hosts.front().name)
    TRY(move_into_job(job, plan));
  return bench::run_in_served_job(plan, benchmark, arguments.has("--json") ? stderr : stdout);
}

Result<std::vector<record::Point>> measure_job(const Arguments& arguments) {
  const record::JobDirectory job{absolute_path(path_of_results(arguments.text("--job")))};
  if (!path_exists(job.plan()))
    return fail("`{}` is not a job", printable(arguments.text("--job"))).help("give its id or its folder");
  const plan::Plan plan = TRY(plan::read_plan(job.plan()));
  if (plan.benchmarks.front().step.empty()) return measure_served_job(arguments, job, plan);
  if (arguments.has("--concurrencies") || arguments.has("--search"))
    return fail("job {} runs benchmarks of its own", plan.job_id)
        .help("submit one to measure with `apply --serve-only`");
  return bench::run_campaign(TRY(bench::campaign_of_job(plan, job, arguments.text("--benchmark"))));
}

Result<std::vector<record::Point>> bench_points(const Arguments& arguments) {
  if (arguments.has("--job")) return measure_job(arguments);
  TRY(bench_check_flags(arguments));
  const auto benchmark = TRY(benchmark_of_flags(arguments));
  const auto server = TRY(bench::find_server(arguments.text("--url"), environment_variable("OPENAI_API_KEY")));
  const auto gpus = std::clamp<std::int64_t>(arguments.integer("--gpus").value_or(0), 0, INT_MAX);
  bench::Campaign campaign{.benchmark = benchmark,
                           .gpus = {.working = static_cast<int>(gpus)},
                           .server = server,
                           .logs = arguments.text("--output"),
                           .progress = arguments.has("--json") ? stderr : stdout};
  TRY(bench::join_surrounding_job(campaign, current_environment()));
  return bench::run_standalone(std::move(campaign));
}

Result<int> run_bench(const Arguments& arguments) {
  const std::vector<record::Point> points = TRY(bench_points(arguments));
  if (arguments.has("--json")) print_json(Json::Object{{"points", record_to_json(points)}});
  const auto invalid = std::ranges::count(points, false, &record::Point::valid);
  if (invalid > 0) return fail("{} of {} invalid or not measured", invalid, count_of(std::ssize(points), "point"));
  return kSuccess;
}

const Registration kBenchCommand{
    {.name = "bench",
     .group = Group::measuring,
     .summary = "Measure an OpenAI-style server with the sa-bench method",
     .details =
         "It needs no recipe and no Slurm. Give --url, --model, --concurrencies and -o, and either --dataset or "
         "--isl, --osl and --tokenizer. Each point is saved as it ends. The exit status is 1 if any point is invalid. "
         "OPENAI_API_KEY is sent as the bearer token.",
     .examples = {"srtctl bench --url http://node01:8000 --model qwen --tokenizer /models/qwen --isl 1024 --osl 1024 "
                  "--concurrencies 4x8x16 -o results"},
     .options =
         {{.names = "--url", .value = "URL", .help = "The server"},
          {.names = "--model", .value = "NAME", .help = "The served model's name"},
          {.names = "--concurrencies", .value = "LIST", .help = "The points to measure, such as 4x8x16"},
          {.names = "-o,--output", .value = "DIR", .help = "Where the results go"},
          integer_option("--isl", "The longest prompt, in tokens"),
          integer_option("--osl", "The longest output, in tokens"),
          number_option("--range-ratio", "R", "The shortest length, as a fraction of the longest", "0.8"),
          choice_option("--prompt-mode", "MODE", "Send text, or token ids", "text ids", "text"),
          {.names = "--tokenizer", .value = "PATH", .help = "The model's tokenizer, for text"},
          {.names = "--custom-tokenizer", .value = "CLASS", .help = "The Python class that loads the tokenizer"},
          {.names = "--no-chat-template", .help = "Do not wrap text in the chat template"},
          integer_option("--vocab-size", "The size of the vocabulary, for ids"),
          {.names = "--dataset", .value = "FILE", .help = "Take the prompts from a JSON Lines file"},
          {.names = "--request-rate", .value = "RATE", .help = "Requests per second", .fallback = "inf"},
          many_option("--goodput", "LIMIT", "Latency limits that a good request meets: ttft:MS tpot:MS e2el:MS"),
          {.names = "--search",
           .value = "LOW-HIGH",
           .help = "Find the highest concurrency that meets the limits of --goodput"},
          {.names = "--attainment",
           .value = "PERCENT",
           .help = "The share of good requests that --search asks for",
           .fallback = "99%"},
          integer_option("--repeats", "Measure each point N times, with fresh prompts"),
          integer_option("--seed",
                         "Send the same prompts in every run. With 0, the first point gets exactly sa-bench's prompts"),
          integer_option("--num-prompts-mult", "Measured requests per unit of concurrency", "10"),
          integer_option("--num-warmup-mult", "Warm-up requests per unit of concurrency", "2"),
          {.names = "--reuse-connections", .help = "Keep connections open between requests"},
          number_option("--stall-timeout", "SECONDS", "Give up when no token comes for this long", "600"),
          integer_option("--gpus", "The GPUs that serve, for file names and per-GPU figures"),
          {.names = "--job",
           .value = "ID",
           .help = "Measure this --serve-only job, and add the points to it. A job's own benchmark step also uses "
                   "this flag"},
          {.names = "--benchmark", .value = "NAME", .help = "With --job, the name of the job's benchmark to run"},
          kJsonOption},
     .run = run_bench}};

}  // namespace
}  // namespace srtctl::cli
