#include <csignal>

#include "srtctl/cli/command.hpp"

int main(int argc, char** argv) {
  // A job must finish its records even when nothing reads its output any more.
  std::signal(SIGPIPE, SIG_IGN);
  return srtctl::cli::run_program({argv + 1, argv + argc});
}
