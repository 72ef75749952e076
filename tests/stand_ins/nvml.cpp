// NVML with two GPUs. A file GPU.QUANTITY in the folder $STAND_IN_GPUS/$SLURMD_NODENAME replaces one reading; if it
// holds no number, that reading is not supported.

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <string>

namespace {

constexpr int kNotSupported = 3;
constexpr int kVersionMismatch = 25;

struct Device {
  int index;
};
Device devices[] = {{0}, {1}};

struct Memory {
  unsigned version;
  unsigned long long total, reserved, free, used;
};

struct Process {
  unsigned pid;
  unsigned long long memory;
  unsigned gpu_instance, compute_instance;
};

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

template <class Number>
int reading(const Device* device, const std::string& quantity, Number usual, Number* out) {
  std::ifstream file(variable("STAND_IN_GPUS") + "/" + variable("SLURMD_NODENAME") + "/" +
                     std::to_string(device->index) + "." + quantity);
  *out = usual;
  return !file || file >> *out ? 0 : kNotSupported;
}

int text(const std::string& value, char* out, unsigned length) {
  std::snprintf(out, length, "%s", value.c_str());
  return 0;
}

}  // namespace

extern "C" {

int nvmlInit_v2() { return 0; }
int nvmlDeviceGetCount_v2(unsigned* count) { return *count = 2, 0; }
int nvmlDeviceGetHandleByIndex_v2(unsigned index, Device** out) { return *out = &devices[index], 0; }
int nvmlSystemGetDriverVersion(char* out, unsigned length) { return text("580.1", out, length); }
int nvmlDeviceGetName(Device*, char* out, unsigned length) { return text("Stand-in \"G1\"", out, length); }
int nvmlDeviceGetUUID(Device* gpu, char* out, unsigned length) {
  return text("GPU-" + variable("SLURMD_NODENAME") + std::to_string(gpu->index), out, length);
}

int nvmlDeviceGetPowerUsage(Device* gpu, unsigned* out) { return reading(gpu, "milliwatts", 400'500U, out); }
int nvmlDeviceGetEnforcedPowerLimit(Device* gpu, unsigned* out) { return reading(gpu, "limit", 1'000'000U, out); }
int nvmlDeviceGetTemperature(Device* gpu, int, unsigned* out) { return reading(gpu, "temperature", 61U, out); }
int nvmlDeviceGetUtilizationRates(Device* gpu, unsigned* out) { return reading(gpu, "utilization", 97U, out); }
int nvmlDeviceGetApplicationsClock(Device* gpu, int, unsigned* out) {
  return reading(gpu, "application_clock", 1980U, out);
}
int nvmlDeviceGetClockInfo(Device* gpu, int clock, unsigned* out) {
  return clock == 1 ? reading(gpu, "sm_clock", 1980U, out) : reading(gpu, "memory_clock", 3996U, out);
}
int nvmlDeviceGetTotalEnergyConsumption(Device* gpu, unsigned long long* out) {
  return reading(gpu, "millijoules", 123'456'789'012ULL, out);
}
// This function exists only under its older name, as in drivers before 535.
int nvmlDeviceGetCurrentClocksThrottleReasons(Device* gpu, unsigned long long* out) {
  return reading(gpu, "reasons", 0ULL, out);
}

int nvmlDeviceGetMemoryInfo_v2(Device* gpu, Memory* memory) {
  if (memory->version != 0x02000028) return kVersionMismatch;
  memory->total = 80ULL << 30;
  return reading(gpu, "bytes_used", 0ULL, &memory->used);
}

int nvmlDeviceGetComputeRunningProcesses_v2(Device* gpu, unsigned* count, Process* processes) {
  const int status = reading(gpu, "pid", 0U, &processes[0].pid);
  *count = processes[0].pid == 0 ? 0 : 1;
  return status;
}
int nvmlDeviceGetMPSComputeRunningProcesses_v2(Device* gpu, unsigned* count, Process* processes) {
  const int status = reading(gpu, "mps_client", 0U, &processes[0].pid);
  *count = processes[0].pid == 0 ? 0 : 1;
  return status;
}
}
