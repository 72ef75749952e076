#include "srtctl/base/secrets.hpp"

#include "tests/support/harness.hpp"

namespace srtctl::test {

TEST(Secrets, AreFoundInCommandsAndUrls) {
  EXPECT_THAT(find_secrets(R"(A_KEY=first1 run --api-key 'sec ond' -H "Authorization: Bearer third3" git://u:p@h/x)"),
              ElementsAre("first1", "sec ond", "third3", "p"));
  EXPECT_THAT(
      find_secrets("HF_TOKEN=$HF_TOKEN CACHE_KEY=abcdefg ssh://git@host/x http://host:80/a@b docker://r#i:1@sha"),
      IsEmpty());
}

TEST(Secrets, AreOverwrittenInAFileAlsoWhereTwoBlocksMeet) {
  const Workspace space;
  Secrets secrets;
  secrets.learn("HF_TOKEN", "hf_abcdef");
  const std::string filler(kMebibyte - 4, '.');
  must(secrets.overwrite_in(space.write("log", filler + "hf_abcdef and hf_abcdef")));
  EXPECT_EQ(space.read("log").substr(filler.size()), "********* and *********");
}

TEST(Secrets, ThatLookLikeAFigureOrAKeyChangeNoResult) {
  const Workspace space;
  Secrets secrets;
  secrets.learn_from(TextMap{{"A_PASSWORD", "123456"}, {"B_PASSWORD", "completed"}});
  must(secrets.overwrite_in(space.write("result.json", R"({"completed": 1234567})")));
  EXPECT_EQ(space.read("result.json"), R"({"completed": 1234567})");
}

}  // namespace srtctl::test
