// Puts a figure or a table on the page, and in files of its own.
#ifndef FOOTHOLD_REPORTS_STUDY_ATTACHMENTS_H_
#define FOOTHOLD_REPORTS_STUDY_ATTACHMENTS_H_

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "reports/figures/svg.h"
#include "reports/store/output_folder.h"
#include "reports/tables/table.h"

namespace foothold::reports {

// Each `name` is distinct, and has only letters, digits and underscores.
class Attachments {
 public:
  // These return markup, which links to figures/NAME.svg, or to tables/NAME.md and NAME.tex.
  std::string AddFigure(const std::string& name, const Svg& svg, std::string_view caption);
  std::string AddTable(const std::string& name, const Table& table);

  const std::vector<OutputFile>& files() const { return files_; }

 private:
  std::string Link(const std::string& file, std::string content, std::string_view label);

  std::vector<OutputFile> files_;
};

// A user's name as part of an attachment's: "2_change_rate" for the index 1 and "Change rate". The
// number keeps it distinct, whatever is left of the text.
std::string NumberedName(size_t index, std::string_view text);

}  // namespace foothold::reports

#endif  // FOOTHOLD_REPORTS_STUDY_ATTACHMENTS_H_
