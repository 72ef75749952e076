// The CUDA driver with four GPUs, whose clocks advance by the work that is launched. GPU $STAND_IN_SLOW_GPU needs a
// quarter longer, GPU $STAND_IN_BROKEN_GPU cannot launch, and every GPU's first kernel is ten times as slow.

#include <cstdio>
#include <cstdlib>
#include <string>

namespace {

constexpr int kInvalidContext = 201;
constexpr int kNotFound = 500;
constexpr int kLaunchFailed = 719;

struct Context {
  int device = 0;
  bool warm = false;
  double milliseconds = 0;
};
Context contexts[4];
Context* current = nullptr;
std::string module_text;
double events[64];
int event_count = 0;

bool names_current_gpu(const char* variable) {
  const char* value = std::getenv(variable);
  return value != nullptr && std::to_string(current->device) == value;
}

}  // namespace

extern "C" {

int cuInit(unsigned) { return 0; }
int cuDeviceGetCount(int* count) { return *count = 4, 0; }
int cuDeviceGet(int* device, int index) { return *device = index, 0; }
int cuDeviceGetName(char* out, int length, int) { return std::snprintf(out, length, "Stand-in"), 0; }
int cuDeviceGetAttribute(int* out, int, int) { return *out = 132, 0; }
int cuDevicePrimaryCtxRetain(Context** out, int device) { return *out = &(contexts[device] = {device}), 0; }
int cuDevicePrimaryCtxRelease_v2(int) { return current = nullptr, 0; }
int cuCtxSetCurrent(Context* context) { return current = context, 0; }
int cuCtxSynchronize() { return 0; }
int cuMemAlloc_v2(unsigned long long* address, std::size_t) { return *address = 4096, 0; }

int cuModuleLoadData(std::string** module, const char* ptx) {
  *module = &(module_text = ptx);
  return current == nullptr ? kInvalidContext : 0;
}
int cuModuleGetFunction(void** function, std::string* module, const char* name) {
  *function = module;
  return module->find(".entry " + std::string(name) + "(") == std::string::npos ? kNotFound : 0;
}

int cuLaunchKernel(void*, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, void*,
                   void** parameters, void**) {
  if (names_current_gpu("STAND_IN_BROKEN_GPU")) return kLaunchFailed;
  if (parameters == nullptr) return 0;
  const double usual = *static_cast<unsigned*>(parameters[1]) / 65536.0;
  current->milliseconds += usual * (names_current_gpu("STAND_IN_SLOW_GPU") ? 1.25 : 1) * (current->warm ? 1 : 10);
  current->warm = true;
  return 0;
}

int cuEventCreate(double** event, unsigned) { return *event = &events[event_count++], 0; }
int cuEventRecord(double* event, void*) { return *event = current->milliseconds, 0; }
int cuEventSynchronize(double*) { return 0; }
int cuEventElapsedTime(float* out, const double* start, const double* end) {
  return *out = static_cast<float>(*end - *start), 0;
}
}
