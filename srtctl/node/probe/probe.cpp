#include "srtctl/node/probe/probe.hpp"

#include <array>
#include <cstdlib>
#include <functional>

#include "srtctl/base/clock.hpp"
#include "srtctl/base/embedded.hpp"
#include "srtctl/node/shared_library.hpp"

namespace srtctl::node {
namespace {

/// Contexts, modules, functions, events and streams.
using CudaHandle = void*;
constexpr void* kDefaultStream = nullptr;
constexpr int kMultiprocessorCountAttribute = 16;

struct KernelShape {
  unsigned blocks = 1;
  unsigned threads = 32;
  unsigned rounds = 1;
};

Result<double> best_of_three(const std::function<Result<double>()>& measure) {
  TRY(measure());  // The warm-up.
  double best = TRY(measure());
  for (int run = 1; run < 3; ++run) best = std::min(best, TRY(measure()));
  return best;
}

class GpuProbe {
 public:
  explicit GpuProbe(const SharedLibrary& cuda) : cuda_(cuda) {}
  GpuProbe(const GpuProbe&) = delete;
  /// Releasing the context also frees everything that was created in it.
  ~GpuProbe() {
    if (context_ != nullptr) (void)cuda_.call("cuDevicePrimaryCtxRelease_v2", device_);
  }

  Result<power::ProbedGpu> run(int index) {
    TRY(prepare(index));
    std::array<char, 256> name{};
    int multiprocessors = 0;
    TRY(cuda_.call("cuDeviceGetName", name.data(), static_cast<int>(name.size() - 1), device_));
    TRY(cuda_.call("cuDeviceGetAttribute", &multiprocessors, kMultiprocessorCountAttribute, device_));
    // This kernel takes tens of milliseconds on a data-centre GPU, so the warm-up also raises the GPU's clock.
    const KernelShape busy{.blocks = 4 * static_cast<unsigned>(multiprocessors), .threads = 256, .rounds = 1U << 21};
    power::ProbedGpu probed{.index = index, .name = name.data()};
    probed.compute_ms = TRY(best_of_three([&] { return kernel_ms(busy); }));
    probed.tiny_kernel_us = 1000 * TRY(best_of_three([&] { return kernel_ms({.rounds = 256}); }));
    probed.launch_us = TRY(best_of_three([&] { return launch_us(); }));
    return probed;
  }

 private:
  Result<> prepare(int index) {
    TRY(cuda_.call("cuDeviceGet", &device_, index));
    TRY(cuda_.call("cuDevicePrimaryCtxRetain", &context_, device_));
    TRY(cuda_.call("cuCtxSetCurrent", context_));
    const std::string ptx(embedded_file("srtctl/node/probe/kernels.ptx"));
    CudaHandle module = nullptr;
    TRY(cuda_.call("cuModuleLoadData", &module, ptx.c_str()));
    TRY(cuda_.call("cuModuleGetFunction", &spin_, module, "spin"));
    TRY(cuda_.call("cuModuleGetFunction", &empty_, module, "empty"));
    TRY(cuda_.call("cuMemAlloc_v2", &output_, sizeof(float)));
    TRY(cuda_.call("cuEventCreate", &before_, 0U));
    return cuda_.call("cuEventCreate", &after_, 0U);
  }

  Result<> launch(CudaHandle kernel, const KernelShape& shape, void** parameters) const {
    return launch_.call(kernel, shape.blocks, 1U, 1U, shape.threads, 1U, 1U, 0U, kDefaultStream, parameters,
                        static_cast<void**>(nullptr));
  }

  Result<double> kernel_ms(KernelShape shape) {
    void* parameters[] = {&output_, &shape.rounds};
    TRY(cuda_.call("cuEventRecord", before_, kDefaultStream));
    TRY(launch(spin_, shape, parameters));
    TRY(cuda_.call("cuEventRecord", after_, kDefaultStream));
    TRY(cuda_.call("cuEventSynchronize", after_));
    float milliseconds = 0;
    TRY(cuda_.call("cuEventElapsedTime", &milliseconds, before_, after_));
    return milliseconds;
  }

  Result<double> launch_us() const {
    constexpr int kLaunches = 200;  // The driver can queue more than this, so no launch waits for the GPU.
    const Instant start = now();
    for (int i = 0; i < kLaunches; ++i) TRY(launch(empty_, {}, nullptr));
    const Seconds spent = since(start);
    TRY(cuda_.call("cuCtxSynchronize"));
    return spent.count() * 1e6 / kLaunches;
  }

  const SharedLibrary& cuda_;
  SharedLibrary::Function launch_ = cuda_.function("cuLaunchKernel");  // Looked up once, outside what is timed.
  int device_ = 0;
  CudaHandle context_ = nullptr;
  CudaHandle spin_ = nullptr;
  CudaHandle empty_ = nullptr;
  CudaHandle before_ = nullptr;
  CudaHandle after_ = nullptr;
  unsigned long long output_ = 0;
};

}  // namespace

Result<std::vector<power::ProbedGpu>> probe_gpus(const std::string& host) {
  ::setenv("CUDA_DEVICE_ORDER", "PCI_BUS_ID", 1);  // Numbers the GPUs as NVML and the exporters do.
  const auto cuda = SharedLibrary::open({"libcuda.so.1"});
  if (!cuda) return fail("the probe needs NVIDIA's driver: {}", cuda.error().message);
  int count = 0;
  TRY(cuda->call("cuInit", 0U));
  TRY(cuda->call("cuDeviceGetCount", &count));
  std::vector<power::ProbedGpu> gpus;
  // Probe one GPU at a time, because launches from several threads would wait for each other inside the driver.
  for (int index = 0; index < count; ++index) {
    const auto result = GpuProbe(*cuda).run(index);
    if (!result) return fail("{} GPU {} failed the probe: {}", host, index, result.error().message);
    gpus.emplace_back(*result).host = host;
  }
  return gpus;
}

}  // namespace srtctl::node
