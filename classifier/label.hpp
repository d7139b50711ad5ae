#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace hamlet {

enum class Label : std::uint8_t { ham, spam };

inline constexpr std::array both_labels{Label::ham, Label::spam};

constexpr std::string_view get_name(Label label) { return label == Label::spam ? "spam" : "ham"; }

constexpr Label get_opposite(Label label) {
  return label == Label::spam ? Label::ham : Label::spam;
}

constexpr std::optional<Label> parse_label(std::string_view name) {
  for (const Label label : both_labels) {
    if (name == get_name(label)) return label;
  }
  return std::nullopt;
}

/// Where the label of a training sample came from.
enum class LabelSource : std::uint8_t {
  user,
  correction,  ///< A user's report of one message that the model misclassified.
  pseudo,      ///< A confident verdict, added with a correction (self-training).
};

/// One value for each label.
template <typename T>
struct PerLabel {
  T ham{};
  T spam{};

  constexpr T& operator[](Label label) { return label == Label::spam ? spam : ham; }
  constexpr const T& operator[](Label label) const { return label == Label::spam ? spam : ham; }
  bool operator==(const PerLabel&) const = default;
};

}  // namespace hamlet
