// The static libraries of Debian 12 and 13 call functions that glibc 2.34 lacks. This file defines those functions, so
// that the program also runs inside an image of Ubuntu 22.04 or RHEL 9.

#include <dlfcn.h>
#include <link.h>
#include <sys/random.h>

#include <cerrno>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <span>

#if __GLIBC_PREREQ(2, 36)

// The symbols are hidden, so that libraries that are loaded later use glibc's own functions.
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

/// This serves only libgcc's unwinder, which reads nothing but `dlfo_eh_frame`.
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

#endif

#if __GLIBC_PREREQ(2, 38)

asm(".hidden fmod, __isoc23_strtol, __isoc23_strtoll, __isoc23_strtoimax, __isoc23_strtoul, __isoc23_strtoull, "
    "__isoc23_strtoumax");

/// A remainder is exact, so the `long double` function gives the same result.
double fmod(double dividend, double divisor) noexcept {
  // Without `volatile`, the compiler would turn the call into a call of this very function.
  const volatile long double wide = dividend;
  return static_cast<double>(fmodl(wide, divisor));
}

// glibc's headers rename strtol and its relatives to versions that also read C23's "0b". All these types have 64 bits.
extern "C" {
long older_strtol(const char* text, char** end, int base) asm("strtol");
unsigned long older_strtoul(const char* text, char** end, int base) asm("strtoul");

#define SRTCTL_FORWARD(name, older)                                                               \
  auto forward_##name(const char* text, char** end, int base)                                     \
      ->decltype(older(text, end, base)) asm("__isoc23_" #name);                                  \
  auto forward_##name(const char* text, char** end, int base)->decltype(older(text, end, base)) { \
    return older(text, end, base);                                                                \
  }
SRTCTL_FORWARD(strtol, older_strtol)
SRTCTL_FORWARD(strtoll, older_strtol)
SRTCTL_FORWARD(strtoimax, older_strtol)
SRTCTL_FORWARD(strtoul, older_strtoul)
SRTCTL_FORWARD(strtoull, older_strtoul)
SRTCTL_FORWARD(strtoumax, older_strtoul)
}

#endif
