#include "reports/html/page.h"

#include <format>

#include "reports/text.h"

namespace foothold::reports {
namespace {

// Blue and orange stay apart under the common kinds of colour blindness, and no meaning rests on
// colour alone.
constexpr std::string_view kStyle = R"css(
:root { color-scheme: light dark; --paper: #fff; --panel: #f4f5f7; --ink: #1b1f24; --faint: #59626d;
  --rule: #d9dde3; --blue: #0666b3; --orange: #b34700; }
@media (prefers-color-scheme: dark) { :root { --paper: #14171b; --panel: #1f242a; --ink: #e8eaed;
  --faint: #a2abb6; --rule: #363d46; --blue: #62b6f5; --orange: #ffa35c; } }
* { box-sizing: border-box; }
body { margin: 0 auto; padding: 1.5rem 1rem 4rem; max-width: 70rem; background: var(--paper);
  color: var(--ink); font: 16px/1.5 system-ui, sans-serif; overflow-wrap: break-word; }
h1 { margin: .2em 0 .4em; font-size: clamp(1.3rem, 4.5vw, 1.9rem); line-height: 1.25; }
h2 { margin: 2em 0 .4em; font-size: 1.25rem; }
h3 { margin: 1.4em 0 .3em; font-size: 1rem; }
p { margin: .5em 0; max-width: 50rem; }
.lead { font-size: 1.1rem; }
.note, figcaption, small { color: var(--faint); font-size: .875rem; font-weight: normal; }
.alert { border-left: 4px solid var(--orange); padding-left: 1rem; }
.scroll { overflow-x: auto; margin: .6rem 0; }
table { border-collapse: collapse; width: 100%; font-size: .9rem; font-variant-numeric: tabular-nums; }
th, td { padding: .35rem .55rem; border-bottom: 1px solid var(--rule); text-align: right;
  vertical-align: top; }
td { white-space: nowrap; }
thead th { color: var(--faint); font-weight: 600; vertical-align: bottom; line-height: 1.2; }
tr > :first-child { position: sticky; left: 0; background: var(--paper); text-align: left; }
tbody th { min-width: 8.5rem; max-width: 16rem; overflow-wrap: anywhere; }
td small, th small { display: block; font-size: .75rem; line-height: 1.3; }
.plain td { width: 100%; text-align: left; white-space: normal; }
tr.first > * { background: var(--panel); }
.rank { display: inline-block; width: 1.6em; color: var(--faint); }
.figures { display: grid; gap: 0 2.5rem; grid-template-columns: repeat(auto-fit, minmax(min(100%, 24rem), 1fr)); }
figure { margin: 0; max-width: 36rem; }
figcaption { margin-top: .5rem; }
figure svg { display: block; width: 100%; }
.map svg { background: var(--panel); outline: 1px solid var(--rule); }
.map .coarse { image-rendering: pixelated; }
.map path { fill: none; stroke: var(--blue); stroke-linecap: round; stroke-linejoin: round;
  vector-effect: non-scaling-stroke; }
.map .routes { stroke-width: 1.2; opacity: .6; }
.map .agents { stroke-width: 5; }
.scale { margin-top: .5rem; height: .45rem; border: 2px solid var(--ink); border-top: 0; }
.key { display: inline-block; margin-right: 1em; white-space: nowrap; }
.key i { display: inline-block; width: .8em; height: .8em; margin-right: .35em; }
.key .route { height: 2px; vertical-align: middle; background: var(--blue); }
.key .agent { width: .5em; height: .5em; border-radius: 50%; background: var(--blue); }
.plot .strong { color: var(--ink); }
.plot .faint { color: var(--faint); }
.plot .grid { color: var(--rule); }
.plot .hollow { fill: var(--paper); }
.marker { width: .8em; height: .8em; margin-right: .4em; }
@media (prefers-color-scheme: dark) { .s0 { color: #4da6f0; } .s1 { color: #ff8a4d; }
  .s2 { color: #3ed0a3; } .s3 { color: #e79ac6; } .s4 { color: #f0c04a; } .s5 { color: #a8e0ff; }
  .s6 { color: #e8eaed; } .s7 { color: #b79cff; } .s8 { color: #b4bb55; } }
.pair { display: grid; grid-template-columns: 9rem 11.5rem 1fr 12rem; gap: 0 .8rem; padding: .25rem 0;
  align-items: center; border-bottom: 1px solid var(--rule); font-size: .9rem; }
.pair > * { min-width: 0; }
.pair svg { width: 100%; height: 1.2rem; overflow: visible; stroke: var(--faint); fill: var(--paper); stroke-width: 2; }
.pair .zero { stroke: var(--faint); stroke-width: 1; }
.pair.worse svg { stroke: var(--orange); fill: var(--orange); }
.pair.better svg { stroke: var(--blue); fill: var(--blue); }
.pair.worse em { color: var(--orange); font-weight: 600; }
.pair.better em { color: var(--blue); font-weight: 600; }
.pair em { color: var(--faint); font-style: normal; }
@media (max-width: 46rem) { .pair { grid-template-columns: 2fr 3fr; }
  th, td { padding-inline: .4rem; } }
.metrics tbody th { width: 22rem; min-width: 11rem; max-width: none; }
.metrics thead th { font-size: .8rem; }
summary { padding: .4rem 0; font-weight: 600; cursor: pointer; }
pre { padding: .8rem; overflow-x: auto; background: var(--panel); font-size: .8rem; }
)css";

}  // namespace

std::string Escaped(std::string_view text) {
  constexpr std::string_view kSpecial = "&<>\"'";
  std::string escaped;
  for (const char c : Printable(text)) {
    if (kSpecial.find(c) == std::string_view::npos) {
      escaped += c;
    } else {
      escaped += std::format("&#{};", static_cast<int>(c));
    }
  }
  return escaped;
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
  return std::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<title>{}</title>
<style>{}</style>
</head>
<body>
{}</body>
</html>
)",
                     Escaped(title), kStyle, body_html);
}

}  // namespace foothold::reports
