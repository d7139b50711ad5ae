#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace hamlet::test {

/// A private temporary directory, removed recursively on destruction.
class TemporaryDirectory {
 public:
  TemporaryDirectory();
  ~TemporaryDirectory();
  TemporaryDirectory(const TemporaryDirectory&) = delete;
  TemporaryDirectory& operator=(const TemporaryDirectory&) = delete;

  const std::filesystem::path& get_path() const { return path_; }
  std::filesystem::path operator/(std::string_view name) const { return path_ / name; }

 private:
  std::filesystem::path path_;
};

std::string read_file(const std::filesystem::path& path);

/// Creates missing parent directories.
void write_file(const std::filesystem::path& path, std::string_view bytes);

/// Returns the directory of public corpora in HAMLET_CORPORA. Mark a test that needs it with `*
/// doctest::skip(!get_corpora_directory())`.
std::optional<std::filesystem::path> get_corpora_directory();

/// Extracts `name`.tar.xz from the corpora directory.
void unpack_corpus(std::string_view name, const TemporaryDirectory& output_directory);

}  // namespace hamlet::test
