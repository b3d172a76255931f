#include "sim/soak/generated_scenario.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <format>

#include "reports/format/shell.h"
#include "reports/format/text_table.h"
#include "reports/store/output_folder.h"
#include "scenarios/loading/document/rules.h"
#include "sim/engine/translation.h"

namespace foothold::sim {
namespace {

scenarios::FileBundle BundleOf(const GeneratedScenario& generated) {
  scenarios::FileBundle bundle = {"/specimen"};
  for (const auto& [name, content] : generated.files)
    bundle.files.emplace(bundle.working_folder / name, content);
  return bundle;
}

}  // namespace

std::string ScenarioText(const v1::Scenario& spec, const std::filesystem::path& folder) {
  const std::string tall = scenarios::ToCanonicalText(spec, folder);
  std::vector<std::string> lines;
  std::vector<size_t> opened;  // The first line of each message that is still open.
  for (const std::string_view line : absl::StrSplit(tall, '\n', absl::SkipEmpty())) {
    lines.emplace_back(line);
    if (line.ends_with(" {")) opened.push_back(lines.size() - 1);
    if (absl::StripLeadingAsciiWhitespace(line) != "}") continue;
    const size_t first = opened.back();
    opened.pop_back();
    std::string joined = lines[first];
    for (size_t i = first + 1; i < lines.size(); ++i)
      joined.append(" ").append(absl::StripLeadingAsciiWhitespace(lines[i]));
    // Rows are a picture.
    if (joined.size() > reports::kTerminalColumns || joined.find("rows: \"") != std::string::npos)
      continue;
    lines.resize(first);
    lines.push_back(joined);
  }
  std::string text;
  for (const std::string& line : lines) text += line + "\n";
  return text;
}

Result<std::filesystem::path> Write(const GeneratedScenario& generated,
                                    const std::filesystem::path& folder,
                                    const reports::OnMovedAside& on_moved) {
  std::vector<reports::OutputFile> files = {{"scenario.txtpb", ScenarioText(generated.spec)}};
  for (const auto& [name, content] : generated.files) files.push_back({name, content});
  FOOTHOLD_RETURN_IF_ERROR(on_moved ? reports::WriteFilesKeepingEarlier(folder, files, on_moved)
                                    : reports::WriteFiles(folder, files));
  return folder / files.front().name;
}

bool DeservesAnotherAttempt(const Error& refusal, int attempt) {
  constexpr int kMostAttempts = 1000;
  return refusal.code == kDoesNotFit && attempt + 1 < kMostAttempts;
}

LoadedScenario::LoadedScenario(const GeneratedScenario& generated)
    : bundle_(BundleOf(generated)),
      scope_(scenarios::BundleScope::Sealed(bundle_)),
      scenario_(scenarios::ParseScenario(ScenarioText(generated.spec), scenarios::Format::kText,
                                         "scenario.txtpb")) {}

std::string CommandFor(std::string_view verb, const std::filesystem::path& file) {
  return std::format("foothold {} {}", verb, reports::ShellWord(reports::FileArgument(file)));
}

}  // namespace foothold::sim
