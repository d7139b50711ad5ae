#include "server/corpus/location.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <doctest/doctest.h>

#include "tests/server/corpus/helpers.hpp"

namespace hamlet::test {
namespace {

using corpus::Location;

/// Returns a tar of one message, ham/1.eml, whose location attribute is `attribute`.
std::string make_tar_with_location(std::string_view attribute) {
  const std::string mail = make_mail("a");
  std::string tar(64 * 1024, '\0');
  std::size_t size = 0;
  archive* writer = archive_write_new();
  archive_write_set_format_pax_restricted(writer);
  archive_write_open_memory(writer, tar.data(), tar.size(), &size);
  archive_entry* entry = archive_entry_new();
  archive_entry_set_pathname(entry, "ham/1.eml");
  archive_entry_set_filetype(entry, AE_IFREG);
  archive_entry_set_size(entry, std::ssize(mail));
  archive_entry_xattr_add_entry(entry, corpus::location_attribute, attribute.data(),
                                attribute.size());
  archive_write_header(writer, entry);
  archive_write_data(writer, mail.data(), mail.size());
  archive_entry_free(entry);
  archive_write_free(writer);
  tar.resize(size);
  return tar;
}

Location read_location(std::string_view attribute) {
  const ReadResult result = read_for_training(make_upload(make_tar_with_location(attribute)));
  CHECK(result.format_summary() == "ham:a");
  return result.messages.at(0).location;
}

}  // namespace

TEST_CASE("location: formats the file and the unit and the attachment") {
  CHECK(to_string(Location{}) == "message");
  CHECK(to_string(Location{"a.eml"}) == "a.eml");
  CHECK(to_string(Location{.attachment = 2}) == "message attachment 2");
  CHECK(to_string(Location{"", Location::Unit::line, 2}) == "line 2");
  CHECK(to_string(Location{"a.json", Location::Unit::item, 7}) == "a.json item 7");
  CHECK(to_string(Location{"in", Location::Unit::message, 3, 1}) == "in message 3 attachment 1");
}

TEST_CASE("location: an archive attribute replaces the path without affecting the label") {
  const Location location{"spam/Gelöscht line 2.csv", Location::Unit::line, 3, 1};
  CHECK(read_location(corpus::serialize_location(location)) == location);
  CHECK(read_location(corpus::serialize_location({"a\x1B"})).file == "a?");
}

TEST_CASE("location: an invalid archive attribute is ignored") {
  for (const std::string& attribute :
       Strings{"a", "[]", R"({"file": 1, "unit": "line", "number": 1, "attachment": 0})",
               R"({"file": "a", "unit": "page", "number": 1, "attachment": 0})",
               std::string(8000, '[')}) {
    CHECK(read_location(attribute) == Location{"ham/1.eml"});
  }
}

}  // namespace hamlet::test
