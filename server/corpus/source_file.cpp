#include "server/corpus/source_file.hpp"

#include "classifier/text/format.hpp"
#include "server/corpus/bytes/decode.hpp"

namespace hamlet::corpus {

void check_corpus_allowed(const SourceFile& file, std::string_view description) {
  if (!file.must_be_single_message) return;
  throw make_input_error(file.path, ErrorCode::multiple_messages,
                         format_text("is {}, not one message", description));
}

Location get_location(const SourceFile& file, Location::Unit unit, std::uint64_t number) {
  if (file.client_location != nullptr && unit == Location::Unit::file) return *file.client_location;
  return {make_printable(file.path), unit, number};
}

}  // namespace hamlet::corpus
