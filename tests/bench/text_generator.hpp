#pragma once

#include <cstddef>
#include <cstdint>
#include <random>
#include <string>

#include "classifier/label.hpp"

namespace hamlet::bench {

/// Generates the text of one message, deterministically from `number`. Words follow Zipf's law and
/// form recurring phrases; ham and spam share most of them. Not thread-safe.
class TextGenerator {
 public:
  explicit TextGenerator(std::size_t number);

  /// Ham for an even `number`, spam for an odd one.
  Label get_label() const { return label_; }

  std::size_t sample_uniform(std::size_t limit) { return random_() % limit; }
  std::string generate_words(std::size_t count);

  /// Wrapped lines, of at least `bytes`.
  std::string generate_prose(std::size_t bytes);

  /// In ISO-2022-JP, with no line end.
  std::string generate_japanese_words(std::size_t count);

  /// Random characters of base64's alphabet.
  std::string generate_base64(std::size_t bytes);
  std::string generate_domain();

 private:
  std::size_t sample_zipf(std::size_t ranks);
  std::size_t sample_word();

  std::mt19937_64 random_;
  Label label_;
  std::size_t spam_percent_;  ///< Of this message's topical words.
  std::size_t last_word_ = 0;
};

}  // namespace hamlet::bench
