#include "scenarios/loading/check_file.h"

#include <algorithm>
#include <format>
#include <system_error>
#include <utility>
#include <variant>

#include "foothold/climbing/codec/documents.h"
#include "foothold/climbing/codec/state_documents.h"
#include "scenarios/loading/climbing_files.h"
#include "scenarios/loading/text/files.h"
#include "scenarios/loading/text/words.h"
#include "scenarios/loading/tracks.h"
#include "scenarios/maps/benchmark.h"
#include "scenarios/maps/map_file.h"
#include "scenarios/maps/ros_map.h"
#include "scenarios/maps/scen_file.h"
#include "scenarios/meshes/mesh_file.h"
#include "scenarios/tracks/track_file.h"

namespace foothold::scenarios {
namespace {

namespace fs = std::filesystem;

std::string Describe(const GridMap& grid) {
  const auto walls = std::ranges::count(grid.cells, GridMap::kWall);
  return std::format("{} x {} cells of {} m, {} of them floor", grid.columns, grid.rows,
                     Decimal(grid.cell_size), Grouped(std::ssize(grid.cells) - walls));
}

// Empty without meshes.
std::string DescribeMeshes(const Scenario& scenario) {
  if (scenario.meshes.empty()) return "";
  int64_t triangles = 0;
  for (const auto& mesh : scenario.meshes) triangles += std::ssize(mesh->triangles());
  return std::format("{} of {}, ", Counted(std::ssize(scenario.meshes), "mesh", "meshes"),
                     Counted(triangles, "triangle", "triangles"));
}

// Empty without movers.
std::string DescribeMovers(const Scenario& scenario) {
  if (scenario.spec.movers().empty()) return "";
  int64_t movers = 0;
  for (int group = 0; group < scenario.spec.movers_size(); ++group)
    movers += static_cast<int64_t>(CountMovers(scenario, group));
  return Counted(movers, "mover", "movers") + ", ";
}

Result<CheckedFile> CheckMesh(const fs::path& file) {
  FOOTHOLD_ASSIGN_OR_RETURN(TriangleSoup soup, ReadTriangles(file));
  const int64_t given = std::ssize(soup.triangles);
  const std::string up =
      MeshFormatOf(file) == MeshFormat::kGltf ? "Y is up" : "for `up`, " + UpAxisAdvice(soup);
  FOOTHOLD_ASSIGN_OR_RETURN(const auto mesh, ToMesh(std::move(soup), /*y_up=*/false, 1, file));
  const int64_t kept = std::ssize(mesh->triangles());
  const auto& [low, high] = mesh->bounds();
  return CheckedFile{std::format(
      "mesh: {}{}, within x {:g} to {:g}, y {:g} to {:g} and z {:g} to {:g}; {}",
      Counted(kept, "triangle", "triangles"),
      kept == given ? "" : std::format(" (and {} repeated or with no area)", Grouped(given - kept)),
      low.x, high.x, low.y, high.y, low.z, high.z, up)};
}

Result<CheckedFile> CheckScenario(const fs::path& file) {
  FOOTHOLD_ASSIGN_OR_RETURN(Scenario scenario, LoadScenario(file));
  const v1::Scenario& spec = scenario.spec;
  const std::optional<GridMap> grid = BuildGrid(scenario, spec.seed());
  std::string summary = std::format("scenario {}: {}; {}{}, {}, {}, {}, {}", Quoted(spec.name()),
                                    grid ? Describe(*grid) : "no grid",
                                    DescribeMeshes(scenario) + DescribeMovers(scenario),
                                    Counted(spec.world().bodies_size(), "body", "bodies"),
                                    Counted(spec.agents_size(), "agent", "agents"),
                                    Counted(spec.crowds_size(), "crowd", "crowds"),
                                    Counted(spec.events_size(), "event", "events"),
                                    Counted(spec.expect_size(), "expectation", "expectations"));
  std::string canonical = CanonicalText(scenario);
  return CheckedFile{std::move(summary), std::move(canonical), std::move(scenario)};
}

Result<CheckedFile> CheckMap(const fs::path& file) {
  FOOTHOLD_ASSIGN_OR_RETURN(const MapRows rows, ReadMapFile(file));
  return CheckedFile{"Moving AI map: " + Describe(Legend().Draw(rows)), MapFileText(rows)};
}

Result<CheckedFile> CheckScen(const fs::path& file) {
  FOOTHOLD_ASSIGN_OR_RETURN(const ScenFile scen, ReadScenFile(file));
  // Moving AI publishes queries and maps in separate archives.
  std::error_code ignored;
  const bool stands_alone = !scen.is_dynamic && !fs::exists(PlaceOfCompanion(file, scen), ignored);
  if (!stands_alone) FOOTHOLD_RETURN_IF_ERROR(LoadBenchmark(file));

  const auto queries = std::ranges::count_if(scen.commands, [](const BenchmarkCommand& command) {
    return std::holds_alternative<Query>(command);
  });
  const std::string contents =
      std::format("{} on {}", Counted(queries, "query", "queries"), scen.SizeInWords());
  if (scen.is_dynamic) {
    const auto placements = std::ssize(scen.commands) - queries;
    return CheckedFile{std::format("GPPC dynamic benchmark: {}, with {}", contents,
                                   Counted(placements, "change", "changes")),
                       ScenFileText(scen)};
  }
  return CheckedFile{
      std::format("Moving AI benchmark: {} of {}{}", contents,
                  Quoted(fs::path(scen.companion).filename().string()),
                  stands_alone ? ", which was not found and so was not checked" : ""),
      ScenFileText(scen)};
}

Result<CheckedFile> CheckPatches(const fs::path& file) {
  FOOTHOLD_ASSIGN_OR_RETURN(const std::vector<MapRows> patches, ReadPatchFile(file));
  return CheckedFile{"GPPC patch file: " + Counted(std::ssize(patches), "patch", "patches"),
                     PatchFileText(patches)};
}

Result<CheckedFile> CheckTrackFile(const fs::path& file) {
  FOOTHOLD_ASSIGN_OR_RETURN(const TrackFile read, ReadTrackFile(file));
  // Time is the third axis.
  Aabb all = {{kInfinity, kInfinity, kInfinity}, {-kInfinity, -kInfinity, -kInfinity}};
  int64_t rows = 0;
  for (const Track& track : read.tracks) {
    rows += std::ssize(track.points);
    for (const Track::Point& point : track.points)
      all = Union(all, {WithZ(point.place, point.time), WithZ(point.place, point.time)});
  }
  return CheckedFile{
      std::format("tracks: {} of {}, over {:g} {}, within x {:g} to {:g} and y {:g} to {:g}",
                  Counted(rows, "position", "positions"),
                  Counted(std::ssize(read.tracks), "mover", "movers"), all.max.z - all.min.z,
                  read.counts_frames ? "frames" : "s", all.min.x, all.max.x, all.min.y, all.max.y),
      TrackFileText(read)};
}

Result<CheckedFile> CheckRosMap(const fs::path& file) {
  FOOTHOLD_ASSIGN_OR_RETURN(const RosMap map, ReadRosMap(file));
  CheckedFile checked{"ROS map: " + Describe(map.grid), RosMetadataText(map.metadata)};
  if (map.metadata.yaw != 0) {
    checked.warnings.push_back(
        {"map.yaw_ignored", file.string() + ": origin",
         std::format("the yaw of {} is ignored, as Nav2's costmaps ignore it",
                     Decimal(map.metadata.yaw))});
  }
  return checked;
}

std::string Describe(const climbing::Profile& profile) {
  return std::format(": a capsule {} m high and {} m in radius, {}", profile.capsule_height,
                     profile.capsule_radius,
                     Counted(std::ssize(profile.actions), "action", "actions"));
}

std::string Describe(const climbing::Action& action) {
  return std::format(" {}: {}, {:g} s", Quoted(action.id), NameOf(action.kind),
                     action.duration_seconds());
}

std::string Describe(const climbing::GraphDefinition& graph) {
  return std::format(" {}: {}, {}", Quoted(graph.id),
                     Counted(std::ssize(graph.nodes), "node", "nodes"),
                     Counted(std::ssize(graph.edges), "edge", "edges"));
}

std::string Describe(const climbing::Snapshot& snapshot) {
  const climbing::Activity& activity = snapshot.activity;
  return std::format(": {}{}, with {}", NameOf(activity.phase),
                     activity.execution ? " in " + Quoted(activity.execution->action->id) : "",
                     Counted(std::ssize(activity.events), "pending event", "pending events"));
}

Result<CheckedFile> CheckClimbing(const fs::path& path) {
  FOOTHOLD_ASSIGN_OR_RETURN(const ClimbingFile file, ClimbingFile::Read(path));
  CheckedFile checked{std::string(NameOf(file.kind))};
  const auto accept = [&](const auto& document) -> Result<CheckedFile> {
    FOOTHOLD_RETURN_IF_ERROR(document);
    checked.summary += Describe(*document);
    checked.canonical = climbing::Encode(*document);
    return std::move(checked);
  };

  switch (file.kind) {
    case climbing::DocumentKind::kProfile:
      return accept(file.Decode(climbing::DecodeProfile, &checked.warnings));
    case climbing::DocumentKind::kAction:
      return accept(file.Decode(climbing::DecodeAction, &checked.warnings));
    case climbing::DocumentKind::kGraph: {
      const auto graph = file.Decode(climbing::DecodeGraph, &checked.warnings);
      if (graph.ok()) checked.graph = *graph;
      return accept(graph);
    }
    case climbing::DocumentKind::kBakeRequest: {
      FOOTHOLD_ASSIGN_OR_RETURN(climbing::BakedGraph baked, file.Bake(&checked.warnings));
      checked.summary += " for" + Describe(baked.graph);
      checked.canonical = climbing::Encode(*climbing::DecodeBakeRequest(file.text));
      checked.graph = std::move(baked.graph);
      return checked;
    }
    case climbing::DocumentKind::kSnapshot:
      break;
  }
  return accept(file.Decode(climbing::DecodeSnapshot, &checked.warnings));
}

}  // namespace

Result<CheckedFile> CheckFile(const fs::path& file) {
  const std::string extension = LowerCaseExtension(file);
  if (IsClimbingDocument(file)) return CheckClimbing(file);
  if (FormatOf(file)) return CheckScenario(file);
  if (IsRosMapFile(file)) return CheckRosMap(file);
  if (extension == ".map") return CheckMap(file);
  if (extension == ".scen") return CheckScen(file);
  if (extension == ".patch") return CheckPatches(file);
  if (extension == ".csv" || extension == ".tsv" || extension == ".txt")
    return CheckTrackFile(file);
  if (MeshFormatOf(file).value_or(MeshFormat::kHeightField) != MeshFormat::kHeightField)
    return CheckMesh(file);
  FOOTHOLD_RETURN_IF_ERROR(CheckNamedFile("", file));
  return Error{
      "file.unknown_format", file.string(),
      "expected a scenario or study (.txtpb, .textproto, .pbtxt, .json, .binpb), a map (.map, or a "
      "ROS map's .yaml), a mesh (.obj, .gltf, .glb, .stl), a benchmark (.scen, .patch), tracks "
      "(.csv, .tsv, .txt), a climbing document (.json), a trace or a checkpoint"};
}

}  // namespace foothold::scenarios
