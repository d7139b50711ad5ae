#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include "classifier/text/ascii.hpp"

/// String operations on paths. Paths inside an archive or an upload never reach the file system.
namespace hamlet::corpus {

constexpr std::string_view get_base_name(std::string_view path) {
  return path.substr(path.rfind('/') + 1);
}

/// Includes the trailing slash, unlike get_parent().
constexpr std::string_view get_directory(std::string_view path) {
  return path.substr(0, path.rfind('/') + 1);
}

constexpr std::string_view get_parent(std::string_view path) {
  return path.substr(0, std::max<std::size_t>(get_directory(path).size(), 1) - 1);
}

/// Returns it in lower case, without the dot.
inline std::string get_extension(std::string_view path) {
  const std::string_view name = get_base_name(path);
  const std::size_t dot = name.rfind('.');
  return dot == std::string_view::npos ? "" : ascii::to_lower(name.substr(dot + 1));
}

/// Windows tools write backslashes.
inline std::string convert_backslashes(std::string_view path) {
  std::string converted(path);
  std::ranges::replace(converted, '\\', '/');
  return converted;
}

}  // namespace hamlet::corpus
