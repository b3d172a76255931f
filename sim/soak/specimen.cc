#include "sim/soak/specimen.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <format>

#include "reports/output_folder.h"
#include "reports/text_table.h"
#include "scenarios/document/rules.h"
#include "scenarios/loading/stages.h"

namespace foothold::sim {

std::string ScenarioText(const v1::Scenario& spec, const std::filesystem::path& folder) {
  const std::string tall = scenarios::ToCanonicalText(scenarios::ScenarioSchema(), spec, folder);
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

Result<std::filesystem::path> Write(const Specimen& specimen, const std::filesystem::path& folder) {
  std::vector<reports::OutputFile> files = {{"scenario.txtpb", ScenarioText(specimen.spec)}};
  for (const auto& [name, content] : specimen.files) files.push_back({name, content});
  FOOTHOLD_RETURN_IF_ERROR(reports::WriteFiles(folder, files));
  return folder / files.front().name;
}

std::string CommandFor(std::string_view verb, const std::filesystem::path& file) {
  const std::string name = (file.string().starts_with('-') ? "./" : "") + file.string();
  const bool plain = std::ranges::all_of(name, [](char letter) {
    return absl::ascii_isalnum(letter) ||
           std::string_view("/._-").find(letter) != std::string_view::npos;
  });
  return std::format("foothold {} {}", verb,
                     plain ? name : "'" + absl::StrReplaceAll(name, {{"'", "'\\''"}}) + "'");
}

}  // namespace foothold::sim
