#include "tests/server/corpus/helpers.hpp"

#include <memory>

#include <archive.h>
#include <archive_entry.h>
#include <doctest/doctest.h>

#include "classifier/mail/header.hpp"
#include "classifier/text/ascii.hpp"
#include "classifier/text/format.hpp"
#include "tests/support/files.hpp"

namespace hamlet::test {
namespace {

ReadResult read_sources(const std::vector<Source>& sources, const corpus::Options& options) {
  ReadResult result;
  try {
    corpus::read_messages(
        sources, options,
        {[&](corpus::Message&& message) { result.messages.push_back(std::move(message)); },
         [&](corpus::Skipped&& skipped) { result.skipped.push_back(std::move(skipped)); },
         [&](double fraction) { result.progress.push_back(fraction); }});
  } catch (const Error& error) {
    result.error = error.get_code();
    result.error_message = error.what();
  }
  return result;
}

la_ssize_t append_output(archive* /*writer*/, void* archive_bytes, const void* bytes,
                         std::size_t size) {
  static_cast<std::string*>(archive_bytes)->append(static_cast<const char*>(bytes), size);
  return static_cast<la_ssize_t>(size);
}

}  // namespace

Strings ReadResult::get_mails() const {
  Strings mails;
  for (const corpus::Message& message : messages) mails.push_back(message.mail);
  return mails;
}

std::string ReadResult::format_summary() const {
  std::string text;
  for (const corpus::Message& message : messages) {
    LimitsReached ignored;
    text += format_text("{}:{} ", message.label ? get_name(*message.label) : "",
                        ascii::trim(parse_entity(message.mail, ignored).body));
  }
  return std::string(ascii::trim(text + error_message));
}

bool ReadResult::is_rejected(ErrorCode code, std::string_view expected_text) const {
  return messages.empty() && error == code && error_message.contains(expected_text);
}

ReadResult read_all_for_training(const std::vector<Source>& sources, corpus::Options options) {
  options.purpose = corpus::Purpose::train;
  return read_sources(sources, options);
}

ReadResult read_for_training(const Source& source, corpus::Options options) {
  return read_all_for_training({source}, std::move(options));
}

ReadResult read_for_classifying(const Source& source, const corpus::Options& options) {
  return read_sources({source}, options);
}

std::optional<ErrorCode> get_single_message_error(const Source& source) {
  try {
    corpus::read_single_message(source, {});
  } catch (const Error& error) {
    return error.get_code();
  }
  return std::nullopt;
}

Source make_upload(std::string_view bytes, std::optional<Label> label, std::string type) {
  return {bytes, std::move(type), label};
}

Source make_path_source(const std::filesystem::path& path, std::optional<Label> label) {
  return {Source::Path{path}, "", label};
}

std::string make_mail(std::string_view body, std::string_view extra_fields) {
  return format_text("{}From: ann@example.org\nSubject: Hello\n\n{}\n", extra_fields, body);
}

std::string make_mbox(const Strings& mails) {
  std::string mbox;
  for (const std::string& mail : mails) mbox += "From - Mon Jan  1 10:00:00 2024\n" + mail + '\n';
  return mbox;
}

std::string make_archive(const Files& files, const char* format, const char* filter,
                         const char* options) {
  std::string archive_bytes;
  const std::unique_ptr<archive, int (*)(archive*)> writer(archive_write_new(), archive_write_free);
  REQUIRE(archive_write_set_format_by_name(writer.get(), format) == ARCHIVE_OK);
  if (filter) REQUIRE(archive_write_add_filter_by_name(writer.get(), filter) == ARCHIVE_OK);
  REQUIRE(archive_write_set_options(writer.get(), options) == ARCHIVE_OK);
  archive_write_set_passphrase(writer.get(), "used only with an encryption option");
  archive_write_set_bytes_in_last_block(writer.get(), 1);
  archive_write_open(writer.get(), &archive_bytes, nullptr, append_output, nullptr);
  for (const auto& [name, bytes] : files) {
    archive_entry* entry = archive_entry_new();
    archive_entry_set_pathname(entry, name.c_str());
    archive_entry_set_mode(entry, AE_IFREG | 0600);
    archive_entry_set_size(entry, static_cast<la_int64_t>(bytes.size()));
    archive_write_header(writer.get(), entry);
    archive_write_data(writer.get(), bytes.data(), bytes.size());
    archive_entry_free(entry);
  }
  REQUIRE(archive_write_close(writer.get()) == ARCHIVE_OK);
  return archive_bytes;
}

void write_files(const std::filesystem::path& directory, const Files& files) {
  for (const auto& [name, bytes] : files) write_file(directory / name, bytes);
}

}  // namespace hamlet::test
