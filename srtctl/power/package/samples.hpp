#pragma once

// `samples.csv`: the watts of every GPU.

#include <map>

#include "srtctl/base/files.hpp"
#include "srtctl/power/curve.hpp"
#include "srtctl/power/package/finding.hpp"
#include "srtctl/power/package/gpu_reading.hpp"

namespace srtctl::power {

std::string_view samples_header(int version);

/// `stamp` is the cells that all rows of a scrape share: time, tick and host.
void append_sample_row(std::string& rows, int version, std::string_view stamp, const GpuReading& reading);

struct GpuSeries {
  Words uuids;  // In the order of their first scrape.
  Curve curve;
};

struct Samples {
  std::map<GpuKey, GpuSeries> gpus;
  std::int64_t row_count = 0;  // Rows kept.
  std::int64_t highest_seq = -1;
  Findings findings;

  const GpuSeries* find(const GpuKey& key) const;
  /// `host/uuid`, or `host/index` for a GPU without exactly one UUID.
  std::string label_of(const GpuKey& key) const;
};

Samples read_samples(const Path& file);

}  // namespace srtctl::power
