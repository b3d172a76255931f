#include "reports/regress/outside_results.h"

#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <array>
#include <format>
#include <span>
#include <string>

#include "reports/format/shell.h"
#include "reports/store/csv.h"
#include "reports/store/file_system.h"
#include "reports/store/json_mapping.h"

namespace foothold::reports::regress {
namespace {

Result<std::string> ReadRequired(const std::filesystem::path& file) {
  FOOTHOLD_ASSIGN_OR_RETURN(std::optional<std::string> text, ReadIfPresent(file));
  if (!text) return Error{kNoResults, file.string(), "there is no such file"};
  return std::move(*text);
}

template <typename Item>
Item& Named(std::vector<Item>& items, const std::string& name) {
  const auto found = std::ranges::find(items, name, &Item::name);
  return found != items.end() ? *found : items.emplace_back(Item{name});
}

std::string EndOfLog(const std::filesystem::path& file, Answer answer) {
  constexpr size_t kLongestLine = 400;
  const size_t most_lines = answer == Answer::kPassed ? 20 : 80;
  const Result<std::string> log = ReadRequired(file);
  if (!log.ok()) return "";
  std::vector<std::string_view> lines =
      absl::StrSplit(*log, absl::ByAnyChar("\r\n"), absl::SkipWhitespace());
  for (std::string_view& line : lines) line = line.substr(0, kLongestLine);
  return absl::StrJoin(std::span(lines).last(std::min(lines.size(), most_lines)), "\n");
}

Result<Check> CheckOfRow(const CsvReader& csv, const std::filesystem::path& folder) {
  if (csv.cells().size() != 4 || !csv.row_ended())
    return csv.Refuse("the row must have four cells and a line ending");
  const std::string& name = csv.cells()[0];
  const std::string& status = csv.cells()[1];
  const std::string& seconds = csv.cells()[2];
  if (name.empty() || name.find('/') != std::string::npos)
    return csv.Refuse("a check's name must not be empty or contain '/'");
  Check check = {name, csv.cells()[3], Answer::kIncomplete, "it did not run to its end"};
  if (status == "timed_out") {
    check.detail = std::format("it was ended at its time limit, after {} s", seconds);
  } else if (status == "0") {
    check.answer = Answer::kPassed;
    check.detail = std::format("it passed in {} s", seconds);
  } else if (!status.empty() && status.find_first_not_of("0123456789") == std::string::npos) {
    check.answer = Answer::kFailed;
    check.detail = std::format("it failed with exit status {}, after {} s", status, seconds);
  } else if (status != "not_run") {
    return csv.Refuse("'" + status + "' is not an exit status, timed_out or not_run");
  }
  check.log = EndOfLog(folder / (name + ".log"), check.answer);
  return check;
}

Status AddChecks(const std::filesystem::path& file, std::vector<Check>& checks) {
  FOOTHOLD_ASSIGN_OR_RETURN(const std::string text, ReadRequired(file));
  CsvReader csv(text, file.string());
  FOOTHOLD_RETURN_IF_ERROR(csv.Next());
  if (absl::StrJoin(csv.cells(), ",") != "name,status,seconds,command")
    return csv.Refuse("the headings must be name,status,seconds,command");
  while (true) {
    FOOTHOLD_ASSIGN_OR_RETURN(const bool more, csv.Next());
    if (!more) return checks.empty() ? csv.Refuse("there is no check") : Status();
    FOOTHOLD_ASSIGN_OR_RETURN(const Check check, CheckOfRow(csv, file.parent_path()));
    Named(checks, check.name) = check;
  }
}

void AddRepetition(const JsonField& row, std::vector<Timing>& timings) {
  constexpr std::array kSeconds = {1.0, 1e-3, 1e-6, 1e-9};
  if (row["run_type"].As<std::string>() != "iteration") return;
  const auto name = row["run_name"].As<std::string>();
  Timing& timing = Named(timings, "benchmark " + name);
  timing.command = "./dev bench " + ShellWord("--benchmark_filter=^" + name + '$');
  if (row.Has("error_message") || row.Has("skip_message")) {
    row.Field(row.Has("error_message") ? "error_message" : "skip_message", timing.problem);
    return;
  }
  size_t unit = 0;
  row["time_unit"].OneOf(unit, std::array{"s", "ms", "us", "ns"});
  timing.seconds.push_back(row["cpu_time"].As<double>() * kSeconds[unit]);
}

Status AddBenchmarks(const std::filesystem::path& file, std::vector<Timing>& timings) {
  FOOTHOLD_ASSIGN_OR_RETURN(std::string text, ReadRequired(file));
  // Google Benchmark writes these words, which are not JSON, for the spread of a counter that is
  // always 0.
  absl::StrReplaceAll({{": NaN", ": null"},
                       {": -NaN", ": null"},
                       {": Infinity", ": null"},
                       {": -Infinity", ": null"}},
                      &text);
  return JsonField::Read(text, file.string(), [&](const JsonField& root) {
    for (const JsonField& row : root["benchmarks"].Items()) AddRepetition(row, timings);
    root.Require(!timings.empty(), "there is no benchmark");
  });
}

}  // namespace

std::vector<Check> ReadChecks(const std::filesystem::path& file) {
  std::vector<Check> checks;
  if (const Status read = AddChecks(file, checks); !read.ok())
    checks.push_back({.name = "the list of checks", .detail = read.error().ToString()});
  return checks;
}

std::vector<Timing> ReadBenchmarks(const std::filesystem::path& file) {
  std::vector<Timing> timings;
  if (const Status read = AddBenchmarks(file, timings); !read.ok())
    return {{.name = "benchmarks", .command = "./dev bench", .problem = read.error().ToString()}};
  return timings;
}

}  // namespace foothold::reports::regress
