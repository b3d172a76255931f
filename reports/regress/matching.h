// Pairs each current run with the same run of the baseline.
#ifndef FOOTHOLD_REPORTS_REGRESS_MATCHING_H_
#define FOOTHOLD_REPORTS_REGRESS_MATCHING_H_

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "reports/regress/changes.h"
#include "reports/regress/edits.h"
#include "reports/regress/result_set.h"
#include "reports/regress/verdict.h"

namespace foothold::reports::regress {

// The runs of one side, by their keys.
class RunIndex {
 public:
  // `evidence` may be null, and must outlive the index.
  explicit RunIndex(const ResultSet* result_set);

  bool Plans(const RunRecord& other) const { return records_.contains(other.key); }
  // Null unless the run has a result.
  const RunRecord* Find(const RunRecord& other) const;

 private:
  std::map<uint64_t, const RunRecord*> records_;
};

struct RunPair {
  const RunRecord* before = nullptr;
  const RunRecord* now = nullptr;  // It has metrics.
};

struct Matching {
  // `baseline` may be null. Both must outlive the matching.
  Matching(const ResultSet* baseline, const ResultSet& current);

  // Empty for a scenario that only one side has, and for the soak.
  const InputChanges& ChangesOf(uint64_t scenario) const;
  bool IsEdited(const RunRecord& record) const { return ChangesOf(record.scenario).edited; }
  // If hashes and counts cannot be compared, gives the verdict its answer and says why.
  bool CanCompareCounts(Verdict& verdict) const;
  // Requires a baseline. False if its release hashed the same state in another way.
  bool CanCompareHashes() const { return baseline->hash_version == current.hash_version; }

  const ResultSet* baseline;
  const ResultSet& current;
  RunIndex before;
  RunIndex now;
  std::vector<RunPair> pairs;
  std::vector<Metric> metrics;  // Those that the baseline has in any run.
  std::map<uint64_t, InputChanges> changes;
};

// Gathers the changed runs of each subject into one finding.
class SubjectTally {
 public:
  void Add(const RunRecord& record, std::optional<Change> change);
  // The number of runs that had a change.
  size_t count() const { return count_; }
  // Each finding shows the run that changed most, and names the edits of its scenario.
  void Report(Answer answer, const char* code, const Matching& matching, Verdict& verdict) const;

 private:
  struct Subject {
    size_t runs = 0;
    size_t hits = 0;
    const RunRecord* example = nullptr;
    Change change;
  };

  std::map<std::string, size_t> places_;
  std::vector<Subject> subjects_;
  size_t count_ = 0;
};

}  // namespace foothold::reports::regress

#endif  // FOOTHOLD_REPORTS_REGRESS_MATCHING_H_
