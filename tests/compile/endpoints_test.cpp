#include "srtctl/plan/endpoints.hpp"

#include "srtctl/compile/loopback.hpp"
#include "srtctl/plan/references.hpp"
#include "tests/compile/compiling.hpp"

namespace srtctl::test {
namespace {

/// A server that is told to listen on 8000, beside a step with `argv`.
plan::Plan plan_with_client(const Words& argv) {
  return {.hosts = {{"node01", "10.0.0.1"}},
          .sbatch = {{}},
          .steps = {{.name = "server", .ports = {{"http", 8000}}, .argv = {"serve", "--port", "8000"}},
                    {.name = "client", .argv = argv}}};
}

plan::Plan unresolved(const std::string& recipe, const Words& edits = {}) {
  return compiled(recipe, edits).variants.at(0).plan.value();
}

}  // namespace

TEST(PortShift, MovesWhatIsAPortOfTheJobAndNoOtherNumber) {
  const std::pair<std::string, std::string> moved[] = {
      {"--port|8000", "--port|8100"},
      {"--http-port=8000", "--http-port=8100"},
      {"--address|:8000", "--address|:8100"},
      {"http://⟦ip0⟧:8000/v1,node01:8000", "http://⟦ip0⟧:8100/v1,node01:8100"},
      {"curl localhost:8000 $HOST:8000 ${HOST}:8000", "curl localhost:8100 $HOST:8100 ${HOST}:8100"},
      {R"({"port": 8000, "max_tokens":8000})", R"({"port": 8100, "max_tokens":8000})"},
      {"PORT=8000 run 8000", "PORT=8100 run 8000"},
      {"--prefill|http://node01:1|8000", "--prefill|http://node01:1|8100"},
      {"⟦port8000⟧|8000", "⟦port8100⟧|8000"}};
  for (const auto& [before, after] : moved) {
    const auto words = split(before, '|');
    EXPECT_EQ(join(with_ports_shifted(plan_with_client({words.begin(), words.end()}), 100).steps[1].argv, "|"), after);
  }
  for (const Words& kept : std::vector<Words>{{"--max-model-len", "8000"},
                                              {"--export", "8000"},
                                              {"http://mirror.example:8000"},
                                              {"--port", "18000"},
                                              {"--port", "9000"},
                                              {"image:8000"}})
    EXPECT_EQ(with_ports_shifted(plan_with_client(kept), 100).steps[1].argv, kept);
}

TEST(PortShift, LeavesAPortThatItsProgramIsNotToldOf) {
  plan::Plan plan = plan_with_client({"curl", "localhost:8000"});
  plan.steps[0].argv = {"serve.sh"};
  EXPECT_THAT(movable_ports(plan), IsEmpty());
  EXPECT_EQ(to_json(with_ports_shifted(plan, 100)), to_json(plan));
}

TEST(PortShift, LeavesNoTraceOfTheOldPortsInAnyExample) {
  for (const Path& file : list_folder(source_root() / "recipes/examples")) {
    if (file.extension() != ".yaml") continue;
    const plan::Plan plan = unresolved(must(read_file(file)));
    const std::vector<int> movable = movable_ports(plan);
    const std::string shifted = dump_json(to_json(on_numbered_hosts(with_ports_shifted(plan, 1111))));
    for (const plan::Step& step : plan.steps) {
      // A recipe's own service may have its port where nothing marks it as one.
      std::vector<int> ports = step.other_ports;
      for (const auto& [purpose, port] : step.ports) {
        if (purpose != "ready") ports.push_back(port);
      }
      for (const int port : ports) {
        EXPECT_THAT(movable, Contains(port)) << file << " " << step.name;
        EXPECT_THAT(shifted, Not(ContainsRegex(fmt::format("[^0-9a-z]{}[^0-9a-z]", port)))) << file << " " << port;
      }
    }
  }
}

TEST(PortShift, TellsACustomEnginesPortFromItsOtherNumbers) {
  const plan::Plan plan = unresolved(example("llamacpp-cpu"), {"engine.command=serve {port} 8000", "roles.agg.args"});
  EXPECT_THAT(step_of(on_numbered_hosts(with_ports_shifted(plan, 7)), "agg-0").argv,
              ElementsAre("serve", "8007", "8000"));
}

TEST(NodeNames, GiveWayToAddressesOnlyWhereTheyAreConnectedTo) {
  plan::Plan plan = plan_with_client(
      {"http://node01/x", "node01:29500", "--master-addr", "node01", "node01=0,1", "/logs/node01.out", "node011:1"});
  plan.steps[1].env = {{"MASTER_ADDR", "node01"}, {"SRT_WORKER_NODES", "node01"}};
  EXPECT_THAT(names_connected_to(plan), ElementsAre("node01"));
  const plan::Step step = with_addresses_for_names(plan, {{"node01", "10.0.0.1"}}).steps[1];
  EXPECT_THAT(step.argv, ElementsAre("http://10.0.0.1/x", "10.0.0.1:29500", "--master-addr", "10.0.0.1", "node01=0,1",
                                     "/logs/node01.out", "node011:1"));
  EXPECT_EQ(step.env, (TextMap{{"MASTER_ADDR", "10.0.0.1"}, {"SRT_WORKER_NODES", "node01"}}));
}

TEST(Loopback, NoProgramOfAnExampleIsToldToListenEverywhere) {
  for (const Path& file : list_folder(source_root() / "recipes/examples")) {
    if (file.extension() != ".yaml") continue;
    plan::Plan plan = unresolved(must(read_file(file)));
    compile::keep_on_loopback(plan);
    for (const plan::Step& step : plan.steps)
      EXPECT_THAT(join(step.argv, " "), Not(ContainsRegex("0\\.0\\.0\\.0|[ =]:[0-9]"))) << file;
    for (const auto& [name, text] : plan.file_texts)
      EXPECT_THAT(text, Not(ContainsRegex("0\\.0\\.0\\.0|listen [0-9]"))) << file;
  }
}

}  // namespace srtctl::test
