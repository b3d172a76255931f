// A file of checksummed records, which is never held in memory whole, and the errors of recordings.
#ifndef FOOTHOLD_SIM_REPLAY_RECORD_STREAM_H_
#define FOOTHOLD_SIM_REPLAY_RECORD_STREAM_H_

#include <absl/crc/crc32c.h>

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "foothold/core/result.h"
#include "reports/store/draft.h"
#include "reports/store/file_system.h"
#include "sim/replay/replay.pb.h"

namespace foothold::sim {

// A recording is damaged. Unlike the next two, this is bad input.
inline constexpr const char* kDamaged = "replay.damaged";
// A rerun differs from its trace.
inline constexpr const char* kDiverged = "replay.diverged";
// The hashes come from another platform, or from a build that behaves differently.
using reports::kNotComparable;

// Whether the file begins with a recording's signature, even a damaged or truncated one.
bool LooksLikeRecords(const std::filesystem::path& file);

// Turns records into the bytes of a file. Each checksum covers the records before it too, so none
// can be lost or moved unnoticed.
class RecordFramer {
 public:
  std::string Frame(std::string_view record);

 private:
  bool begun_ = false;
  absl::crc32c_t checksum_{0};
};

// Writes to a draft, which is removed with the writer unless it is published. Errors have the code
// "output.unwritable".
class RecordWriter {
 public:
  // Creates the file's folder if need be.
  static Result<std::unique_ptr<RecordWriter>> Open(const std::filesystem::path& file);

  // A failure is reported by Publish().
  void Write(const replay::v1::Record& record);
  // Call it once.
  Status Publish();

 private:
  RecordWriter() = default;

  std::filesystem::path name_;  // As it was given.
  std::filesystem::path target_;
  std::unique_ptr<reports::Draft> draft_;
  RecordFramer framer_;
};

class RecordReader {
 public:
  static Result<RecordReader> Open(const std::filesystem::path& file);

  // At the end of the file, fails with "replay.truncated".
  Result<replay::v1::Record> Next();
  bool at_end() { return stream_.peek() == std::ifstream::traits_type::eof(); }

  // An error about the record that was read last.
  Error Damaged(std::string_view cause) const;

 private:
  explicit RecordReader(const std::filesystem::path& file)
      : file_(file), stream_(file, std::ios::binary) {}
  Result<std::string> Take(size_t size);

  std::filesystem::path file_;
  std::ifstream stream_;
  uint64_t offset_ = 0;
  uint64_t record_offset_ = 0;
  absl::crc32c_t checksum_{0};
};

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_REPLAY_RECORD_STREAM_H_
