// Tests input just within and just past each limit of docs/formats.md. The limit on a bundle is tested in tests/bundle.

#include "srtctl/net/http_client.hpp"
#include "srtctl/net/http_server.hpp"
#include "tests/support/harness.hpp"

namespace srtctl::test {
namespace {

/// Repeats `pattern`. In each copy, `#` becomes the number of that copy, from 0.
std::string numbered(std::string_view pattern, int times) {
  std::string text;
  for (int i = 0; i < times; ++i) text += replace_all(pattern, "#", std::to_string(i));
  return text;
}

std::string list_of(int length, std::string_view item = "#") {
  return "[" + numbered(std::string(item) + ", ", length) + "]";
}

/// A recipe that ends with `role`. That text adds keys to the recipe's role, and may go on with top-level keys.
std::string recipe_with(const std::string& role, int nodes = 1) {
  return fmt::format(R"(schema: 2
name: large
model: {{path: /model, container: /image.sqsh, precision: fp8}}
resources: {{gpu_type: h100, gpus_per_node: 8}}
engine: sglang
benchmark: {{type: sa-bench, isl: 8, osl: 8, concurrencies: [1]}}
roles:
  agg:
    nodes: {0}
    workers: {0}
    {1}
)",
                     nodes, role);
}

std::string variables(int count) { return "env:" + numbered("\n      VARIABLE_#: value", count); }

std::string grid(int rows, int columns, const std::string& more_args = "") {
  return fmt::format("args: {{a: '{{x}}', b: '{{y}}', {}}}\nsweep: {{x: {}, y: {}}}", more_args, list_of(rows),
                     list_of(columns));
}

std::string doubling_aliases() {
  std::string text = "a0: &a0 [x, x]\n";
  for (int i = 1; i < 60; ++i) text += fmt::format("a{0}: &a{0} [*a{1}, *a{1}]\n", i, i - 1);
  return text;
}

struct LimitCase {
  std::string name;
  std::function<std::string()> input;
  std::string answer;  // A text that the output must contain.
  int status = 1;
  std::string command = "srtctl validate in";
};

const std::string kBench = "srtctl bench --model m -o out --url http://127.0.0.1:$PORT ";

std::vector<LimitCase> limit_cases() {
  const auto nothing = [] { return std::string(); };
  return {
      {"yaml_size", nothing, "larger than the limit of 8 MiB", 1, "truncate -s 9M in && srtctl validate in"},
      {"yaml_without_end", nothing, "larger than the limit of 8 MiB", 1, "yes | srtctl dry-run -f /dev/stdin"},
      {"yaml_depth", [] { return numbered("- ", 100'000); }, "nested more than 100 deep"},
      {"yaml_brackets", [] { return std::string(8'000'000, '['); }, "more than 500000 brackets and commas"},
      {"yaml_keys", [] { return recipe_with(variables(10'001)); }, "more than 10000 keys"},
      {"yaml_aliases", doubling_aliases, "more than 500000 values"},
      {"set_depth", [] { return numbered("a.", 50'000); }, "more than 100 deep", 2,
       R"sh(srtctl dry-run -f in --set "$(cat in)a=1")sh"},
      {"variants", [] { return recipe_with(grid(101, 100)); }, "more than 10000 variants"},
      {"values_of_variants", [] { return recipe_with(grid(100, 100, "c: " + list_of(3000))); },
       "more than 20000000 values in all"},
      {"text_of_variants", [] { return recipe_with(grid(100, 100, "c: " + std::string(400'000, 'v'))); },
       "more than 20000000 values in all"},
      {"text_of_a_zip_group",
       [] {
         return fmt::format("base: {{}}\nzip_override_a: {{name: {}, b: [{}]}}", list_of(10'000),
                            std::string(400'000, 'v'));
       },
       "more than 20000000 values in all"},
      {"copies_of_the_file", [] { return recipe_with(grid(100, 100)) + std::string(120'000, '#'); },
       "more than 1024 MiB in all"},
      {"lists_for_placeholders",
       [] { return recipe_with("args: {a: " + list_of(9000, "'{x}'") + "}\nsweep: {x: [" + list_of(9000) + "]}"); },
       "a variant has more than 500000 values"},
      {"texts_for_placeholders",
       [] {
         return recipe_with("args: {a: '" + numbered("{x}", 90'000) + "'}\nsweep: {x: [" + std::string(90'000, 'v') +
                            "]}");
       },
       "a variant has more than 500000 values"},
      {"nodes", [] { return recipe_with("", 4097); }, "4096"},
      {"values_of_a_plan", [] { return recipe_with(variables(1000), 4096); }, "more than 2000000 values"},
      {"workers_of_variants", [] { return recipe_with(grid(100, 100), 4096); }, "more than 200000 workers in all"},
      {"json_size", nothing, "larger than the limit of 1024 MiB", 1,
       "truncate -s 2G plan.json && srtctl bench --job ."},
      {"json_depth", [] { return std::string(1'000'000, '['); }, "nested more than 200 levels", 1,
       kBench + "--concurrencies 1 --dataset in"},
      {"data_set", nothing, "larger than the limit of 16384 MiB", 1,
       "truncate -s 17G in && " + kBench + "--concurrencies 1 --dataset in"},
      {"requests", nothing, "10000000", 2, kBench + "--concurrencies 1000001 --dataset in"},

      {"within_many_variables", [] { return recipe_with(variables(10'000), 4); }, "VARIABLE_9999", 0,
       "srtctl dry-run -f in"},
      {"within_many_nodes", [] { return recipe_with("", 4096); }, "agg-4095", 0, "srtctl dry-run -f in"},
      {"within_a_long_axis", [] { return recipe_with("args: {a: '{x}'}\nsweep: {x: " + list_of(5000) + "}"); }, "5000",
       0},
      {"within_one_long_line", [] { return "{" + numbered("k: " + std::string(300, 'v') + ", ", 1000) + "}"; },
       "`k` is given twice"},
      {"within_a_line_of_assignments", [] { return recipe_with("x: " + numbered("a=", 200'000)); }, "`x`"},
  };
}

class Limit : public TestWithParam<LimitCase> {};

}  // namespace

TEST_P(Limit, IsMetWithinBoundsOnMemoryAndTime) {
  const LimitCase& limit = GetParam();
  EventLoop loop;
  const auto silent_server = must(net::HttpServer::listen(loop, "127.0.0.1", 0, {}));
  Workspace here;
  here.environment["PATH"] = fmt::format("{}:{}", srtctl_program().parent_path(), here.environment["PATH"]);
  here.environment["PORT"] = std::to_string(silent_server->port());
  here.write("in", limit.input());
  const Outcome outcome = here.run_within_memory(512, {"bash", "-c", "ulimit -t 200 && " + limit.command});
  const std::string printed = outcome.err + outcome.out;
  EXPECT_EQ(outcome.status, limit.status) << printed.substr(0, 1000);
  EXPECT_TRUE(contains(printed, limit.answer)) << printed.substr(0, 1000);
}

INSTANTIATE_TEST_SUITE_P(Each, Limit, ValuesIn(limit_cases()), [](const auto& test) { return test.param.name; });

TEST(HttpBody, PastItsLimitIsNotRead) {
  EventLoop loop;
  const auto server = must(net::HttpServer::listen(loop, "127.0.0.1", 0, [](const auto& exchange) {
    exchange->respond(200, "text/plain", std::string(65 * kMebibyte, 'x'));
  }));
  net::HttpClient client(loop);
  std::string error;
  client.send({.url = net::http_url("127.0.0.1", server->port()), .timeout = Seconds(200)},
              [&](const net::HttpResponse& response) {
                error = response.error;
                loop.stop();
              });
  loop.run();
  EXPECT_EQ(error, "the body is over 67108864 bytes long");
}

}  // namespace srtctl::test
