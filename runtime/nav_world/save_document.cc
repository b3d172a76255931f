#include "runtime/nav_world/save_document.h"

#include <cmath>
#include <utility>

#include "foothold/core/hash.h"
#include "runtime/core/substitute.h"

namespace foothold::nav {
namespace {

constexpr std::string_view kSaveSignature = "\x89NavWorld\r\n\x1a\n";

// What follows the signature. Every version begins with its number.
struct Envelope {
  uint32_t version = kSaveVersion;
  std::string body;
  uint64_t checksum = 0;

  uint64_t Checksum() const { return Hasher().Add(version, std::string_view(body)).value(); }
  void Persist(Archive& archive) {
    archive.Field("version", version).Field("body", body).Unbounded("checksum", checksum);
  }
};

Error DamagedSave(std::string where, std::string message) {
  return {"save.damaged", std::move(where), std::move(message)};
}

}  // namespace

void SavedAgent::Persist(Archive& archive) {
  archive.Field("handle", handle).Field("profile", profile).Field("own_mover", own_mover);
  archive.Field("feet", feet).Field("heading_radians", heading_radians).Field("support", support);
  archive.Field("intent", intent).Field("goal", goal).Field("quarry", quarry);
  archive.Field("given_path", given_path);
  bool finite = std::isfinite(Length(feet) + Length(goal) + heading_radians);
  for (const Vec3& point : given_path) finite = finite && std::isfinite(Length(point));
  archive.Require(finite, "a number is not finite");
  archive.Require(intent <= Intent::kGivenPath && intent != Intent::kGone &&
                      !(own_mover && intent == Intent::kSteered),
                  "the agent's order is of no known kind");
}

void SaveDocument::Persist(Archive& archive) {
  archive.Field("id", id).Field("columns", grid.columns).Field("rows", grid.rows);
  archive.Field("cell_size", grid.cell_size).Field("origin", grid.origin);
  archive.Field("ticks", ticks).Field("last_generation", last_generation);
  archive.Field("costs", costs).Field("cost_edits", cost_edits).Field("agents", agents);
  archive.Unbounded("fingerprint", fingerprint).Field("exact_state", exact_state);

  archive.Require(ticks >= 0, "the count of ticks is negative");
  for (size_t i = 0; i < agents.size(); ++i) {
    const AgentHandle handle = agents[i].handle;
    archive.Require(handle && handle.owner == id && handle.generation <= last_generation &&
                        handle.slot < Roster::kMostAgents &&
                        (i == 0 || agents[i - 1].handle.slot < handle.slot),
                    "an agent's handle is out of range or out of order");
  }
}

std::string SaveDocument::Encode() {
  Envelope envelope = {.body = Archive().Field("document", *this).bytes()};
  envelope.checksum = envelope.Checksum();
  return std::string(kSaveSignature) + Archive().Field("envelope", envelope).bytes();
}

Result<SaveDocument> SaveDocument::Decode(std::string_view bytes) {
  if (!bytes.starts_with(kSaveSignature))
    return DamagedSave("", "the document does not begin with the signature of a saved NavWorld");
  Envelope envelope;
  const Status whole = Archive(bytes.substr(kSaveSignature.size())).Field("", envelope).Finish();
  if (envelope.version > kSaveVersion) {
    return Error{"save.newer", "",
                 Substitute("the document has version {}, and this build reads up to version {}",
                            envelope.version, kSaveVersion)};
  }
  if (!whole.ok()) return DamagedSave("", "the document is cut short, or has bytes after its end");
  if (envelope.checksum != envelope.Checksum())
    return DamagedSave("", "the document does not match its checksum");
  SaveDocument document;
  const Status status =
      Archive(std::string_view(envelope.body)).Field("document", document).Finish();
  if (!status.ok()) return DamagedSave(status.error().where, status.error().message);
  return document;
}

}  // namespace foothold::nav
