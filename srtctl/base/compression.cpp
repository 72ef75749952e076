#include "srtctl/base/compression.hpp"

#include <zstd.h>

#include <memory>
#include <new>

#include "srtctl/base/files.hpp"

namespace srtctl {

std::string compressed(std::string_view bytes) {
  thread_local const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(), ZSTD_freeCCtx);
  if (!context) throw std::bad_alloc();
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, 1);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
  std::string room(ZSTD_compressBound(bytes.size()), '\0');
  const std::size_t size = ZSTD_compress2(context.get(), room.data(), room.size(), bytes.data(), bytes.size());
  if (ZSTD_isError(size) != 0) throw std::bad_alloc();
  // Return a copy, because a string that is only resized keeps all its memory.
  return room.substr(0, size);
}

Result<std::string> decompressed(std::string_view bytes) {
  const auto stated = ZSTD_getFrameContentSize(bytes.data(), bytes.size());
  if (stated > 1024 * kMebibyte) return fail("the compressed data is damaged");
  std::string whole(stated, '\0');
  const std::size_t size = ZSTD_decompress(whole.data(), whole.size(), bytes.data(), bytes.size());
  if (ZSTD_isError(size) != 0) return fail("the compressed data is damaged: {}", ZSTD_getErrorName(size));
  return whole;
}

}  // namespace srtctl
