// Checks that the actions, nodes and snapshots named by clips and scripts exist.
#include <algorithm>
#include <format>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "runtime/core/spelling.h"
#include "scenarios/loading/climbing_inputs.h"
#include "scenarios/loading/stages.h"
#include "scenarios/loading/text/words.h"

namespace foothold::scenarios {
namespace {

using NameSet = std::set<std::string>;
using Step = v1::Script::Step;

// A name is accepted if any reload or restore in the run provides it. Only the run can tell whether
// the name exists on the tick that uses it.
class ClimbingChecker {
 public:
  ClimbingChecker(const v1::Scenario& spec, const ClimbingInputs& inputs, const Document& document)
      : spec_(spec), inputs_(inputs), document_(document) {}

  Status Run() {
    Gather();
    for (int i = 0; i < spec_.profiles_size(); ++i)
      FOOTHOLD_RETURN_IF_ERROR(CheckClips(spec_.profiles(i), ItemPath("profiles", i)));
    for (int i = 0; i < spec_.agents_size(); ++i)
      FOOTHOLD_RETURN_IF_ERROR(CheckScript(spec_.agents(i), ItemPath("agents", i)));
    return {};
  }

 private:
  static void AddActions(const climbing::Profile& profile, NameSet& actions) {
    for (const climbing::Action& action : profile.actions) actions.insert(action.id);
  }

  void Gather() {
    for (const auto& [file, definition] : inputs_.definitions) {
      if (const auto* action = std::get_if<climbing::Action>(&definition))
        later_actions_.insert(action->id);
      if (const auto* profile = std::get_if<climbing::SharedProfile>(&definition))
        AddActions(**profile, later_actions_);
    }
    for (const auto& [file, snapshot] : inputs_.snapshots) {
      if (snapshot.profile) AddActions(**snapshot.profile, later_actions_);
    }
    const auto add_nodes = [&](const std::string& graph, const std::string& file) {
      for (const climbing::AnchorNode& node : inputs_.graphs.at(file).nodes)
        nodes_[graph].insert(node.id);
    };
    for (const v1::AnchorGraph& graph : spec_.world().anchor_graphs())
      add_nodes(graph.name(), graph.file());
    for (const v1::Event& event : spec_.events()) {
      if (event.has_reload_graph())
        add_nodes(event.reload_graph().graph(), event.reload_graph().file());
      if (event.has_set_profile())
        later_profiles_[event.set_profile().agent()].insert(event.set_profile().profile());
    }
    for (const v1::Agent& agent : spec_.agents()) {
      for (const Step& step : agent.script().steps()) {
        if (step.has_snapshot()) snapshots_.insert(step.snapshot());
      }
    }
  }

  Status ReferTo(const NameSet& known, std::string_view noun, const std::string& name,
                 const std::string& path) const {
    if (known.contains(name)) return {};
    const std::vector<std::string> list(known.begin(), known.end());
    return document_.Fail(
        "unknown_name", path,
        std::format("unknown {} {}{}", noun, Quoted(name), DidYouMean(name, list)));
  }

  Status Declare(NameSet& taken, const std::string& name, const std::string& path) const {
    if (name.empty()) return document_.Fail("missing_field", path, "needs a name");
    if (taken.insert(name).second) return {};
    return document_.Fail("duplicate_name", path, Quoted(name) + " is used twice");
  }

  Status CheckClips(const v1::Profile& profile, const std::string& path) const {
    if (!profile.has_climbing()) return {};
    NameSet actions = later_actions_;
    AddActions(*inputs_.profiles.at(profile.name()), actions);
    NameSet animated;
    for (int i = 0; i < profile.climbing().clips_size(); ++i) {
      const v1::Clip& clip = profile.climbing().clips(i);
      const std::string at = ItemPath(path + ".climbing.clips", i);
      FOOTHOLD_RETURN_IF_ERROR(ReferTo(actions, "action", clip.action(), at + ".action"));
      FOOTHOLD_RETURN_IF_ERROR(Declare(animated, clip.action(), at + ".action"));
      if (clip.root_size() == 1 ||
          (clip.root().empty() && clip.policy() == v1::Clip::PRESERVE_SUPPLIED_DELTA)) {
        return document_.Fail("missing_field", at, "needs two or more keys in `root`");
      }
      for (int key = 1; key < clip.root_size(); ++key) {
        if (clip.root(key).time() > clip.root(key - 1).time()) continue;
        return document_.Fail("invalid_value", ItemPath(at + ".root", key) + ".time",
                              "must be later than the previous key's time");
      }
    }
    return {};
  }

  Status CheckScript(const v1::Agent& agent, const std::string& path) {
    if (!agent.has_script()) return {};
    NameSet profiles = later_profiles_[agent.name()];
    profiles.insert(agent.profile());
    std::erase_if(profiles,
                  [&](const std::string& name) { return !inputs_.profiles.contains(name); });
    NameSet actions = later_actions_;
    for (const std::string& name : profiles) AddActions(*inputs_.profiles.at(name), actions);

    NameSet inspections;
    for (int i = 0; i < agent.script().steps_size(); ++i) {
      const Step& step = agent.script().steps(i);
      if (step.has_walk() || step.has_press()) continue;
      const std::string at = ItemPath(path + ".script.steps", i);
      if (profiles.empty())
        return document_.Fail("invalid_value", at, "needs an agent whose profile has `climbing`");
      FOOTHOLD_RETURN_IF_ERROR(CheckStep(step, at, actions, inspections));
    }
    return {};
  }

  Status CheckStep(const Step& step, const std::string& at, const NameSet& actions,
                   NameSet& inspections) {
    const auto check_action = [&](const std::string& id, const std::string& path) {
      return id.empty() ? Status() : ReferTo(actions, "action", id, path);
    };
    const auto check_file = [&](const std::string& file, const char* field) {
      return file.empty() ? document_.Fail("missing_field", at + field, "needs a file") : Status();
    };
    switch (step.input_case()) {
      case Step::kAnchor:
        FOOTHOLD_RETURN_IF_ERROR(ReferTo(nodes_[step.anchor().graph()], "node",
                                         step.anchor().node(), at + ".anchor.node"));
        return check_action(step.anchor().action(), at + ".anchor.action");
      case Step::kMigrate:
        return ReferTo(nodes_[step.migrate().graph()], "node", step.migrate().node(),
                       at + ".migrate.node");
      case Step::kBegin:
        return check_action(step.begin(), at + ".begin");
      case Step::kReload:
        return check_file(step.reload(), ".reload");
      case Step::kSetProfile:
        FOOTHOLD_RETURN_IF_ERROR(check_file(step.set_profile(), ".set_profile"));
        if (std::holds_alternative<climbing::SharedProfile>(
                inputs_.definitions.at(step.set_profile())))
          return {};
        return document_.Fail("invalid_value", at + ".set_profile",
                              "is an action, not a profile; use `reload` for it");
      case Step::kProbe:
        return Declare(inspections, step.probe(), at + ".probe");
      case Step::kInspect:
        return Declare(inspections, step.inspect(), at + ".inspect");
      case Step::kSnapshot:
        return Declare(declared_snapshots_, step.snapshot(), at + ".snapshot");
      case Step::kRestore:
        return ReferTo(snapshots_, "snapshot", step.restore(), at + ".restore");
      case Step::kRestoreFile:
        return check_file(step.restore_file(), ".restore_file");
      default:
        return {};
    }
  }

  const v1::Scenario& spec_;
  const ClimbingInputs& inputs_;
  const Document& document_;
  NameSet later_actions_;
  std::map<std::string, NameSet> later_profiles_;  // By agent.
  std::map<std::string, NameSet> nodes_;           // By graph.
  NameSet snapshots_;
  NameSet declared_snapshots_;
};

}  // namespace

Status CheckClimbingReferences(const v1::Scenario& spec, const ClimbingInputs& inputs,
                               const Document& document) {
  return ClimbingChecker(spec, inputs, document).Run();
}

}  // namespace foothold::scenarios
