#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "server/corpus/reader.hpp"

namespace hamlet::test {

using corpus::Source;
using Strings = std::vector<std::string>;
using Files = std::vector<std::pair<std::string, std::string>>;

/// The output of one call of corpus::read_messages().
struct ReadResult {
  std::vector<corpus::Message> messages;
  std::vector<corpus::Skipped> skipped;
  std::vector<double> progress;
  std::optional<ErrorCode> error;
  std::string error_message;

  Strings get_mails() const;

  /// Returns each message's label and body, then any error message: "spam:pills ham:lunch".
  std::string format_summary() const;

  /// Whether it threw `code` before any message, with a text that contains `expected_text`.
  bool is_rejected(ErrorCode code, std::string_view expected_text = "") const;
};

ReadResult read_all_for_training(const std::vector<Source>& sources, corpus::Options options = {});
ReadResult read_for_training(const Source& source, corpus::Options options = {});
ReadResult read_for_classifying(const Source& source, const corpus::Options& options = {});

/// Returns the code that corpus::read_single_message() throws, if any.
std::optional<ErrorCode> get_single_message_error(const Source& source);

Source make_upload(std::string_view bytes, std::optional<Label> label = {}, std::string type = "");
Source make_path_source(const std::filesystem::path& path, std::optional<Label> label = {});

std::string make_mail(std::string_view body, std::string_view extra_fields = "");
std::string make_mbox(const Strings& mails);

/// `format` and `filter` are libarchive's names: "zip", "pax" or "raw"; "gzip", "xz" and so on.
std::string make_archive(const Files& files, const char* format = "zip",
                         const char* filter = nullptr, const char* options = "");

void write_files(const std::filesystem::path& directory, const Files& files);

}  // namespace hamlet::test
