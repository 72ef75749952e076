#include <malloc.h>

#include <csignal>

#include "srtctl/cli/command.hpp"

int main(int argc, char** argv) {
  // A job must finish its records even when nothing reads its output any more.
  std::signal(SIGPIPE, SIG_IGN);
  // By default a thread's heap grows a page at a time, and freed blocks go back to the kernel at once.
  constexpr int kHeapStep = 8 << 20;
  ::mallopt(M_TOP_PAD, kHeapStep);
  ::mallopt(M_MMAP_THRESHOLD, kHeapStep);
  return srtctl::cli::run_program({argv + 1, argv + argc});
}
