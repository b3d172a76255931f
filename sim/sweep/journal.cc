#include "sim/sweep/journal.h"

#include <absl/cleanup/cleanup.h>
#include <absl/crc/crc32c.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_replace.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <format>
#include <fstream>
#include <string>
#include <vector>

#include "reports/store/file_system.h"

namespace foothold::sim {
namespace {

// A line is a checksum of the rest, the key, and the value with its line ends escaped.
constexpr size_t kChecksumDigits = 8;
constexpr size_t kKeyDigits = 16;

std::string ChecksumOf(std::string_view text) {
  return std::format("{:08x}", static_cast<uint32_t>(absl::ComputeCrc32c(text)));
}

Status VisitLine(std::string_view line, const RecordVisitor& visit) {
  if (line.size() < kChecksumDigits + kKeyDigits) return {};
  const std::string_view record = line.substr(kChecksumDigits);
  uint64_t key = 0;
  if (!line.starts_with(ChecksumOf(record)) ||
      !absl::SimpleHexAtoi(record.substr(0, kKeyDigits), &key))
    return {};
  return visit(key,
               absl::StrReplaceAll(record.substr(kKeyDigits), {{"\\n", "\n"}, {"\\\\", "\\"}}));
}

Status VisitLines(int descriptor, const std::filesystem::path& file, const RecordVisitor& visit) {
  struct stat status = {};
  if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode))
    return Error{"file.unreadable", file.string(), "is not a regular file"};
  std::vector<char> buffer(1 << 16);
  std::string line;
  while (true) {
    const ssize_t count = read(descriptor, buffer.data(), buffer.size());
    if (count == 0) return VisitLine(line, visit);
    if (count < 0 && errno != EINTR)
      return Error{"file.unreadable", file.string(), reports::Cannot("read the file")};
    std::string_view rest(buffer.data(), std::max<ssize_t>(count, 0));
    for (size_t end = 0; (end = rest.find('\n')) != rest.npos; rest.remove_prefix(end + 1)) {
      FOOTHOLD_RETURN_IF_ERROR(VisitLine(line.append(rest, 0, end), visit));
      line.clear();
    }
    line += rest;
  }
}

}  // namespace

Status ReadJournal(const std::filesystem::path& file, const RecordVisitor& visit) {
  const int descriptor = open(file.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (descriptor < 0 && (errno == ENOENT || errno == ENOTDIR)) return {};
  if (descriptor < 0)
    return Error{"file.unreadable", file.string(), reports::Cannot("read the file")};
  const absl::Cleanup closer = [descriptor] { close(descriptor); };
  return VisitLines(descriptor, file, visit);
}

bool IsJournal(const std::filesystem::path& file) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(file, ignored)) return false;
  std::string start(1 + kChecksumDigits + kKeyDigits, '\0');
  start.resize(std::ifstream(file).read(start.data(), std::ssize(start)).gcount());
  // A first record that was cut short, or the zeros that a power cut can leave.
  if (start.starts_with('\n') && start.find_first_not_of("0123456789abcdef", 1) == start.npos)
    return true;
  if (start.find_first_not_of('\0') == start.npos) return true;
  bool has_record = false;
  const Status read = ReadJournal(file, [&](uint64_t, std::string_view) {
    has_record = true;
    return Status();
  });
  return read.ok() && has_record;
}

Result<std::unique_ptr<Journal>> Journal::Open(const std::filesystem::path& file,
                                               const RecordVisitor& visit) {
  const int descriptor = open(file.c_str(), O_RDWR | O_APPEND | O_CREAT | O_CLOEXEC, 0666);
  if (descriptor < 0)
    return Error{"output.unwritable", file.string(), reports::Cannot("write the file")};
  std::unique_ptr<Journal> journal(new Journal(file, descriptor));
  // Some clusters' file systems have no locks. A second writer there can only repeat work.
  struct flock lock = {.l_type = F_WRLCK, .l_whence = SEEK_SET};
  if (fcntl(descriptor, F_SETLK, &lock) != 0 && (errno == EACCES || errno == EAGAIN)) {
    return Error{kJournalBusy, file.parent_path().string(),
                 "another sweep is running in this folder"};
  }
  FOOTHOLD_RETURN_IF_ERROR(VisitLines(descriptor, file, visit));
  return journal;
}

Journal::~Journal() { close(descriptor_); }

Status Journal::Append(uint64_t key, std::string_view value) {
  const std::string record =
      std::format("{:016x}{}", key, absl::StrReplaceAll(value, {{"\n", "\\n"}, {"\\", "\\\\"}}));
  const std::string line = (line_ended_ ? "" : "\n") + ChecksumOf(record) + record + "\n";
  line_ended_ = false;
  for (std::string_view rest = line; !rest.empty();) {
    const ssize_t count = write(descriptor_, rest.data(), rest.size());
    if (count < 0 && errno != EINTR)
      return Error{kJournalUnwritable, file_.string(), reports::Cannot("write the file")};
    rest.remove_prefix(std::max<ssize_t>(count, 0));
  }
  line_ended_ = true;
  return std::chrono::steady_clock::now() - synced_ < std::chrono::seconds(1) ? Status() : Sync();
}

Status Journal::Sync() {
  if (fdatasync(descriptor_) != 0 && errno != EINVAL)
    return Error{kJournalUnwritable, file_.string(), reports::Cannot("write the file")};
  synced_ = std::chrono::steady_clock::now();
  return {};
}

}  // namespace foothold::sim
