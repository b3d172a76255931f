// Reads the climbing documents that a scenario names.
#include <algorithm>
#include <array>
#include <charconv>
#include <format>
#include <utility>

#include "foothold/climbing/built_in.h"
#include "foothold/climbing/codec/state_documents.h"
#include "scenarios/loading/climbing_files.h"
#include "scenarios/loading/climbing_inputs.h"
#include "scenarios/loading/stages.h"

namespace foothold::scenarios {
namespace {

using climbing::SharedProfile;

// 0.3 for 0.3F, where a cast gives 0.30000001192092896.
double AsWritten(float number) {
  std::array<char, 32> text{};
  double written = number;
  std::from_chars(text.data(), std::to_chars(text.data(), text.data() + text.size(), number).ptr,
                  written);
  return written;
}

double ClampedToRangeOf(std::string_view profile_field, float number) {
  const auto [low, high] = RangeOf(*v1::Profile::descriptor()->FindFieldByName(profile_field));
  return std::clamp(AsWritten(number), low, high);
}

Result<SharedProfile> Share(climbing::Profile profile, const std::string& file) {
  Result<SharedProfile> shared = SharedProfile::Make(std::move(profile));
  if (shared.ok()) return shared;
  return Error{shared.error().code, file + ": " + shared.error().where, shared.error().message};
}

Result<SharedProfile> ReadProfileAndCopyCapsule(v1::Profile& spec, const std::string& path,
                                                const Document& document) {
  const std::string& file = spec.climbing().file();
  FOOTHOLD_ASSIGN_OR_RETURN(climbing::Profile read, ReadClimbingProfile(file));
  FOOTHOLD_ASSIGN_OR_RETURN(
      read, EditClimbingProfile(std::move(read), spec.climbing(), path + ".climbing", document));
  FOOTHOLD_ASSIGN_OR_RETURN(SharedProfile profile, Share(std::move(read), file));
  spec.set_radius(AsWritten(profile->capsule_radius));
  spec.set_height(AsWritten(profile->capsule_height));
  spec.set_skin(AsWritten(profile->skin));
  spec.set_acceleration(ClampedToRangeOf("acceleration", profile->ground_acceleration));
  spec.set_braking(ClampedToRangeOf("braking", profile->ground_braking));
  return profile;
}

Result<SharedProfile> MakeBuiltIn(v1::Profile& spec, const std::string& path,
                                  const Document& document) {
  FillProfileDefaults(spec);
  climbing::Profile profile =
      climbing::BuiltInProfile(static_cast<float>(spec.radius()), static_cast<float>(spec.height()),
                               static_cast<float>(spec.skin()));
  profile.ground_acceleration = static_cast<float>(spec.acceleration());
  profile.ground_braking = static_cast<float>(spec.braking());
  Result<SharedProfile> shared = SharedProfile::Make(std::move(profile));
  if (!shared.ok()) {
    return document.Fail("invalid_value", path + ".height",
                         "a climbing profile's height must be more than twice its radius");
  }
  FOOTHOLD_ASSIGN_OR_RETURN(
      profile, EditClimbingProfile(**shared, spec.climbing(), path + ".climbing", document));
  return Share(std::move(profile), document.places.Of(path + ".climbing"));
}

Status AddGraph(const std::string& file, ClimbingInputs& inputs) {
  if (file.empty() || inputs.graphs.contains(file)) return {};
  FOOTHOLD_ASSIGN_OR_RETURN(inputs.graphs[file], ReadAnchorGraph(file));
  return {};
}

Status AddDefinition(const std::string& file, ClimbingInputs& inputs) {
  if (file.empty() || inputs.definitions.contains(file)) return {};
  FOOTHOLD_ASSIGN_OR_RETURN(ClimbingDefinition definition, ReadClimbingDefinition(file));
  if (climbing::Action* action = std::get_if<climbing::Action>(&definition)) {
    inputs.definitions.emplace(file, std::move(*action));
    return {};
  }
  FOOTHOLD_ASSIGN_OR_RETURN(SharedProfile profile,
                            Share(std::get<climbing::Profile>(std::move(definition)), file));
  inputs.definitions.emplace(file, std::move(profile));
  return {};
}

Status AddSnapshot(const std::string& file, ClimbingInputs& inputs) {
  if (file.empty() || inputs.snapshots.contains(file)) return {};
  FOOTHOLD_ASSIGN_OR_RETURN(const ClimbingFile document, ClimbingFile::Read(file));
  FOOTHOLD_ASSIGN_OR_RETURN(inputs.snapshots[file], document.Decode(climbing::DecodeSnapshot));
  return {};
}

}  // namespace

Result<ClimbingInputs> LoadClimbing(v1::Scenario& spec, const Document& document) {
  ClimbingInputs inputs;
  for (int i = 0; i < spec.profiles_size(); ++i) {
    v1::Profile& profile = *spec.mutable_profiles(i);
    if (!profile.has_climbing()) continue;
    FOOTHOLD_ASSIGN_OR_RETURN(
        SharedProfile shared,
        profile.climbing().file().empty()
            ? MakeBuiltIn(profile, ItemPath("profiles", i), document)
            : ReadProfileAndCopyCapsule(profile, ItemPath("profiles", i), document));
    inputs.profiles.emplace(profile.name(), std::move(shared));
  }
  for (const v1::AnchorGraph& graph : spec.world().anchor_graphs())
    FOOTHOLD_RETURN_IF_ERROR(AddGraph(graph.file(), inputs));
  for (const v1::Event& event : spec.events())
    FOOTHOLD_RETURN_IF_ERROR(AddGraph(event.reload_graph().file(), inputs));
  for (const v1::Agent& agent : spec.agents()) {
    for (const v1::Script::Step& step : agent.script().steps()) {
      FOOTHOLD_RETURN_IF_ERROR(AddDefinition(step.reload(), inputs));
      FOOTHOLD_RETURN_IF_ERROR(AddDefinition(step.set_profile(), inputs));
      FOOTHOLD_RETURN_IF_ERROR(AddSnapshot(step.restore_file(), inputs));
    }
  }
  return inputs;
}

}  // namespace foothold::scenarios
