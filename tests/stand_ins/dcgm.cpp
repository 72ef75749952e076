// DCGM with three CPUs, whose rails draw 50 W, 51 W, and "no value".

#include <cstdint>

namespace {

constexpr int kBadParameter = -1;
constexpr int kNotWatched = -16;
constexpr int kCpus = 7;

struct FieldValue {
  unsigned version;
  unsigned short field, type;
  int status;
  std::int64_t time;
  union {
    double number;
    char blob[4096];
  };
};

bool watching = false;

}  // namespace

extern "C" {

int dcgmInit() { return 0; }
int dcgmStartEmbedded(int, std::uintptr_t* handle) { return *handle = 1, 0; }
int dcgmGroupCreate(std::uintptr_t, int, const char*, std::uintptr_t* group) { return *group = 2, 0; }
int dcgmGroupAddEntity(std::uintptr_t, std::uintptr_t, int kind, unsigned) { return kind == kCpus ? 0 : kBadParameter; }
int dcgmUpdateAllFields(std::uintptr_t, int) { return 0; }

int dcgmGetEntityGroupEntities(std::uintptr_t, int kind, unsigned* ids, int* count, unsigned) {
  *count = kind == kCpus ? 3 : 0;
  for (int i = 0; i < *count; ++i) ids[i] = i;
  return 0;
}

int dcgmFieldGroupCreate(std::uintptr_t, int count, const unsigned short* fields, const char*, std::uintptr_t* group) {
  *group = 3;
  return count == 1 && fields[0] == 1130 ? 0 : kBadParameter;
}

int dcgmWatchFields(std::uintptr_t, std::uintptr_t group, std::uintptr_t fields, long long, double, int) {
  watching = group == 2 && fields == 3;
  return 0;
}

int dcgmEntityGetLatestValues(std::uintptr_t, int, int cpu, const unsigned short*, unsigned, FieldValue* value) {
  *value = {.status = watching ? 0 : kNotWatched, .number = cpu < 2 ? 50.0 + cpu : 140737488355328.0};
  return 0;
}
}
