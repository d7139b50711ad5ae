#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "tests/bench/mail.hpp"
#include "tests/support/files.hpp"

namespace hamlet::bench {

/// A training set and a test set from the same distribution.
struct Corpus {
  std::string name;
  std::vector<Mail> training;
  std::vector<Mail> test_set;
};

/// Each set has `count` messages.
Corpus generate_corpus(MailKind kind, std::size_t count);

/// A directory of messages, with an `index` of "LABEL FILE" lines.
Corpus read_corpus(const std::filesystem::path& directory);
void write_corpus(MailKind kind, std::size_t count, const std::filesystem::path& directory);

/// A temporary mbox for each label.
class Mailboxes {
 public:
  explicit Mailboxes(std::span<const Mail> mail);

  /// Holds one message in memory at a time.
  Mailboxes(std::size_t count, const std::function<Mail(std::size_t)>& mail);

  std::string get_path(Label label) const { return directory_ / get_name(label); }
  std::size_t get_count(Label label) const { return counts_[label]; }
  std::size_t get_count() const { return counts_.ham + counts_.spam; }
  std::size_t get_total_bytes() const;

 private:
  test::TemporaryDirectory directory_;
  PerLabel<std::size_t> counts_;
};

}  // namespace hamlet::bench
