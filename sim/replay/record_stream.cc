#include "sim/replay/record_stream.h"

#include <algorithm>
#include <cstring>
#include <format>
#include <system_error>
#include <utility>

#include "reports/store/file_system.h"
#include "scenarios/loading/text/files.h"

namespace foothold::sim {
namespace {

namespace fs = std::filesystem;

// Its first byte is no text, and its end shows whether line endings were converted.
constexpr std::string_view kSignature = "\211Foothold\r\n\032\n";
constexpr uint32_t kLongestRecord = 64 << 20;

std::string WordBytes(uint32_t word) { return {reinterpret_cast<const char*>(&word), sizeof word}; }
std::string WordBytes(absl::crc32c_t sum) { return WordBytes(static_cast<uint32_t>(sum)); }

std::string BeginningOf(const fs::path& file) {
  std::string bytes(kSignature.size(), '\0');
  std::ifstream stream(file, std::ios::binary);
  bytes.resize(stream.read(bytes.data(), std::ssize(bytes)).gcount());
  return bytes;
}

// A file with a damaged signature is still told from a file of another kind.
bool IsNearSignature(std::string_view bytes) {
  size_t same = 0;
  for (size_t i = 0; i < bytes.size(); ++i) same += bytes[i] == kSignature[i] ? 1 : 0;
  return 2 * same > bytes.size();
}

}  // namespace

bool LooksLikeRecords(const fs::path& file) {
  std::error_code ignored;
  return fs::is_regular_file(file, ignored) && IsNearSignature(BeginningOf(file));
}

std::string RecordFramer::Frame(std::string_view record) {
  FOOTHOLD_CHECK(record.size() <= kLongestRecord, "a record is short enough to be read");
  std::string bytes(std::exchange(begun_, true) ? "" : kSignature);
  // The length has a checksum of its own, or a damaged one would look like a truncated file.
  const std::string length = WordBytes(static_cast<uint32_t>(record.size()));
  checksum_ = absl::ExtendCrc32c(checksum_, record);
  return bytes.append(length)
      .append(WordBytes(absl::ComputeCrc32c(length)))
      .append(record)
      .append(WordBytes(checksum_));
}

Result<std::unique_ptr<RecordWriter>> RecordWriter::Open(const fs::path& file) {
  if (file.empty()) return Error{"output.unwritable", "", "the name of a file to write is empty"};
  std::unique_ptr<RecordWriter> writer(new RecordWriter);
  std::error_code cause;
  const fs::file_status old = fs::status(file, cause);
  if (!file.has_filename() || (fs::exists(old) && !fs::is_regular_file(old)))
    return Error{"output.unwritable", file.string(), "is a folder or a device, not a file"};
  writer->name_ = file;
  writer->target_ = fs::weakly_canonical(fs::absolute(file, cause), cause);
  if (!cause) fs::create_directories(writer->target_.parent_path(), cause);
  if (cause) return reports::Unwritable(file, "write the file", cause);
  Result<std::unique_ptr<reports::Draft>> draft = reports::Draft::Open(writer->target_);
  if (!draft.ok()) return Error{draft.error().code, file.string(), draft.error().message};
  writer->draft_ = *std::move(draft);
  return writer;
}

void RecordWriter::Write(const replay::v1::Record& record) {
  draft_->Write(framer_.Frame(record.SerializeAsString()));
}

Status RecordWriter::Publish() {
  const Status published = draft_->Publish();
  if (!published.ok())
    return Error{published.error().code, name_.string(), published.error().message};
  reports::RemoveAbandonedDrafts(target_.parent_path(), {target_.filename()});
  return {};
}

Result<RecordReader> RecordReader::Open(const fs::path& file) {
  // Records are streamed, so the limit on an input's size is not for them.
  const Status exists = scenarios::CheckNamedFile("", file);
  if (!exists.ok() && exists.error().code != "limit.exceeded") return exists.error();
  RecordReader reader(file);
  if (!reader.stream_)
    return Error{"file.unreadable", file.string(), "cannot be opened for reading"};
  if (!reader.at_end() && !LooksLikeRecords(file)) {
    return Error{"file.unknown_format", file.string(),
                 "is not a trace or a checkpoint, which 'run --trace' and 'run --save' write"};
  }
  FOOTHOLD_ASSIGN_OR_RETURN(const std::string signature, reader.Take(kSignature.size()));
  if (signature != kSignature) return reader.Damaged("its signature is altered");
  return reader;
}

Result<std::string> RecordReader::Take(size_t size) {
  std::string bytes(size, '\0');
  offset_ += stream_.read(bytes.data(), std::ssize(bytes)).gcount();
  if (stream_) return bytes;
  if (stream_.bad()) return Error{"file.unreadable", file_.string(), "cannot be read whole"};
  return Error{
      "replay.truncated", file_.string(),
      std::format("is truncated: it stops after {} bytes, before its last record", offset_)};
}

Result<replay::v1::Record> RecordReader::Next() {
  record_offset_ = offset_;
  uint32_t size = 0;
  FOOTHOLD_ASSIGN_OR_RETURN(const std::string length, Take(sizeof size));
  FOOTHOLD_ASSIGN_OR_RETURN(const std::string length_sum, Take(sizeof size));
  std::memcpy(&size, length.data(), sizeof size);
  if (length_sum != WordBytes(absl::ComputeCrc32c(length)) || size > kLongestRecord)
    return Damaged("a record's length is wrong");
  FOOTHOLD_ASSIGN_OR_RETURN(const std::string bytes, Take(size));
  FOOTHOLD_ASSIGN_OR_RETURN(const std::string sum, Take(sizeof size));
  checksum_ = absl::ExtendCrc32c(checksum_, bytes);
  if (sum != WordBytes(checksum_)) return Damaged("a checksum does not match");
  replay::v1::Record record;
  if (!record.ParseFromString(bytes)) return Damaged("a record cannot be decoded");
  return record;
}

Error RecordReader::Damaged(std::string_view cause) const {
  return {kDamaged, file_.string(),
          std::format("is damaged: {}, at byte {}", cause, record_offset_)};
}

}  // namespace foothold::sim
