#include "srtctl/power/package/table.hpp"

#include <fcntl.h>

namespace srtctl::power {

Result<int> read_header_version(CsvReader& reader, std::span<const std::string_view> headers) {
  if (!reader.next()) return fail("it has no header");
  for (std::size_t i = 0; i < headers.size(); ++i) {
    if (std::ranges::equal(reader.cells(), split(headers[i], ','))) return static_cast<int>(i + 1);
  }
  const std::string found = join(Words(reader.cells().begin(), reader.cells().end()), ",");
  if (without_bom(found) != found) return fail("it starts with a byte-order mark, which the format does not allow");
  if (contains(found, "\r")) return fail("its lines end in a bare CR, not in CRLF or LF");
  return fail("its header is `{}`, which no version of the format has", printable(found.substr(0, 160)));
}

void append_number_cell(std::string& row, std::optional<double> value) {
  row += ',';
  if (value) row += format_float(*value);
}

Result<TableWriter> TableWriter::create(const Path& file, std::string_view header) {
  TRY(make_directories(file.parent_path()));
  TableWriter writer;
  writer.path_ = file;
  writer.file_ = TRY(open_file(file, O_WRONLY | O_CREAT | O_EXCL | O_APPEND));
  writer.pending_ = std::string(header) + "\r\n";
  TRY(writer.flush());
  return writer;
}

Result<> TableWriter::flush() {
  auto written = write_all(file_, pending_, path_.native());
  pending_.clear();
  return written;
}

void drop_torn_row(const Path& file) {
  constexpr std::size_t kLongestRow = 65536;
  const std::size_t size = size_of_file(file);
  const std::size_t offset = size - std::min(size, kLongestRow);
  const std::size_t line_end = read_part(file, offset, kLongestRow).rfind('\n');
  std::error_code ignored;  // The audit then reports the row.
  if (line_end != std::string::npos) std::filesystem::resize_file(file, offset + line_end + 1, ignored);
}

}  // namespace srtctl::power
