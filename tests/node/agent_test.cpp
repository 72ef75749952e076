#include "srtctl/node/agent_protocol.hpp"

#include "tests/support/harness.hpp"

namespace srtctl::test {

TEST(AgentMessages, LongOnesOfSeveralNodesFitSrunsLinesAndSurviveMixing) {
  const Words paths(300, "/a path/é$\\");
  const Words first = node::lines_of({.node = "node01", .missing_paths = paths});
  const Words second = node::lines_of({.node = "node02", .missing_paths = paths});
  ASSERT_THAT(first, AllOf(SizeIs(Gt(3)), SizeIs(second.size()), Each(SizeIs(Lt(1000)))));

  node::AgentMessageReader reader;
  Words heard;
  for (std::size_t i = 0; i < first.size(); ++i) {
    for (const std::string& line : {first[i], std::string("a prolog that costs 5$"), std::string(), second[i]}) {
      const auto message = reader.add(line);
      if (!message) continue;
      heard.push_back(message->node);
      EXPECT_EQ(message->missing_paths, paths);
    }
  }
  EXPECT_THAT(heard, ElementsAre("node01", "node02"));
}

}  // namespace srtctl::test
