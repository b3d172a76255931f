// The frame and the small parts that every page shares. Parameters named `html` are markup, and all
// others are text, which is escaped here.
#ifndef FOOTHOLD_REPORTS_HTML_PAGE_H_
#define FOOTHOLD_REPORTS_HTML_PAGE_H_

#include <string>
#include <string_view>

namespace foothold::reports {

// Printable text that is safe in an element or a quoted attribute, in HTML and in SVG.
std::string Escaped(std::string_view text);

// <tag class="css_class">text</tag>
std::string Element(std::string_view tag, std::string_view text, std::string_view css_class = "");

// As Element, but `html` is not escaped.
std::string Enclose(std::string_view tag, std::string_view html, std::string_view css_class = "");

// A table that scrolls sideways on a narrow screen.
std::string ScrollingTable(std::string_view heading_cells_html, std::string_view rows_html,
                           std::string_view css_class = "");

// A part of the page under a heading. Empty if `html` is. The class "alert" marks bad news.
std::string Section(std::string_view title, std::string_view html, std::string_view css_class = "");

// Shows `html` only once the reader opens it.
std::string Folded(std::string_view title, std::string_view html);

// A whole document with its style sheet. Its content security policy forbids scripts and any use of
// the network.
std::string Page(std::string_view title, std::string_view body_html);
// As Page, with another style sheet. The content security policy allows only that style sheet and
// `also_allowed`, a directive such as "img-src data:". `css` and `also_allowed` are not escaped.
std::string StyledPage(std::string_view title, std::string_view css, std::string_view also_allowed,
                       std::string_view body_html);

}  // namespace foothold::reports

#endif  // FOOTHOLD_REPORTS_HTML_PAGE_H_
