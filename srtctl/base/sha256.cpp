#include "srtctl/base/sha256.hpp"

// The deprecated SHA-256 functions are used on purpose. OpenSSL's EVP interface would link all of libcrypto, and load
// its providers at run time.
#define OPENSSL_SUPPRESS_DEPRECATED
#include <openssl/sha.h>

namespace srtctl {

Sha256::Sha256() : state_(std::make_unique<SHA256_CTX>()) { SHA256_Init(state_.get()); }
Sha256::~Sha256() = default;

void Sha256::add(std::string_view bytes) { SHA256_Update(state_.get(), bytes.data(), bytes.size()); }

std::string Sha256::finish() {
  unsigned char digest[SHA256_DIGEST_LENGTH];
  SHA256_Final(digest, state_.get());
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

std::string sha256(std::string_view bytes) {
  Sha256 hash;
  hash.add(bytes);
  return hash.finish();
}

Result<std::string> sha256_of_file(const Path& path) {
  Sha256 hash;
  TRY(read_in_pieces(path, [&](std::string_view piece) {
    hash.add(piece);
    return Result<>();
  }));
  return hash.finish();
}

}  // namespace srtctl
