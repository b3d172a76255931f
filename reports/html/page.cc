#include "reports/html/page.h"

#include <absl/strings/str_replace.h>

#include <format>

#include "reports/format/text.h"
#include "reports/html/page_style.h"

namespace foothold::reports {
std::string Escaped(std::string_view text) {
  return absl::StrReplaceAll(
      Printable(text),
      {{"&", "&#38;"}, {"<", "&#60;"}, {">", "&#62;"}, {"\"", "&#34;"}, {"'", "&#39;"}});
}

std::string Element(std::string_view tag, std::string_view text, std::string_view css_class) {
  return Enclose(tag, Escaped(text), css_class);
}

std::string Enclose(std::string_view tag, std::string_view html, std::string_view css_class) {
  if (css_class.empty()) return std::format("<{0}>{1}</{0}>", tag, html);
  return std::format(R"(<{0} class="{2}">{1}</{0}>)", tag, html, Escaped(css_class));
}

std::string ScrollingTable(std::string_view heading_cells_html, std::string_view rows_html,
                           std::string_view css_class) {
  const std::string head =
      heading_cells_html.empty() ? "" : Enclose("thead", Enclose("tr", heading_cells_html));
  return Enclose("div", Enclose("table", head + Enclose("tbody", rows_html), css_class), "scroll") +
         '\n';
}

std::string Section(std::string_view title, std::string_view html, std::string_view css_class) {
  return html.empty() ? ""
                      : Enclose("section", Element("h2", title).append(html), css_class) + '\n';
}

std::string Folded(std::string_view title, std::string_view html) {
  return Enclose("details", Element("summary", title).append(html)) + '\n';
}

std::string Page(std::string_view title, std::string_view body_html) {
  return StyledPage(title, embedded::kPageStyle, "img-src data:", body_html);
}

std::string StyledPage(std::string_view title, std::string_view css, std::string_view also_allowed,
                       std::string_view body_html) {
  return std::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; {}">
<title>{}</title>
<style>{}</style>
</head>
<body>
{}</body>
</html>
)",
                     also_allowed, Escaped(title), css, body_html);
}

}  // namespace foothold::reports
