#include "sim/replay/diff.h"

#include <absl/strings/match.h>

#include <algorithm>
#include <deque>
#include <format>
#include <map>
#include <memory>
#include <utility>

#include "reports/format/text.h"
#include "sim/replay/record_stream.h"
#include "sim/replay/rerun.h"

namespace foothold::sim {
namespace {

using StateListing = std::vector<Archive::Entry>;

// A recording's rows, from the earliest that can be known.
class KnownRows {
 public:
  // With `look_back`, those before a resumed trace too. They cost a rerun.
  static Result<KnownRows> Open(const Recording& recording, bool look_back) {
    FOOTHOLD_ASSIGN_OR_RETURN(RecordedRows recorded, RecordedRows::Open(recording));
    KnownRows rows(recording, std::move(recorded));
    if ((recording.is_checkpoint() || (look_back && recording.state)) &&
        RerunToBeginning(recording).ok()) {
      FOOTHOLD_ASSIGN_OR_RETURN(rows.live_, StartRun(recording.setup));
    }
    return rows;
  }

  HashRow row() const { return live_ ? HashRowOf(*live_) : recorded_.row(); }
  Tick ticks() const { return live_ ? live_->ticks() : recorded_.row().ticks; }
  Tick last_ticks() const { return last_ticks_; }

  Status AdvanceTo(Tick wanted) {
    if (wanted >= recorded_.row().ticks) live_.reset();
    while (live_ && ticks() < wanted) live_->Step();
    while (ticks() < wanted) FOOTHOLD_RETURN_IF_ERROR(recorded_.Advance());
    return {};
  }

 private:
  KnownRows(const Recording& recording, RecordedRows recorded)
      : recorded_(std::move(recorded)), last_ticks_(recording.end.ticks()) {}

  RecordedRows recorded_;
  Tick last_ticks_;
  std::unique_ptr<Simulation> live_;  // On its way to the first recorded row.
};

// Requires a moment that KnownRows has.
Result<StateListing> StateAfter(const Recording& recording, Tick ticks) {
  if (!recording.is_checkpoint() && ticks >= recording.header.first_ticks()) {
    FOOTHOLD_ASSIGN_OR_RETURN(Rerun rerun, Rerun::Begin(recording));
    FOOTHOLD_RETURN_IF_ERROR(rerun.RunTo(ticks));
    return ListState(rerun.simulation());
  }
  FOOTHOLD_ASSIGN_OR_RETURN(
      const std::unique_ptr<Simulation> simulation,
      ticks == recording.end.ticks() ? Resume(recording) : StartRun(recording.setup));
  while (simulation->ticks() < ticks) simulation->Step();
  return ListState(*simulation);
}

// A path may repeat, and is then matched in order. What only one side has is left out, since the
// length of its list differs too.
std::vector<FieldDifference> DifferingFields(const StateListing& a, const StateListing& b) {
  std::map<std::string_view, std::deque<std::string_view>> unmatched;
  for (const auto& [path, value, end] : b) unmatched[path].emplace_back(value);
  std::vector<FieldDifference> fields;
  for (const auto& [path, value, end] : a) {
    std::deque<std::string_view>& others = unmatched[path];
    if (others.empty()) continue;
    if (others.front() != value) fields.push_back({path, value, std::string(others.front())});
    others.pop_front();
  }
  return fields;
}

// A digest differs because something else does, so it tells the least.
void PutTellingFieldsFirst(Difference& difference) {
  std::ranges::stable_sort(difference.fields, {}, [&](const FieldDifference& field) {
    const auto holds_it = [&](const std::string& name) {
      return absl::StrContains(field.path, name);
    };
    return std::pair(
        field.path == "hash" || field.path.ends_with(".history"),
        std::ranges::find_if(difference.subsystems, holds_it) - difference.subsystems.begin());
  });
}

Status FindFields(const Recording& a, const Recording& b, Difference& difference) {
  FOOTHOLD_ASSIGN_OR_RETURN(const StateListing state_a, StateAfter(a, difference.ticks));
  FOOTHOLD_ASSIGN_OR_RETURN(const StateListing state_b, StateAfter(b, difference.ticks));
  difference.fields = DifferingFields(state_a, state_b);
  PutTellingFieldsFirst(difference);
  return {};
}

Error Incomparable(const Recording& a, const Recording& b, const std::string& cause) {
  return {kNotComparable, a.file.string() + " and " + b.file.string(), "not comparable: " + cause};
}

Result<Difference> CompareHashes(const Recording& a, const Recording& b, bool look_back) {
  FOOTHOLD_ASSIGN_OR_RETURN(KnownRows rows_a, KnownRows::Open(a, look_back));
  FOOTHOLD_ASSIGN_OR_RETURN(KnownRows rows_b, KnownRows::Open(b, look_back));
  Difference difference = {.first_ticks = std::max(rows_a.ticks(), rows_b.ticks())};
  const Tick last = std::min(rows_a.last_ticks(), rows_b.last_ticks());
  if (difference.first_ticks > last) return Incomparable(a, b, "they have no tick in common");
  for (Tick ticks = difference.first_ticks; ticks <= last && difference.subsystems.empty();
       ++ticks) {
    FOOTHOLD_RETURN_IF_ERROR(rows_a.AdvanceTo(ticks));
    FOOTHOLD_RETURN_IF_ERROR(rows_b.AdvanceTo(ticks));
    difference.ticks = ticks;
    difference.subsystems = DifferingSubsystems(rows_a.row(), rows_b.row());
  }
  if (!difference.subsystems.empty()) difference.kind = Difference::Kind::kHashes;
  return difference;
}

// They may then have parted earlier.
bool DiffersAtOnce(const Difference& difference) {
  return difference.kind == Difference::Kind::kHashes && difference.first_ticks > 0 &&
         difference.ticks == difference.first_ticks;
}

std::string Headline(const Difference& difference) {
  const std::string when = WhenReached(difference.ticks);
  const std::string compared =
      difference.first_ticks == 0
          ? ""
          : " (compared from the state " + WhenReached(difference.first_ticks) + ")";
  switch (difference.kind) {
    case Difference::Kind::kNone:
      return "A and B are the same, up to the state " + when + compared;
    case Difference::Kind::kHashes:
      return std::format("A and B {} differ {}, in {}{}",
                         DiffersAtOnce(difference) ? "already" : "first", when,
                         reports::ListInWords(difference.subsystems), compared);
    case Difference::Kind::kState:
      return "A and B have the same hashes, but their states differ " + when;
    case Difference::Kind::kEnd:
      return "A and B have the same hashes up to the state " + when + compared +
             ", but end differently";
  }
  return "";
}

}  // namespace

Result<Difference> Diff(const Recording& a, const Recording& b) {
  const std::string& platform_a = a.header.build().platform_fingerprint();
  const std::string& platform_b = b.header.build().platform_fingerprint();
  if (platform_a != platform_b) {
    return Incomparable(a, b,
                        std::format("they were written on {} and on {}", platform_a, platform_b));
  }
  if (a.header.build().hash_version() != b.header.build().hash_version())
    return Incomparable(a, b, "they were written by releases that hash state in different ways");
  FOOTHOLD_ASSIGN_OR_RETURN(Difference difference, CompareHashes(a, b, /*look_back=*/false));
  if (DiffersAtOnce(difference)) {
    FOOTHOLD_ASSIGN_OR_RETURN(difference, CompareHashes(a, b, /*look_back=*/true));
  }
  difference.setup = Disagreement(a.setup, b.setup);
  if (difference.kind == Difference::Kind::kHashes || a.is_checkpoint() || b.is_checkpoint()) {
    if (const Status found = FindFields(a, b, difference); !found.ok()) {
      if (found.error().code == kDamaged) return found.error();
      difference.no_fields = found.error();
    }
  }
  if (difference.kind == Difference::Kind::kHashes) return difference;
  if (!difference.fields.empty()) {
    difference.kind = Difference::Kind::kState;
    return difference;
  }
  // A checkpoint is no end, so the other may go on after it.
  const bool within = (a.is_checkpoint() && a.end.ticks() <= b.end.ticks()) ||
                      (b.is_checkpoint() && b.end.ticks() <= a.end.ticks());
  if (!within) difference.fields = EndDifferences(a.end, b.end);
  if (!difference.fields.empty()) difference.kind = Difference::Kind::kEnd;
  return difference;
}

std::string DifferenceText(const Difference& difference) {
  constexpr size_t kMostFields = 8;
  std::vector<std::string> lines = {Headline(difference) + "."};
  for (size_t i = 0; i < std::min(kMostFields, difference.fields.size()); ++i) {
    const FieldDifference& field = difference.fields[i];
    lines.push_back(std::format("  {}: {} in A, {} in B", field.path, field.a, field.b));
  }
  if (difference.fields.size() > kMostFields)
    lines.push_back("  and " +
                    reports::Counted(difference.fields.size() - kMostFields, "more field"));
  if (difference.no_fields)
    lines.push_back("The fields cannot be compared. " + difference.no_fields->ToString() + ".");
  if (difference.setup) lines.push_back("From A to B, " + *difference.setup + ".");
  std::string text;
  for (const std::string& line : lines) text += reports::Printable(line) + '\n';
  return text;
}

}  // namespace foothold::sim
