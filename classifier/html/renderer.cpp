#include "classifier/html/renderer.hpp"

#include <algorithm>

#include "classifier/html/cascade.hpp"
#include "classifier/html/entities.hpp"
#include "classifier/html/visibility.hpp"

namespace hamlet::html {
namespace {

/// Content may be centred, so an element with a smaller offset can still be in the viewport.
constexpr float min_off_screen_pixels = 500;

/// Returns the attribute text that an element displays, such as `alt` or `value`.
std::string_view get_label(NameHash tag, std::span<const Attribute> attributes) {
  const auto get_value = [&](NameHash name) {
    return find_attribute(attributes, name).value_or("");
  };
  if (tag == "img"_name || tag == "image"_name) return get_value("alt"_name);
  if (tag == "option"_name || tag == "optgroup"_name) return get_value("label"_name);
  if (tag != "input"_name && tag != "textarea"_name) return {};
  if (ascii::is_one_of(get_value("type"_name), {"hidden", "checkbox", "radio"})) return {};
  if (ascii::equals(get_value("type"_name), "image")) return get_value("alt"_name);
  return get_value(get_value("value"_name).empty() ? "placeholder"_name : "value"_name);
}

std::string_view get_url(NameHash tag, std::span<const Attribute> attributes) {
  if (tag == "link"_name || tag == "script"_name) return {};
  for (const auto& [name, value] : attributes) {
    const bool is_link = name == "href"_name || name == "xlink:href"_name || name == "action"_name;
    const bool is_used = is_link ? tag != "img"_name : name == "src"_name && tag != "a"_name;
    if (is_used) return ascii::trim(value);
  }
  return {};
}

/// Returns the markup in "!--[if mso]> ... <![endif]--" if the condition selects Outlook.
std::string_view get_outlook_markup(std::string_view comment) {
  const std::string condition = ascii::to_lower(ascii::take_until(comment, '>').substr(1));
  const bool is_for_outlook = condition.contains("mso") && !condition.contains('!');
  const bool has_settings = comment.contains("<xml>");
  return is_for_outlook && !has_settings ? comment : "";
}

void append_word_break(RenderedText& output) {
  if (!output.text.empty() && !ascii::is_space(output.text.back())) output.text += '\n';
}

void append_separated(std::string_view text, RenderedText& output) {
  if (text.empty()) return;
  append_word_break(output);
  output.text += text;
  append_word_break(output);
}

void add_url(NameHash tag, std::string_view url, RenderedText& output) {
  auto& urls = tag == "img"_name ? output.images : output.links;
  if (!url.empty() && urls.size() < max_links) urls.emplace_back(url);
}

/// Appends all text and links of `html` to `output`, ignoring its tree and styles.
void render_unstyled(std::string_view html, RenderedText& output) {
  const auto decode_attribute = [](std::string_view value) {
    std::string text;
    decode_entities(value, text, EntityContext::attribute);
    return text;
  };
  append_word_break(output);
  for (Tokenizer tokenizer(html); !tokenizer.is_at_end();) {
    decode_entities(tokenizer.take_text(true), output.text);
    const Tag& tag = tokenizer.take_tag(true);
    const Element& element = get_element(tag.name);
    if (element.has_flag(special) || tag.name == "br"_name || tag.name == "text"_name) {
      append_word_break(output);
    }
    if (tag.is_end) continue;
    add_url(tag.name, decode_attribute(get_url(tag.name, tag.attributes)), output);
    append_separated(decode_attribute(get_label(tag.name, tag.attributes)), output);

    const std::string_view content =
        element.has_flag(raw_text) ? tokenizer.take_raw_content(element.name) : "";
    if (!element.has_flag(metadata | hides_children)) decode_entities(content, output.text);
  }
}

class Renderer {
 public:
  Renderer(const Tree& tree, WorkQuota& quota, RenderedText& output)
      : cascade_(tree, quota), output_(output) {}

  void render_element(const Node& element, const VisibilityState& parent, std::size_t depth) {
    if (depth > max_html_depth) throw ComplexityError();
    std::string content;
    VisibilityState state(cascade_.compute_style(element, parent.style, content), parent);
    if (state.style.get_display() == Display::none) return;
    if (has_layers_) state.backdrop = state.ancestor_backdrop = Color{};

    state.is_block = state.is_block || element.name == "br"_name;
    if (state.is_block) start_line(state, element.name == "br"_name ? 0 : state.get_outdent());
    if (state.has_gap(Property::margin_left, Property::padding_left)) append_word_break(output_);
    append_separated(content, output_);
    if (!state.is_transparent && !is_off_screen(state)) render_attributes(element, state, parent);
    if (!element.has_flag(hides_children)) render_children(element, state, depth);
    if (state.has_gap(Property::margin_right, Property::padding_right)) append_word_break(output_);
    if (state.is_block) start_line(parent, 0);

    const bool is_layer = state.is_displaced || element.name == "col"_name;
    has_layers_ = has_layers_ || (is_layer && (state.has_background() || element.has_flag(image)));
  }

 private:
  void render_attributes(const Node& element, const VisibilityState& state,
                         const VisibilityState& parent) {
    // An image that is too small to be visible is still fetched.
    if ((element.has_flag(image) ? parent : state).is_clipped) return;
    add_url(element.name, get_url(element.name, element.attributes), output_);
    if (element.has_flag(image) && !state.is_clipped) append_word_break(output_);
    const std::string_view label = get_label(element.name, element.attributes);
    if (!label.empty() && !state.is_collapsed() && !state.is_invisible()) {
      append_separated(label, output_);
    }
  }

  void render_children(const Node& element, const VisibilityState& state, std::size_t depth) {
    const bool is_closed = element.name == "details"_name && !element.get_attribute("open"_name);
    for (const Node* child = element.first_child; child; child = child->next) {
      if (is_closed && child->name != "summary"_name) continue;
      child->element ? render_element(*child, state, depth + 1)
                     : render_text_node(child->text, state);
      if (is_closed) break;
    }
  }

  void render_text_node(std::string_view text, const VisibilityState& state) {
    if (text.empty() || state.is_collapsed()) return;
    const std::size_t size = ascii::trim(text).size();
    advance_ += static_cast<float>(size) * state.style[Property::font_size] / 2;
    if (size > 0 && (state.is_invisible() || is_off_screen(state))) {
      if (state.style.get_position() != Position::absolute) {
        append_word_break(output_);  // It leaves a gap.
      }
    } else if (state.is_reversed) {
      append_reversed(text);
    } else {
      size > 0 ? decode_entities(text, output_.text) : append_word_break(output_);
    }
  }

  void append_reversed(std::string_view text) {
    constexpr std::string_view start = "\xE2\x80\xAE";  // NOLINT(misc-misleading-bidirectional)
    constexpr std::string_view end = "\xE2\x80\xAC";
    std::string& out = output_.text;
    if (out.ends_with(end)) {
      out.resize(out.size() - end.size());
    } else {
      out += start;
    }
    const auto first = std::ssize(out);
    decode_entities(text, out);
    // A newline would terminate the override.
    std::replace_if(out.begin() + first, out.end(), ascii::is_space, ' ');
    out += end;
  }

  void start_line(const VisibilityState& state, float outdent) {
    outdent_ = outdent;
    advance_ = state.off_screen_pixels > min_off_screen_pixels
                   ? advance_ + state.style[Property::font_size]
                   : 0;
  }

  bool is_off_screen(const VisibilityState& state) const {
    return std::max(state.off_screen_pixels, 0.F) + outdent_ - advance_ > min_off_screen_pixels;
  }

  Cascade cascade_;
  RenderedText& output_;
  float outdent_ = 0;  ///< The negative indent of the current line, in pixels.
  float advance_ = 0;  ///< How far off-screen text may have advanced towards the viewport.
  /// Whether a displaced element has a background, which may be behind any text.
  bool has_layers_ = false;
};

}  // namespace

RenderedText render_text(std::string_view html, LimitsReached& limits) {
  RenderedText output;
  try {
    WorkQuota quota(html.size());
    const Tree tree(html, quota);
    Renderer(tree, quota, output).render_element(*tree.root, VisibilityState(), 0);
    for (const auto comment : tree.comments) render_unstyled(get_outlook_markup(comment), output);
  } catch (const ComplexityError&) {
    limits.add(Limit::html_depth);
    output = {};
    render_unstyled(html, output);
  }
  return output;
}

}  // namespace hamlet::html
