// Portable builds only. Debian 12's static libraries call three functions that glibc 2.34 lacks; these take their
// place.

#include <dlfcn.h>
#include <link.h>
#include <sys/random.h>

#include <cerrno>
#include <cstdint>
#include <cstdlib>
#include <span>

// Libraries that are loaded later keep glibc's own.
asm(".hidden arc4random, arc4random_buf, _dl_find_object");

namespace {

struct UnwindTableSearch {
  std::uintptr_t address;
  void* table;
};

int search_loaded_object(dl_phdr_info* object, std::size_t, void* data) {
  auto& search = *static_cast<UnwindTableSearch*>(data);
  bool holds_address = false;
  search.table = nullptr;
  for (const ElfW(Phdr) & segment : std::span(object->dlpi_phdr, object->dlpi_phnum)) {
    const std::uintptr_t start = object->dlpi_addr + segment.p_vaddr;
    if (segment.p_type == PT_LOAD && search.address - start < segment.p_memsz) holds_address = true;
    if (segment.p_type == PT_GNU_EH_FRAME) search.table = reinterpret_cast<void*>(start);
  }
  return holds_address ? 1 : 0;
}

}  // namespace

/// For libgcc's unwinder, which reads `dlfo_eh_frame` alone.
int _dl_find_object(void* address, dl_find_object* result) noexcept {
  UnwindTableSearch search{reinterpret_cast<std::uintptr_t>(address), nullptr};
  if (dl_iterate_phdr(search_loaded_object, &search) == 0) return -1;
  *result = {};
  result->dlfo_eh_frame = search.table;
  return 0;
}

void arc4random_buf(void* buffer, std::size_t size) noexcept {
  for (std::size_t filled = 0; filled < size;) {
    const ssize_t count = getrandom(static_cast<char*>(buffer) + filled, size - filled, 0);
    if (count < 0 && errno != EINTR) std::abort();
    if (count > 0) filled += count;
  }
}

std::uint32_t arc4random() noexcept {
  std::uint32_t number = 0;
  arc4random_buf(&number, sizeof number);
  return number;
}
