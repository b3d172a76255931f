// Reads traces and checkpoints. An input is tried as a file, and also as records in text format,
// one a line, which are given sound checksums so that mutants get past them.
#include <absl/strings/str_split.h>
#include <google/protobuf/io/tokenizer.h>
#include <google/protobuf/text_format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <format>
#include <fstream>
#include <string>
#include <string_view>

#include "fuzz/accepted.h"
#include "fuzz/text_mutator.h"
#include "fuzz/text_of.h"
#include "sim/replay/recording.h"

namespace foothold::sim {
namespace {

class Silence : public google::protobuf::io::ErrorCollector {
  void RecordError(int /*line*/, int /*column*/, std::string_view /*message*/) override {}
};

// It lives in memory, and goes with the process.
const std::filesystem::path& FileWith(std::string_view bytes) {
  static const std::filesystem::path kFile =
      std::format("/proc/self/fd/{}", memfd_create("trace", 0));
  std::ofstream(kFile, std::ios::binary) << bytes;
  return kFile;
}

std::string Framed(std::string_view text) {
  Silence silence;
  google::protobuf::TextFormat::Parser parser;
  parser.RecordErrorsTo(&silence);
  RecordFramer framer;
  std::string bytes;
  for (const std::string_view line : absl::StrSplit(text, '\n', absl::SkipEmpty())) {
    replay::v1::Record record;
    bytes +=
        framer.Frame(parser.ParseFromString(line, &record) ? record.SerializeAsString() : line);
  }
  return bytes;
}

void CheckAccepted(const Recording& recording) {
  RecordedRows rows = *RecordedRows::Open(recording);
  FOOTHOLD_CHECK(rows.row().ticks == recording.header.first_ticks(),
                 "the first row is the beginning");
  while (!rows.at_last()) FOOTHOLD_CHECK(rows.Advance().ok(), "an accepted file has all its rows");
  FOOTHOLD_CHECK(rows.row().hashes.size() == rows.row().subsystems.size(), "a row is whole");
  if (const auto opened = OpenRecording(recording.file); opened.ok())
    FOOTHOLD_CHECK(!Summary(**opened).empty(), "an opened file can be described");
}

void CheckSpoilingIsNoticed(std::string bytes) {
  RandomStream random(Hasher().Add(bytes).value(), "spoiling");
  const size_t at = random.Below(bytes.size());
  FOOTHOLD_CHECK(DecodeRecording(FileWith(bytes.substr(0, at))).error().code == "replay.truncated",
                 "a file that is cut is truncated");
  bytes[at] = static_cast<char>(bytes[at] ^ random.Between(1, 255));
  FOOTHOLD_CHECK(DecodeRecording(FileWith(bytes)).error().code == "replay.damaged",
                 "a file with a changed byte is damaged");
}

void CheckRecordingBytes(const std::string& bytes) {
  const auto recording = DecodeRecording(FileWith(bytes));
  if (!Accepted(recording)) return;
  CheckAccepted(**recording);
  CheckSpoilingIsNoticed(bytes);
}

}  // namespace

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t capacity,
                                          unsigned seed) {
  return MutateInPlace(data, size, capacity, seed, MutateText);
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string bytes(TextOf(data, size));
  CheckRecordingBytes(bytes);
  CheckRecordingBytes(Framed(bytes));
  return 0;
}

}  // namespace foothold::sim
