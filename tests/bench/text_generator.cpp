#include "tests/bench/text_generator.hpp"

#include <array>
#include <cmath>
#include <string_view>

namespace hamlet::bench {
namespace {

constexpr std::size_t common_words = 100'000;
constexpr std::size_t words_per_topic = 5000;
constexpr std::size_t domains_per_label = 3000;

/// As in a real language, frequent words are short.
void append_word(std::size_t word, std::string& text) {
  static constexpr std::array<std::string_view, 32> syllables{
      "the", "an", "in",  "re",  "to", "con", "er", "al",  "ing", "ed",  "pro",
      "is",  "or", "ti",  "ver", "de", "ma",  "ly", "com", "es",  "for", "un",
      "ca",  "lo", "ter", "mi",  "on", "su",  "ex", "per", "ble", "wa"};
  do {
    text += syllables[word % syllables.size()];
    word /= syllables.size();
  } while (word > 0);
}

/// Two or three characters of JIS X 0208, where row 4 is hiragana, 5 katakana, and 16 to 46 kanji.
void append_japanese_word(std::size_t word, std::string& text) {
  const auto append_character = [&](std::size_t row, std::size_t cell) {
    text += static_cast<char>(' ' + row);
    text += static_cast<char>('!' + cell);
  };
  constexpr std::size_t kana = 83;
  if (word < 40) {
    append_character(4, word * 2);
  } else if (word % 7 == 0) {
    for (; word > 0; word /= kana) append_character(5, word % kana);
  } else {
    append_character(16 + word % 31, word / 31 % 94);
    append_character(16 + word / 3 % 31, word / 89 % 94);
    append_character(4, word % kana);
  }
}

}  // namespace

TextGenerator::TextGenerator(std::size_t number)
    : random_(number),
      label_(both_labels[number % 2]),
      spam_percent_(sample_uniform(55) + (label_ == Label::spam ? 45 : 0)) {}

std::size_t TextGenerator::sample_zipf(std::size_t ranks) {
  const auto uniform = std::generate_canonical<double, 53>(random_);
  return static_cast<std::size_t>(std::pow(static_cast<double>(ranks), uniform)) - 1;
}

std::size_t TextGenerator::sample_word() {
  const std::size_t choice = sample_uniform(100);
  if (choice < 55) {
    last_word_ = (last_word_ * 31 + sample_uniform(3)) % 997;
  } else if (choice < 90) {
    last_word_ = sample_zipf(common_words);
  } else {
    last_word_ = words_per_topic * (sample_uniform(100) < spam_percent_ ? 2 : 1);
    last_word_ += sample_zipf(words_per_topic);
  }
  return last_word_;
}

std::string TextGenerator::generate_words(std::size_t count) {
  std::string text;
  for (std::size_t i = 0; i < count; ++i) {
    if (i > 0) text += ' ';
    append_word(sample_word(), text);
  }
  return text;
}

std::string TextGenerator::generate_prose(std::size_t bytes) {
  std::string text;
  while (text.size() < bytes) {
    std::string line = generate_words(9 + sample_uniform(4));
    line[0] = static_cast<char>(line[0] - 'a' + 'A');
    text += line;
    text += sample_uniform(5) == 0 ? ".\n\n" : ",\n";
  }
  return text;
}

std::string TextGenerator::generate_japanese_words(std::size_t count) {
  std::string text = "\x1b$B";
  for (std::size_t i = 0; i < count; ++i) append_japanese_word(sample_word(), text);
  return text + "!#\x1b(B";
}

std::string TextGenerator::generate_base64(std::size_t bytes) {
  static constexpr std::string_view alphabet =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text(bytes, ' ');
  std::uint64_t bits = 0;
  for (char& letter : text) {
    if (bits < alphabet.size()) bits = random_();
    letter = alphabet[bits % alphabet.size()];
    bits /= alphabet.size();
  }
  return text;
}

std::string TextGenerator::generate_domain() {
  std::string name;
  const std::size_t first = sample_uniform(100) < spam_percent_ ? domains_per_label : 100;
  append_word(first + sample_zipf(domains_per_label), name);
  return name + ".example";
}

}  // namespace hamlet::bench
