#include "reports/store/draft.h"

#include <absl/strings/strip.h>
#include <fcntl.h>
#include <pthread.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdint>
#include <format>
#include <optional>

#include "foothold/core/hash.h"
#include "reports/format/text.h"
#include "reports/store/file_system.h"

namespace foothold::reports {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kOpenFiles = "/proc/self/fd";
constexpr std::string_view kMachinePrefix = ".foothold-";

// Null where the system has no files without a name.
std::FILE* OpenNameless(const fs::path& folder) {
  if (!Exists(kOpenFiles)) return nullptr;
  const int descriptor = open(folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
  return descriptor < 0 ? nullptr : fdopen(descriptor, "wb");
}

bool GiveName(std::FILE* nameless, const fs::path& name) {
  const std::string source = std::format("{}/{}", kOpenFiles, fileno(nameless));
  unlink(name.c_str());
  return linkat(AT_FDCWD, source.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) == 0;
}

std::string MachineTag() {
  std::array<char, 256> host = {};
  gethostname(host.data(), host.size() - 1);
  const auto hash = static_cast<uint32_t>(Hasher().Add(std::string(host.data())).value());
  return std::format("{}{:08x}", kMachinePrefix, hash);
}

struct DraftName {
  std::string_view target;
  std::string_view machine_tag;  // Empty in a draft of release 0.1.
  pid_t process = 0;
};

std::optional<DraftName> ParseDraftName(std::string_view name) {
  if (!absl::ConsumePrefix(&name, ".") || !absl::ConsumeSuffix(&name, ".part")) return std::nullopt;
  const size_t dot = name.rfind('.');
  if (dot == name.npos) return std::nullopt;
  const std::optional<pid_t> process = NumberIn<pid_t>(name.substr(dot + 1));
  if (!process || *process <= 0) return std::nullopt;
  name = name.substr(0, dot);
  const std::string_view target = name.substr(0, name.rfind(kMachinePrefix));
  return DraftName{target, name.substr(target.size()), *process};
}

bool IsRunning(pid_t process) { return kill(process, 0) == 0 || errno == EPERM; }

}  // namespace

Result<std::unique_ptr<Draft>> Draft::Open(const fs::path& target) {
  std::unique_ptr<Draft> draft(new Draft(target));
  draft->stream_ = OpenNameless(target.has_parent_path() ? target.parent_path() : ".");
  if (draft->stream_ == nullptr) {
    draft->stream_ = std::fopen(DraftOf(target).c_str(), "wbe");
    draft->named_ = draft->stream_ != nullptr;
    draft->Note(draft->named_);
  }
  FOOTHOLD_RETURN_IF_ERROR(draft->status());
  return draft;
}

Draft::~Draft() {
  if (stream_ != nullptr) std::fclose(stream_);
  if (named_) unlink(DraftOf(target_).c_str());
}

void Draft::Write(std::string_view bytes) {
  FOOTHOLD_CHECK(stream_ != nullptr, "a draft is open while it is written");
  Note(bytes.empty() || std::fwrite(bytes.data(), 1, bytes.size(), stream_) == bytes.size());
}

Status Draft::Sync() {
  FOOTHOLD_CHECK(stream_ != nullptr, "a draft is open while it is synced");
  Note(std::fflush(stream_) == 0 && fsync(fileno(stream_)) == 0);
  return status();
}

Status Draft::Close() {
  FOOTHOLD_RETURN_IF_ERROR(Sync());
  if (!named_) named_ = GiveName(stream_, DraftOf(target_));
  Note(named_);
  Note(std::fclose(std::exchange(stream_, nullptr)) == 0);
  return status();
}

Status Draft::Publish() {
  const DeferredInterrupts deferred;
  FOOTHOLD_RETURN_IF_ERROR(stream_ != nullptr ? Close() : status());
  std::error_code cause;
  fs::rename(DraftOf(target_), target_, cause);
  if (cause) return Unwritable(target_, "replace the file", cause);
  named_ = false;
  return {};
}

void Draft::Note(bool succeeded) {
  if (!succeeded && first_errno_ == 0) first_errno_ = errno != 0 ? errno : EIO;
}

Status Draft::status() const {
  if (first_errno_ == 0) return {};
  return Unwritable(target_, "write the file", {first_errno_, std::generic_category()});
}

DeferredInterrupts::DeferredInterrupts() {
  sigset_t requests;
  sigemptyset(&requests);
  for (const int request : {SIGINT, SIGTERM, SIGHUP, SIGQUIT}) sigaddset(&requests, request);
  pthread_sigmask(SIG_BLOCK, &requests, &earlier_);
}

DeferredInterrupts::~DeferredInterrupts() { pthread_sigmask(SIG_SETMASK, &earlier_, nullptr); }

fs::path DraftOf(fs::path target) {
  return target.replace_filename(
      std::format(".{}{}.{}.part", target.filename().string(), MachineTag(), getpid()));
}

bool IsDraftOf(std::string_view name, std::string_view target_name) {
  const std::optional<DraftName> draft = ParseDraftName(name);
  return draft && draft->target == target_name;
}

void RemoveAbandonedDrafts(const fs::path& folder, const std::set<std::string>& written) {
  const std::string our_tag = MachineTag();
  for (const std::string& name : NamesIn(folder)) {
    const std::optional<DraftName> draft = ParseDraftName(name);
    if (!draft) continue;
    const bool abandoned = draft->machine_tag == our_tag
                               ? !IsRunning(draft->process)
                               : written.contains(std::string(draft->target));
    std::error_code ignored;
    if (abandoned) fs::remove_all(folder / name, ignored);  // The draft of a baseline is a folder.
  }
}

}  // namespace foothold::reports
