#include "tests/bench/bench_command.hpp"

namespace srtctl::test {

TEST_F(BenchCommand, SpeaksHttpsVerifiesTheCertificateAndPassesOverAnInterimResponse) {
  ASSERT_EQ(workspace_
                .run({"openssl", "req", "-x509", "-newkey", "ed25519", "-nodes", "-subj", "/CN=test", "-addext",
                      "subjectAltName=DNS:localhost", "-keyout", "key.pem", "-out", "certificate.pem"})
                .status,
            0);
  const auto server = workspace_.start({"python3", source_root() / "tests/bench/https_server.py"});
  ASSERT_TRUE(eventually([&] { return size_of_file(workspace_.path("port")) > 0; }));
  const auto measure = [&](const std::string& host, const Words& more = {}) {
    return workspace_.srtctl(arguments(fmt::format("https://{}:{}", host, trim(workspace_.read("port"))), more));
  };
  EXPECT_THAT(measure("localhost").err, ContainsRegex("certificate verify failed.*self.signed"));
  workspace_.environment["SSL_CERT_FILE"] = workspace_.path("certificate.pem");
  EXPECT_THAT(measure("127.0.0.1").err, HasSubstr("IP address mismatch"));
  for (const Words& more : {Words{}, Words{"--reuse-connections", "-o", "kept"}}) {
    const Outcome done = measure("localhost", more);
    EXPECT_EQ(done.status, 0) << done;
  }
  EXPECT_EQ(result()["completed"], Json(20));
}

}  // namespace srtctl::test
