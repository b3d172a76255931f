#include "foothold/climbing/bake.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <string_view>
#include <utility>

#include "foothold/climbing/y_up.h"
#include "runtime/climbing/definitions/rules.h"
#include "runtime/climbing/directions.h"
#include "runtime/core/substitute.h"

namespace foothold::climbing {
namespace {

constexpr double kLeastLength = 0.0001;    // Of a direction, or of a step between two points.
constexpr double kLeastCornerTurn = 0.05;  // A sine: about 3 degrees.
constexpr int64_t kMostRungs = 1024;
constexpr size_t kMostBakeWarnings = 20;

// The text that a request's hash is taken of.
class HashedText {
 public:
  void Word(std::string_view word) { text_ += word; }
  void Number(double number) {
    text_ += NumberText(static_cast<float>(number), std::chars_format::general, 9) + "|";
  }
  void Vector(const Vec3& v) {
    const Vec3 y_up = ToYUp(v);
    for (const double part : {y_up.x, y_up.y, y_up.z}) Number(part);
  }
  void SortedTags(Tags tags) {
    std::ranges::sort(tags);
    for (const std::string& tag : tags) Word(tag);
  }

  // FNV-1a, from the start value that the format prescribes in place of the usual one.
  std::string Hash() const {
    uint64_t hash = 1469598103934665603;
    for (const char byte : text_) hash = (hash ^ static_cast<uint8_t>(byte)) * 1099511628211;
    const std::string digits = NumberText(hash, 16);
    return "fnv1a64:" + std::string(16 - digits.size(), '0') + digits;
  }

 private:
  std::string text_;
};

std::string HashOfRequest(BakeRequest request) {
  std::ranges::sort(request.ledges, {}, &LedgeSource::id);
  std::ranges::sort(request.ladders, {}, &LadderSource::id);

  HashedText text;
  text.Word("evengine.climbing-anchor-bake-v1|" + request.source_geometry_content_id + "|");
  text.Number(request.settings.hand_spacing);
  text.Number(request.settings.hanging_feet_drop);
  text.Number(request.settings.ladder_mount_offset);
  text.Number(static_cast<double>(request.settings.slots));
  for (const LedgeSource& ledge : request.ledges) {
    text.Word(ledge.id);
    text.Number(ledge.closed ? 1 : 0);
    text.Vector(ledge.normal);
    for (const Vec3& normal : ledge.normals) text.Vector(normal);
    for (const Vec3& point : ledge.points) text.Vector(point);
    text.SortedTags(ledge.tags);
  }
  for (const LadderSource& ladder : request.ladders) {
    text.Word(ladder.id);
    for (const Vec3& v : {ladder.bottom_center, ladder.up, ladder.normal}) text.Vector(v);
    text.Number(ladder.rung_spacing);
    text.Number(ladder.width);
    text.Number(static_cast<double>(ladder.rung_count));
    text.SortedTags(ladder.tags);
  }
  return text.Hash();
}

// A ledge's points, with the directions at each.
class LedgeLine {
 public:
  explicit LedgeLine(const LedgeSource& ledge) : ledge_(ledge), size_(ledge.points.size()) {}

  size_t segment_count() const { return ledge_.closed ? size_ : size_ - 1; }
  size_t After(size_t i) const { return (i + 1) % size_; }
  size_t Before(size_t i) const { return (i + size_ - 1) % size_; }
  Vec3 Segment(size_t i) const { return ledge_.points[After(i)] - ledge_.points[i]; }
  Vec3 Normal(size_t i) const {
    return Normalized(ledge_.normals.empty() ? ledge_.normal : ledge_.normals[i]);
  }

  // The way onward, less its part along the normal. Zero if nothing is left.
  Vec3 Tangent(size_t i) const {
    const Vec3 onward = Normalized(Segment(std::min(i, segment_count() - 1)));
    const Vec3 along_wall = onward - Normal(i) * Dot(onward, Normal(i));
    return Length(along_wall) > kLeastLength ? Normalized(along_wall) : Vec3{};
  }

  // Positive if the points run from the climber's left to its right, as they pass point `i`.
  double Rightward(size_t i) const {
    Vec3 travel;
    if (i < segment_count()) travel += Normalized(Segment(i));
    if (i > 0 || ledge_.closed) travel += Normalized(Segment(Before(i)));
    return Dot(travel, Cross(kUp, Normal(i)));
  }

  // At an outer corner, the line turns away from the side that the normal is on. Reversing the
  // points changes the sign of the turn and of that side, and so not the kind.
  NodeKind KindAt(size_t i) const {
    if (!ledge_.closed && (i == 0 || i + 1 == size_)) return NodeKind::kLedge;
    const double leftward = Cross(Normalized(Segment(Before(i))), Normalized(Segment(i))).z;
    const double outward = leftward * Rightward(i);
    if (std::abs(leftward) <= kLeastCornerTurn || outward == 0) return NodeKind::kLedge;
    return outward > 0 ? NodeKind::kCornerOuter : NodeKind::kCornerInner;
  }

 private:
  const LedgeSource& ledge_;
  size_t size_;
};

void CheckDirection(Rules& rules, std::string_view field, const Vec3& direction) {
  rules.Vector(field, direction);
  rules.Require(Length(direction) > kLeastLength, field, "must be longer than 0.0001");
}

void CheckLedge(Rules& rules, const LedgeSource& ledge) {
  rules.Require(ledge.points.size() >= 2, "points", "must hold at least 2 points");
  rules.Each("points", ledge.points, [](Rules& entry, const Vec3& v) { entry.Vector("", v); });
  rules.Vector("localNormal", ledge.normal);
  if (ledge.normals.empty()) CheckDirection(rules, "localNormal", ledge.normal);
  rules.Require(ledge.normals.empty() || ledge.normals.size() == ledge.points.size(),
                "localNormals", "must be empty, or hold one normal for each point");
  rules.Each("localNormals", ledge.normals,
             [](Rules& entry, const Vec3& normal) { CheckDirection(entry, "", normal); });
  if (!rules.status().ok()) return;

  const LedgeLine line(ledge);
  for (size_t i = 0; i < line.segment_count(); ++i) {
    if (Length(line.Segment(i)) > kLeastLength) continue;
    const bool wraps = line.After(i) == 0;
    return rules.Require(false, Substitute("points.{}", wraps ? i : i + 1),
                         wraps
                             ? "repeats the first point; a closed ledge is joined up automatically"
                             : "repeats the point before it");
  }
  for (size_t i = 0; i < ledge.points.size(); ++i) {
    if (line.Tangent(i) != Vec3{}) continue;
    return rules.Require(false, Substitute("points.{}", i),
                         "the ledge is parallel to its normal here; if the ledge turns, give "
                         "each point its own normal in localNormals");
  }
}

void CheckLadder(Rules& rules, const LadderSource& ladder) {
  rules.Vector("bottomCenter", ladder.bottom_center);
  CheckDirection(rules, "localUp", ladder.up);
  CheckDirection(rules, "localNormal", ladder.normal);
  rules.Require(Length(Cross(Normalized(ladder.up), Normalized(ladder.normal))) > kLeastLength,
                "localUp", "must not be parallel to localNormal");
  rules.Positive("rungSpacing", ladder.rung_spacing);
  rules.Positive("width", ladder.width);
  rules.WholeBetween("rungCount", ladder.rung_count, 2, kMostRungs);
}

Grip GripAt(const Vec3& position, const Vec3& normal, const Vec3& tangent, double hand_spacing,
            const Vec3& feet) {
  const Vec3 half = tangent * (hand_spacing / 2);
  return {position, normal, tangent, position - half, position + half, feet};
}

// Adds sources to a graph one by one, so that whatever goes wrong has a place in the request.
class Baker {
 public:
  explicit Baker(const BakeSettings& settings) : settings_(settings) {}

  void Add(Rules& rules, const LedgeSource& ledge) {
    CheckSource(rules, ledge.id, ledge.tags);
    CheckLedge(rules, ledge);
    if (!rules.status().ok()) return;

    const LedgeLine line(ledge);
    const auto id_of = [&](size_t i) { return Substitute("{}.{}", ledge.id, i); };
    for (size_t i = 0; i < ledge.points.size() && rules.status().ok(); ++i)
      AddNode(rules, id_of(i), line.KindAt(i),
              Hang(ledge.points[i], line.Normal(i), line.Tangent(i)), ledge.tags);
    if (!rules.status().ok()) return;
    for (size_t i = 0; i < line.segment_count(); ++i) {
      const bool to_corner = line.KindAt(line.After(i)) != NodeKind::kLedge;
      AddEdge(id_of(i), id_of(line.After(i)), to_corner ? EdgeKind::kCorner : EdgeKind::kShimmy,
              true);
    }
    baked_.ledge_node_count += ledge.points.size();
  }

  void Add(Rules& rules, const LadderSource& ladder) {
    CheckSource(rules, ladder.id, ladder.tags);
    CheckLadder(rules, ladder);
    if (!rules.status().ok()) return;

    const Vec3 up = Normalized(ladder.up);
    const Vec3 normal = Normalized(ladder.normal);
    const Vec3 tangent = Normalized(Cross(up, normal));
    const auto rung_id = [&](int64_t i) { return Substitute("{}.rung.{}", ladder.id, i); };
    const auto rung = [&](int64_t i) {
      return ladder.bottom_center + up * (ladder.rung_spacing * static_cast<double>(i));
    };
    const auto tags_with = [&](std::string_view tag) {
      Tags tags = ladder.tags;
      if (!Contains(tags, tag)) tags.emplace_back(tag);
      return tags;
    };

    for (int64_t i = 0; i < ladder.rung_count; ++i) {
      AddNode(rules, rung_id(i), NodeKind::kLadderRung,
              GripAt(rung(i), normal, tangent, ladder.width, rung(i - 2)), tags_with("ladder"));
      if (i > 0) AddEdge(rung_id(i - 1), rung_id(i), EdgeKind::kClimb, true);
    }
    const int64_t top = ladder.rung_count - 1;
    const double offset = settings_.ladder_mount_offset;
    AddNode(rules, ladder.id + ".mount", NodeKind::kLedge,
            Hang(rung(0) + normal * offset, normal, tangent), tags_with("ladder_mount"));
    AddNode(rules, ladder.id + ".dismount", NodeKind::kLedge,
            Hang(rung(top) + (up + normal) * offset, normal, tangent),
            tags_with("ladder_dismount"));
    AddEdge(ladder.id + ".mount", rung_id(0), EdgeKind::kMount, false);
    AddEdge(rung_id(top), ladder.id + ".dismount", EdgeKind::kDismount, false);
    baked_.ladder_node_count += static_cast<size_t>(ladder.rung_count);
  }

  BakedGraph Take() { return std::move(baked_); }

 private:
  void CheckSource(Rules& rules, const std::string& id, const Tags& tags) {
    rules.NotEmpty("id", id);
    rules.Require(source_ids_.insert(id).second, "id",
                  Substitute("there is already a ledge or ladder '{}'", id),
                  Category::kAlreadyExists);
    rules.Set("tags", tags);
  }

  Grip Hang(const Vec3& position, const Vec3& normal, const Vec3& tangent) const {
    return GripAt(position, normal, tangent, settings_.hand_spacing,
                  position - kUp * settings_.hanging_feet_drop);
  }

  void AddNode(Rules& rules, std::string id, NodeKind kind, const Grip& grip, Tags tags) {
    if (baked_.graph.nodes.size() == kMostNodes)
      return rules.Require(false, "",
                           Substitute("would give the graph more than {} nodes", kMostNodes));
    if (!node_ids_.insert(id).second)
      rules.Require(false, "id", Substitute("another ledge or ladder has a node '{}'", id),
                    Category::kAlreadyExists);
    for (const Vec3& point : {grip.position, grip.left_hand, grip.right_hand, grip.feet})
      rules.Vector("", point);
    baked_.graph.nodes.push_back(
        {std::move(id), kind, grip, static_cast<int32_t>(settings_.slots), std::move(tags)});
  }

  void AddEdge(std::string from, std::string to, EdgeKind kind, bool bidirectional) {
    baked_.graph.edges.push_back({std::move(from), std::move(to), kind, bidirectional});
  }

  const BakeSettings& settings_;
  BakedGraph baked_;
  std::set<std::string> source_ids_;
  std::set<std::string> node_ids_;
};

std::vector<Error> CrossedHands(const std::vector<LedgeSource>& ledges) {
  std::vector<Error> warnings;
  for (size_t i = 0; i < ledges.size() && warnings.size() < kMostBakeWarnings; ++i) {
    const LedgeLine line(ledges[i]);
    if (line.Rightward(0) < 0)
      warnings.push_back({"crossed_hands", Substitute("ledges.{}.points", i),
                          "the points run from the climber's right to its left, so its hands will "
                          "cross; reverse them"});
  }
  return warnings;
}

}  // namespace

Result<BakedGraph> Bake(const BakeRequest& request) {
  const BakeSettings& settings = request.settings;
  Rules rules;
  rules.NotEmpty("graphId", request.graph_id);
  rules.NotEmpty("sourceGeometryContentId", request.source_geometry_content_id);
  rules.Positive("settings.handSpacing", settings.hand_spacing);
  rules.Positive("settings.hangingFeetDrop", settings.hanging_feet_drop);
  rules.NotNegative("settings.ladderMountOffset", settings.ladder_mount_offset);
  rules.WholeBetween("settings.occupancySlots", settings.slots, 1, kMostSlots);
  rules.Require(!request.ledges.empty() || !request.ladders.empty(), "ledges",
                "there must be at least one ledge or ladder");

  Baker baker(settings);
  const auto add = [&](Rules& entry, const auto& source) { baker.Add(entry, source); };
  rules.Each("ledges", request.ledges, add);
  rules.Each("ladders", request.ladders, add);
  FOOTHOLD_RETURN_IF_ERROR(rules.status());

  BakedGraph baked = baker.Take();
  baked.graph.id = request.graph_id;
  baked.graph.source_geometry_content_id = request.source_geometry_content_id;
  baked.graph.build_settings_hash = HashOfRequest(request);
  FOOTHOLD_ASSIGN_OR_RETURN(baked.graph, Canonical(std::move(baked.graph)));
  baked.warnings = CrossedHands(request.ledges);
  return baked;
}

}  // namespace foothold::climbing
