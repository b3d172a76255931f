// An append-only file of records. Each record is a line with its own checksum, so a truncated or
// damaged record does not affect the others.
#ifndef FOOTHOLD_SIM_SWEEP_JOURNAL_H_
#define FOOTHOLD_SIM_SWEEP_JOURNAL_H_

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <string_view>

#include "foothold/core/result.h"

namespace foothold::sim {

inline constexpr const char* kJournalName = "journal";

// Another process is writing the journal.
inline constexpr const char* kJournalBusy = "journal.busy";
// What was written before is safe, and more can be added once there is room.
inline constexpr const char* kJournalUnwritable = "journal.unwritable";

// An error ends the reading, and is returned.
using RecordVisitor = std::function<Status(uint64_t key, std::string_view value)>;

// Visits the intact records in order. A file that is not there has none, and one that is being
// written can be read. Do not call it on a journal that this process has open: closing any
// descriptor of the file drops the lock.
Status ReadJournal(const std::filesystem::path& file, const RecordVisitor& visit);

// Whether the file exists and a sweep wrote it, even if it is truncated. As with ReadJournal, this
// process must not have it open.
bool IsJournal(const std::filesystem::path& file);

class Journal {
 public:
  // Creates the file if need be, locks it, and reads it. The lock is released with the object or
  // the process, and forks do not hold it.
  static Result<std::unique_ptr<Journal>> Open(const std::filesystem::path& file,
                                               const RecordVisitor& visit);
  Journal(const Journal&) = delete;
  Journal& operator=(const Journal&) = delete;
  ~Journal();

  // The record survives a crash of this process at once, and a crash of the machine after Sync().
  // Append calls Sync() at most once a second.
  Status Append(uint64_t key, std::string_view value);
  Status Sync();

 private:
  Journal(std::filesystem::path file, int descriptor)
      : file_(std::move(file)), descriptor_(descriptor) {}

  std::filesystem::path file_;
  int descriptor_;
  bool line_ended_ = false;  // As far as is known.
  std::chrono::steady_clock::time_point synced_ = std::chrono::steady_clock::now();
};

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_SWEEP_JOURNAL_H_
