#include "srtctl/node/gpus.hpp"

#include <array>

#include "srtctl/base/text.hpp"
#include "srtctl/node/shared_library.hpp"
#include "srtctl/process/proc.hpp"

namespace srtctl::node {
namespace {

// The layouts and constants of nvml.h.
struct NvmlMemory {
  unsigned version = sizeof(NvmlMemory) | 2U << 24;
  unsigned long long total = 0, reserved = 0, free = 0, used = 0;
};
struct NvmlUtilization {
  unsigned gpu = 0, memory = 0;
};
struct NvmlProcess {
  unsigned pid = 0;
  unsigned long long used_memory = 0;
  unsigned gpu_instance = 0, compute_instance = 0;
};
constexpr int kNvmlSmClock = 1;
constexpr int kNvmlMemoryClock = 2;
constexpr int kNvmlDieSensor = 0;
constexpr unsigned kNvmlTextLength = 96;

template <class Number, class... Args>
std::optional<double> nvml_number(const SharedLibrary& library, const char* function, double divisor, Args... args) {
  Number value = 0;
  if (!library.call(function, args..., &value)) return std::nullopt;
  return static_cast<double>(value) / divisor;
}

template <class... Args>
std::string nvml_text(const SharedLibrary& library, const char* function, Args... args) {
  std::array<char, kNvmlTextLength + 1> text{};
  return library.call(function, args..., text.data(), kNvmlTextLength) ? text.data() : "";
}

std::vector<int> nvml_pids(const SharedLibrary& library, const char* function, void* device) {
  unsigned count = 1024;
  std::vector<NvmlProcess> processes(count);
  if (!library.call(function, device, &count, processes.data())) return {};
  std::vector<int> pids;
  for (unsigned i = 0; i < count; ++i) pids.push_back(static_cast<int>(processes[i].pid));
  return pids;
}

/// The kernel keeps only 15 characters of a program's name. NVML is asked for the name too, because /proc may hide
/// root's processes.
bool is_mps_server(const SharedLibrary& library, int pid) {
  return trim(process::proc_file(pid, "comm")) == "nvidia-cuda-mps" ||
         nvml_text(library, "nvmlSystemGetProcessName", static_cast<unsigned>(pid)).ends_with("nvidia-cuda-mps-server");
}

Gpu read_gpu(const SharedLibrary& library, void* device) {
  using Wide = unsigned long long;
  Gpu gpu{.name = nvml_text(library, "nvmlDeviceGetName", device),
          .uuid = nvml_text(library, "nvmlDeviceGetUUID", device),
          .sm_clock_mhz = nvml_number<unsigned>(library, "nvmlDeviceGetClockInfo", 1, device, kNvmlSmClock),
          .application_clock_mhz =
              nvml_number<unsigned>(library, "nvmlDeviceGetApplicationsClock", 1, device, kNvmlSmClock),
          .memory_clock_mhz = nvml_number<unsigned>(library, "nvmlDeviceGetClockInfo", 1, device, kNvmlMemoryClock),
          .power_limit_w = nvml_number<unsigned>(library, "nvmlDeviceGetEnforcedPowerLimit", 1000, device),
          .power_w = nvml_number<unsigned>(library, "nvmlDeviceGetPowerUsage", 1000, device),
          .energy_mj = nvml_number<Wide>(library, "nvmlDeviceGetTotalEnergyConsumption", 1, device),
          .temperature_c = nvml_number<unsigned>(library, "nvmlDeviceGetTemperature", 1, device, kNvmlDieSensor),
          .clock_reasons = nvml_number<Wide>(library, "nvmlDeviceGetCurrentClocksEventReasons", 1, device)};
  if (!gpu.clock_reasons) {  // Drivers before 535 have this call under its older name.
    gpu.clock_reasons = nvml_number<Wide>(library, "nvmlDeviceGetCurrentClocksThrottleReasons", 1, device);
  }
  // Prefer version 2 of this call, because version 1 counts the driver's reserved memory as used.
  if (NvmlMemory memory; library.call("nvmlDeviceGetMemoryInfo_v2", device, &memory)) {
    gpu.memory_used_mib = static_cast<double>(memory.used >> 20);
    gpu.memory_total_mib = static_cast<double>(memory.total >> 20);
  }
  if (NvmlUtilization utilization; library.call("nvmlDeviceGetUtilizationRates", device, &utilization)) {
    gpu.utilization_percent = utilization.gpu;
  }
  return gpu;
}

struct Nvml {
  SharedLibrary library;
  std::string driver_version;
  std::vector<void*> devices;  // By index; null where there is no handle.
};

Result<Nvml> open_nvml() {
  const SharedLibrary library = TRY(SharedLibrary::open({"libnvidia-ml.so.1"}));
  TRY(library.call("nvmlInit_v2"));
  unsigned count = 0;
  TRY(library.call("nvmlDeviceGetCount_v2", &count));
  Nvml nvml{library, nvml_text(library, "nvmlSystemGetDriverVersion")};
  for (unsigned index = 0; index < count; ++index) {
    void* device = nullptr;
    nvml.devices.push_back(library.call("nvmlDeviceGetHandleByIndex_v2", index, &device) ? device : nullptr);
  }
  return nvml;
}

/// The processes that hold a GPU. An MPS server is not among them, but its clients are.
std::vector<int> pids_on(const SharedLibrary& library, void* device) {
  std::vector<int> pids = nvml_pids(library, "nvmlDeviceGetComputeRunningProcesses_v2", device);
  std::erase_if(pids, [&](int pid) { return is_mps_server(library, pid); });
  for (const int client : nvml_pids(library, "nvmlDeviceGetMPSComputeRunningProcesses_v2", device))
    add_once(pids, client);
  return pids;
}

}  // namespace

Result<std::vector<Gpu>> read_gpus(Pids pids) {
  static const Result<Nvml> kNvml = open_nvml();
  if (!kNvml) return fail(kNvml.error());
  std::vector<Gpu> gpus;
  for (int index = 0; index < std::ssize(kNvml->devices); ++index) {
    void* device = kNvml->devices[index];
    if (device == nullptr) continue;
    Gpu gpu = read_gpu(kNvml->library, device);
    if (gpu.uuid.empty()) continue;
    gpu.index = index;
    gpu.driver_version = kNvml->driver_version;
    if (pids == Pids::included) gpu.pids = pids_on(kNvml->library, device);
    gpus.push_back(std::move(gpu));
  }
  return gpus;
}

}  // namespace srtctl::node
