#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "classifier/label.hpp"
#include "server/corpus/location.hpp"

namespace hamlet::corpus {

/// How a file came to be read. The more directly the caller chose it, the less evidence is needed
/// that it is mail, and the sooner a problem in it is an error instead of a skipped item.
enum class Selection : std::uint8_t {
  sole,            ///< The caller gave only this file.
  one_of_several,  ///< The caller gave it with others, as a shell wildcard does.
  discovered,      ///< It was found in a directory or an archive.
};

/// What SourceWalker knows about a file, apart from its content. Valid only during the visit.
struct SourceFile {
  std::string_view path{};  ///< Continues into archives. Empty for a request body.
  Selection selection = Selection::one_of_several;
  bool is_indexed = false;  ///< An `index` file lists it.

  // For format detection and parsing.
  std::string_view content_name{};  ///< `path` without the extensions of compression, such as .gz.
  std::string_view media_type{};    ///< As the client declared it, in lower case. May be empty.
  std::string_view charset{};
  bool must_be_single_message = false;

  // For label resolution.
  std::size_t root_length = 0;        ///< Of the prefix of `path` that the caller wrote.
  std::optional<Label> form_label{};  ///< From the `label` field, or from its own field's name.
  bool is_in_damaged_archive = false;

  const Location* client_location = nullptr;  ///< From location_attribute.
};

/// Throws multiple_messages if `file` must be a single message. `description` says what it is
/// instead, such as "an archive".
void check_corpus_allowed(const SourceFile& file, std::string_view description);

/// Returns the location of a part of `file`, by default of all of it.
Location get_location(const SourceFile& file, Location::Unit unit = Location::Unit::file,
                      std::uint64_t number = 0);

}  // namespace hamlet::corpus
