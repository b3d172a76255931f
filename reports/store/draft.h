// Atomic writing. Every file is written as a draft, which replaces the file once it is complete.
// Errors have the code "output.unwritable".
#ifndef FOOTHOLD_REPORTS_STORE_DRAFT_H_
#define FOOTHOLD_REPORTS_STORE_DRAFT_H_

#include <csignal>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <utility>

#include "foothold/core/result.h"

namespace foothold::reports {

// Where the file system allows it, a draft has no name until Close(), so even a killed process
// leaves nothing behind. A draft that is not published is removed with the object.
class Draft {
 public:
  // The folder of `target` must exist.
  static Result<std::unique_ptr<Draft>> Open(const std::filesystem::path& target);
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft();

  // A failure is reported by the next Sync(), Close() or Publish(). Requires an open draft.
  void Write(std::string_view bytes);
  // Puts all that was written on the disk. Requires an open draft.
  Status Sync();
  // Syncs the draft, and frees its file descriptor. It then has the name DraftOf(target).
  Status Close();
  // Closes the draft if it is open, and replaces the target with it. Call it once.
  Status Publish();

 private:
  explicit Draft(std::filesystem::path target) : target_(std::move(target)) {}
  void Note(bool succeeded);
  Status status() const;

  std::filesystem::path target_;
  std::FILE* stream_ = nullptr;
  bool named_ = false;
  int first_errno_ = 0;
};

// While this object exists, Ctrl-C and other signals to stop are blocked, so that named drafts are
// published or removed first. It acts on the calling thread only.
class DeferredInterrupts {
 public:
  DeferredInterrupts();
  DeferredInterrupts(const DeferredInterrupts&) = delete;
  DeferredInterrupts& operator=(const DeferredInterrupts&) = delete;
  ~DeferredInterrupts();

 private:
  sigset_t earlier_ = {};
};

// The hidden name beside `target` under which this process writes it. The name holds a hash of the
// machine's name and the process's id: ".runs.csv.foothold-5f0c22e1.4711.part".
std::filesystem::path DraftOf(std::filesystem::path target);
// Whether `name` is such a draft, of any process or release.
bool IsDraftOf(std::string_view name, std::string_view target_name);

// Removes the drafts in `folder` that ended processes of this machine left there. Another machine's
// drafts may still be in use, so they are removed only if their target is in `written`.
void RemoveAbandonedDrafts(const std::filesystem::path& folder,
                           const std::set<std::string>& written);

}  // namespace foothold::reports

#endif  // FOOTHOLD_REPORTS_STORE_DRAFT_H_
