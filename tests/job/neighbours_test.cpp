// A job talks only to processes that it started, at addresses that it has proved.

#include "srtctl/job/introductions.hpp"
#include "srtctl/plan/plan.hpp"
#include "tests/support/jobs.hpp"
#include "tests/support/lab.hpp"

namespace srtctl::test {
namespace {

/// Loads until the file `go-JOB` is there, and then answers everything with its job's id.
constexpr std::string_view kNamedServer = R"(
import http.server, json, os, sys, time
job = os.environ.get("SLURM_JOB_ID", "stranger")
while not os.path.exists(f"{os.path.dirname(__file__)}/go-{job}"):
    time.sleep(0.02)
class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps({"data": [{}], "job": job}).encode())
    do_POST = do_GET
server = http.server.ThreadingHTTPServer((sys.argv[1], int(sys.argv[2])), Handler)
print("listening", flush=True)
server.serve_forever()
)";

constexpr std::string_view kPartOfANode = R"(
schema: 2
name: part
model: {path: "hf:a/b", container: image, precision: fp8}
resources: {gpus_per_node: 0}
engine: {type: custom, command: "python3 /configs/server.py 0.0.0.0 {port}"}
roles: {agg: {nodes: 1, workers: 1}}
benchmark: {type: custom, command: "curl -s http://$SRT_FRONTEND_HOST:$SRT_FRONTEND_PORT/who"}
)";

}  // namespace

class Neighbours : public LabTest {
 protected:
  void up(int nodes) {
    lab_.emplace(nodes);
    lab_->write("srtslurm.yaml", "use_segment_sbatch_directive: false\n");
    lab_->write("configs/server.py", kNamedServer);
    lab_->write("part.yaml", kPartOfANode);
    lab_->write("short.yaml", short_recipe());
  }

  JobFiles job(int id) const { return {{lab_->path("outputs") / std::to_string(id)}}; }
  void submit(const Words& edits = {}) const {
    const Outcome done = lab_->srtctl(with_edits({"apply", "-f", "part.yaml"}, edits));
    ASSERT_EQ(done.status, 0) << done;
  }
  void let_serve(const std::string& name) const { lab_->write("configs/go-" + name, ""); }
  Outcome rehearse(const Words& edits = {}) const {
    return lab_->srtctl(with_edits({"apply", "-f", "short.yaml", "--simulate", "--wait"}, edits));
  }
  void on_each_node(const std::string& commands) const {
    for (const char* node : {"node01", "node02"}) {
      const Outcome done = lab_->on_node(node, {"sh", "-ec", "PATH=$PATH:/usr/sbin:/sbin; " + commands});
      ASSERT_EQ(done.status, 0) << done;
    }
  }

  std::optional<Lab> lab_;
};

TEST_F(Neighbours, EachOfTwoJobsOnANodeMeasuresItsOwnServer) {
  up(1);
  submit({"benchmark.type=manual", "benchmark.command=null"});
  ASSERT_TRUE(job(1).eventually_has_event("step_started", "agg-0")) << job(1).own_log();
  submit();
  ASSERT_TRUE(job(2).eventually_has_event("step_started", "agg-0")) << job(2).own_log();
  let_serve("1");
  ASSERT_TRUE(job(1).eventually_has_event("healthy"));
  EXPECT_THAT(job(2).events_of_type("healthy"), IsEmpty());
  let_serve("2");
  EXPECT_EQ(lab_->srtctl({"wait", "2"}).status, 0) << job(2).own_log();
  EXPECT_THAT(job(2).log("benchmark.out"), HasSubstr(R"("job": "2")"));
  EXPECT_EQ(must(plan::read_plan(job(1).plan())).health.port, 8000);
}

TEST_F(Neighbours, AClientThatKeepsToTheUsualPortReachesItsOwnServerOrFailsTheJob) {
  up(1);
  let_serve("1");
  let_serve("2");
  let_serve("3");
  submit({"benchmark.type=manual", "benchmark.command=null"});
  ASSERT_TRUE(job(1).eventually_has_event("healthy")) << job(1).own_log();
  lab_->write("configs/client.sh", "for host in localhost 127.0.0.1 node01 0.0.0.0; do curl -s $host:8000; done\n");
  submit({"benchmark.command=bash /configs/client.sh"});
  EXPECT_EQ(lab_->srtctl({"wait", "2"}).status, 0) << job(2).own_log();
  const std::string own_answer = R"({"data": [{}], "job": "2"})";
  EXPECT_THAT(job(2).log("benchmark.out"), HasSubstr(join(Words(4, own_answer), "")));

  // Without the preloaded library, this client is like one that is linked statically.
  lab_->write("configs/client.sh", "exec 3<>/dev/tcp/127.0.0.1/8000; sleep 600\n");
  submit({"benchmark.command=env -u LD_PRELOAD bash /configs/client.sh"});
  EXPECT_EQ(lab_->srtctl({"wait", "3"}).status, 1);
  EXPECT_EQ(job(3).cause().kind.to_text(), "foreign-server");
}

TEST_F(Neighbours, AStrangerThatTakesThePortWhileTheEngineLoadsFailsTheJob) {
  up(1);
  submit();
  ASSERT_TRUE(job(1).eventually_has_event("step_started", "agg-0")) << job(1).own_log();
  let_serve("stranger");
  const auto stranger = lab_->start_on_node("node01", {"python3", lab_->path("configs/server.py"), "0.0.0.0", "8000"});
  EXPECT_EQ(lab_->srtctl({"wait", "1"}).status, 1);
  EXPECT_THAT(job(1).cause().summary, StartsWith("port 8000 on node01 is answered by python3"));
}

TEST_F(Neighbours, JobsOverSeveralSharedNodesAgreeOnPortsAndTheirPointsSaySo) {
  up(2);
  ASSERT_EQ(
      lab_->login({"sbatch", "--nodelist=node02", "--output=/dev/null", "--wrap=python3 -m http.server 9401"}).status,
      0);
  ASSERT_TRUE(eventually([&] { return contains(lab_->on_node("node02", {"cat", "/proc/net/tcp"}).out, ":24B9 "); }));
  // This imitates the step daemon of a job that is completing. It has no task left, so its job is no neighbour.
  const auto completing = lab_->start_on_node(
      "node01", {"bash", "-c", "cp /bin/sleep $0 && exec -a 'slurmstepd: [77.0]' $0 600", lab_->path("slurmstepd")});
  ASSERT_TRUE(eventually([&] { return lab_->on_node("node01", {"pgrep", "-f", "^slurmstepd: .77"}).status == 0; }));
  const Outcome done = rehearse();
  EXPECT_EQ(done.status, 0) << done;
  EXPECT_THAT(job(2).read_verdict().points,
              AllOf(SizeIs(2), Each(Field(&record::Point::notes, Contains("another job ran on node02 too: 1")))));
  EXPECT_THAT(done.out, Not(HasSubstr("ran on node01")));
}

TEST_F(Neighbours, ABridgeThatEveryNodeHasIsNotTakenForItsAddress) {
  up(2);
  on_each_node(
      "ip link add docker0 type bridge; ip address add 172.17.0.1/16 dev docker0; ip link set docker0 up; ip route add "
      "default dev docker0");
  const Outcome done = rehearse();
  EXPECT_EQ(done.status, 0) << done;
  EXPECT_THAT(must(plan::read_plan(job(1).plan())).hosts,
              ElementsAre(Field(&plan::Host::address, "10.77.0.1"), Field(&plan::Host::address, "10.77.0.2")));

  lab_->write("srtslurm.yaml", "network_interface: docker0\n");
  EXPECT_EQ(rehearse().status, 1);
  EXPECT_EQ(job(2).cause().summary, "node01 and node02 both have the address 172.17.0.1");
}

TEST_F(Neighbours, NodesThatDoNotReachEachOtherStartNothing) {
  up(2);
  on_each_node(
      "ip link add ib0 type bridge; n=$(hostname | tail -c2); ip address add 10.9.$n.1/24 dev ib0; ip link set ib0 up");
  lab_->write("srtslurm.yaml", "network_interface: ib0\n");
  EXPECT_EQ(rehearse().status, 1);
  EXPECT_EQ(job(1).cause().summary, "node01 cannot reach node02 at 10.9.2.1");
  EXPECT_THAT(job(1).events_of_type("step_started"), IsEmpty());
}

TEST_F(Neighbours, ANameThatLeadsElsewhereGivesWayToTheAddress) {
  up(2);
  const Words edits{"roles.decode.env.MASTER_ADDR='{node}'", "roles.prefill.env.MASTER_ADDR='{node}'"};
  const Path hosts = lab_->write("hosts", "127.0.1.1 node02\n10.77.0.1 node01\n10.77.0.254 login\n");
  ASSERT_EQ(lab_->on_node("node02", {"mount", "--bind", hosts, "/etc/hosts"}).status, 0);
  const Outcome done = rehearse(edits);
  EXPECT_EQ(done.status, 0) << done;
  const plan::Plan plan = must(plan::read_plan(job(1).plan()));
  EXPECT_EQ(plan.find_step("decode-0")->env.get("MASTER_ADDR"), "10.77.0.2");
  EXPECT_EQ(plan.find_step("prefill-0")->env.get("MASTER_ADDR"), "node01");
}

TEST_F(Neighbours, OurOwnProgramsListenOnlyOnTheJobsAddress) {
  up(2);
  lab_->srtctl({"apply", "-f", "short.yaml", "--simulate", "--set", "benchmark.num_prompts_mult=100000"});
  ASSERT_TRUE(job(1).eventually_has_event("sensors_ready") && job(1).eventually_has_event("healthy"));
  const std::string listeners =
      lab_->on_node("node02", {"ss", "--no-header", "--listening", "--tcp", "--numeric", "--processes"}).out;
  std::vector<std::string_view> ours = split_lines(listeners);
  std::erase_if(ours, [](std::string_view line) { return !contains(line, "srtctl"); });
  EXPECT_THAT(ours, AllOf(SizeIs(Ge(3)), Each(HasSubstr(" 10.77.0.2:"))));
}

TEST_F(Neighbours, ARunOnOnesOwnMachineListensOnLoopbackAndIsFoundAsLocalhost) {
  up(1);
  let_serve("stranger");
  const Outcome done =
      lab_->srtctl(with_edits({"run", "-f", "part.yaml"}, {"benchmark.command=curl -s localhost:8000 && ss -Hltn"}));
  EXPECT_EQ(done.status, 0) << done;
  EXPECT_THAT(only_job(lab_->path("outputs")).log("benchmark.out"),
              AllOf(HasSubstr("127.0.0.1:8000"), Not(HasSubstr("0.0.0.0:8000"))));
}

/// Listens in every way that is open to the network, and lets the test knock while it holds those ports.
constexpr std::string_view kOpenListeners = R"(
import json, os, socket, subprocess, sys, time, urllib.request
listeners = [socket.create_server(("", 7001)), socket.create_server(("::", 7002), family=socket.AF_INET6, dualstack_ipv6=True),
             socket.create_server(("10.77.0.254", 7003))]
for address in [("localhost", 7001), ("127.0.0.1", 7002), ("::1", 7002), ("10.77.0.254", 7001), ("10.77.0.254", 7003)]:
    socket.create_connection(address)
assert subprocess.check_output(["ss", "-Hltn", "sport ge 7001 and sport le 7003"], text=True).count("%lo:") == 3
# Downloads work, from another machine and from a server of this machine that is not the job's.
for host in ("10.77.0.1", "10.77.0.254"):
    assert json.load(urllib.request.urlopen(f"http://{host}:7100"))["job"] == "stranger"
unguarded = "import socket, time; listener = socket.create_server(('', 7004)); time.sleep(600);"
subprocess.Popen([sys.executable, "-c", unguarded], env={})
while b"%lo:7004" not in subprocess.check_output(["ss", "-Hltn"]):
    time.sleep(0.02)
open("listens", "w").close()
while not os.path.exists("knocked"):
    time.sleep(0.02)
)";

TEST_F(Neighbours, UnderRunNoProgramCanBeReachedFromAnotherMachine) {
  up(1);
  let_serve("stranger");
  lab_->write("listeners.py", kOpenListeners);
  const Words server{"python3", lab_->path("configs/server.py"), "0.0.0.0", "7100"};
  const auto remote = lab_->start_on_node("node01", server);
  const auto local = lab_->start_on_node("", server);
  const auto answers = [&](const std::string& host, int port) {
    return lab_->on_node("node01", {"bash", "-c", fmt::format(": </dev/tcp/{}/{}", host, port)}).status == 0;
  };
  ASSERT_TRUE(eventually([&] { return answers("node01", 7100) && answers("login", 7100); }));

  const auto run =
      lab_->start_srtctl(with_edits({"run", "-f", "part.yaml", "-o", "my runs"},
                                    {"benchmark.command=python3 listeners.py", "benchmark.env.no_proxy='*'"}));
  ASSERT_TRUE(eventually([&] { return path_exists(lab_->path("listens")); }))
      << only_job(lab_->path("my runs")).log("benchmark.out");
  for (const int port : {7001, 7002, 7003, 7004, 8000}) EXPECT_FALSE(answers("login", port)) << port;
  EXPECT_TRUE(answers("login", 7100));
  lab_->write("knocked", "");
  EXPECT_EQ(run->wait().status, 0);
}

TEST(BrokenLinks, BlameANodeOnlyIfTheySingleItOut) {
  EXPECT_EQ(job::node_to_blame({{"a", "c"}, {"b", "c"}}), "c");
  EXPECT_EQ(job::node_to_blame({{"a", "b"}, {"a", "c"}}), "a");
  EXPECT_EQ(job::node_to_blame({{"a", "b"}, {"b", "a"}}), "");
  EXPECT_EQ(job::node_to_blame({{"a", "b"}, {"c", "d"}}), "");
}

}  // namespace srtctl::test
