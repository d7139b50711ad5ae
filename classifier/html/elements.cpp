#include "classifier/html/elements.hpp"

#include <boost/unordered/unordered_flat_map.hpp>

#include "classifier/html/declarations.hpp"

namespace hamlet::html {
namespace {

/// The key of a foreign (SVG) element is the bitwise complement of its name hash.
using ElementTable = boost::unordered_flat_map<NameHash, Element>;

ElementTable build_element_table() {
  ElementTable table(200);
  const auto add_elements = [&](unsigned flags, std::string_view style, std::string_view names) {
    const Declarations declarations = parse_declarations(style);
    while (!names.empty()) {
      const std::string_view name = ascii::take_until(names, ' ');
      Element& element = table[(flags & foreign) != 0 ? ~hash_name(name) : hash_name(name)];
      element.name = name;
      element.flags |= flags;
      element.defaults.insert(element.defaults.end(), declarations.begin(), declarations.end());
    }
  };
  add_elements(
      special | closes_p, "display:block",
      "address article aside blockquote center dd details dialog dir div dl dt fieldset figcaption "
      "figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr li listing main menu nav ol p "
      "plaintext pre search section summary ul xmp");
  add_elements(0, "display:block", "html body br legend marquee optgroup option rt");
  add_elements(0, "", "abbr");
  add_elements(heading, "", "h1 h2 h3 h4 h5 h6");
  add_elements(formatting, "", "a b big code em font i nobr s small strike strong tt u");
  add_elements(void_element, "",
               "area br col colgroup embed frame hr image img input param source track wbr");
  add_elements(void_element | metadata, "", "base basefont bgsound link meta");
  add_elements(raw_text, "", "plaintext textarea xmp");
  add_elements(raw_text | metadata, "display:none", "noframes script style title");
  add_elements(raw_text | hides_children, "", "iframe noembed");
  add_elements(hides_children, "", "meter progress template");
  add_elements(metadata, "", "template");
  add_elements(0, "display:none", "datalist rp");
  add_elements(special, "", "body button");
  add_elements(special | scope_boundary, "",
               "applet caption html marquee object select table td template th");
  add_elements(special | table_part, "display:table",
               "caption col colgroup tbody td tfoot th thead tr");
  add_elements(table_container, "display:table", "table tbody tfoot thead tr");
  add_elements(
      exits_foreign, "",
      "b big blockquote body br center code dd div dl dt em embed h1 h2 h3 h4 h5 h6 head hr i img "
      "li listing menu meta nobr ol p pre ruby s small span strike strong sub sup table tt u ul "
      "var");

  add_elements(0, "font-size:2em", "big h1 h2 h3");  // An upper bound.
  add_elements(
      0, "display:inline-block;padding:0 6px;font-size:13px;color:buttontext;background:buttonface",
      "button input select textarea");
  add_elements(image, "display:inline-block;overflow:hidden", "image img");
  add_elements(0, "color:black;background:yellow", "mark");
  add_elements(0, "color:canvastext;background:canvas", "dialog");
  add_elements(0, "padding:0 6px", "q");
  add_elements(0, "text-indent:0", "button input select table textarea");
  add_elements(0, "unicode-bidi:isolate-override", "bdo");

  // SVG has its own coordinate system and colors.
  add_elements(foreign, "display:table;font-size:medium;visibility:visible;zoom:2;filter:invert()",
               "svg text");
  add_elements(foreign | special | scope_boundary, "display:table", "foreignobject");
  add_elements(foreign, "display:none", "desc metadata script style title");
  add_elements(foreign, "", "tspan");
  for (const NameHash name : {"svg"_name, "math"_name}) table[name] = Element(table[~"svg"_name]);
  return table;
}

const Element& find_element(NameHash key, NameHash fallback_key) {
  static const ElementTable elements = build_element_table();
  const auto found = elements.find(key);
  return (found == elements.end() ? elements.find(fallback_key) : found)->second;
}

}  // namespace

const Element& get_element(NameHash name) { return find_element(name, "abbr"_name); }
const Element& get_foreign_element(NameHash name) { return find_element(~name, ~"tspan"_name); }

}  // namespace hamlet::html
