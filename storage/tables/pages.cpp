#include "storage/tables/pages.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <numeric>

#include <boost/endian/conversion.hpp>

#include "classifier/text/ascii.hpp"
#include "storage/tables/schema.hpp"

namespace hamlet::storage {
namespace {

/// SQL's integers are signed. This keeps the tokens' order.
std::int64_t to_key(Token token) { return static_cast<std::int64_t>(token ^ (Token{1} << 63U)); }

/// A page as two columns: big-endian tokens, and JSON of the form [[ham,spam],[ham,spam]].
class PageWriter {
 public:
  void write_page(Connection& sql, std::int64_t model, std::span<const TokenCount> page) {
    char* end = counts_json_.data();
    for (std::size_t i = 0; const auto& [token, counts] : page) {
      *end++ = i == 0 ? '[' : ',';
      end = append_count(append_count(end, '[', counts.ham), ',', counts.spam);
      *end++ = ']';
      tokens_[i++] = boost::endian::native_to_big(token);
    }
    *end++ = ']';
    const Blob tokens{{reinterpret_cast<const char*>(tokens_.data()), page.size() * sizeof(Token)}};
    insert_row(sql, "pages",
               {{"model", model},
                {"first_token", to_key(page.front().token)},
                {"tokens", tokens},
                {"tallies", std::string_view(counts_json_.data(), end)}});
  }

 private:
  static constexpr std::size_t max_digits = 10;

  static char* append_count(char* end, char separator, std::uint32_t count) {
    *end++ = separator;
    if (count >= 10) return std::to_chars(end, end + max_digits, count).ptr;
    *end++ = static_cast<char>('0' + count);
    return end;
  }

  std::array<Token, tokens_per_page> tokens_{};
  std::array<char, tokens_per_page * (2 * max_digits + 4) + 1> counts_json_{};
};

/// Reads what PageWriter wrote, one entry at a time.
class PageReader {
 public:
  explicit PageReader(const Row& row)
      : tokens_(row.get_bytes("tokens")), counts_json_(row.get_bytes("tallies")) {}

  bool is_done() const { return get_remaining_count() == 0; }

  /// Skips the entries before `token`, and returns whether the next entry is for `token`.
  bool seek_token(Token token) {
    for (const std::size_t step : {16, 1}) {
      for (; get_remaining_count() >= step && get_token_at(step - 1) < token;
           skipped_count_ += step) {
        tokens_.remove_prefix(step * sizeof(Token));
      }
    }
    return !is_done() && get_token_at(0) == token;
  }

  TokenCount read_entry() {
    if (skipped_count_ > 0) skip_counts();
    const Token token = get_token_at(0);
    tokens_.remove_prefix(sizeof(Token));
    const ClassCounts counts{parse_count(2), parse_count(1)};
    if (counts_json_.empty() || counts == ClassCounts{} || token == ~Token{0}) throw_unreadable();
    counts_json_.remove_prefix(1);
    return {token, counts};
  }

 private:
  [[noreturn]] static void throw_unreadable() {
    throw make_corruption_error("a page of token counts is unreadable");
  }

  std::size_t get_remaining_count() const { return tokens_.size() / sizeof(Token); }

  Token get_token_at(std::size_t index) const {
    const auto* bytes = reinterpret_cast<const unsigned char*>(tokens_.data());
    return boost::endian::load_big_u64(bytes + index * sizeof(Token));
  }

  /// Each entry ends in `]`. The compiler vectorizes counting those in blocks of a fixed size.
  void skip_counts() {
    constexpr std::size_t block = 32;
    while (counts_json_.size() >= block) {
      std::uint8_t bracket_count = 0;
      for (std::size_t i = 0; i < block; ++i)
        bracket_count += static_cast<std::uint8_t>(counts_json_[i] == ']');
      if (bracket_count >= skipped_count_) break;
      skipped_count_ -= bracket_count;
      counts_json_.remove_prefix(block);
    }
    for (; skipped_count_ > 0; --skipped_count_) ascii::take_until(counts_json_, ']');
  }

  std::uint32_t parse_count(std::size_t prefix_size) {
    if (counts_json_.size() <= prefix_size) throw_unreadable();
    counts_json_.remove_prefix(prefix_size);
    std::uint32_t count = 0;
    const std::string_view digits = ascii::take_while(counts_json_, [&](char c) {
      if (ascii::is_digit(c)) count = 10 * count + (c - '0');
      return ascii::is_digit(c);
    });
    if (digits.empty()) throw_unreadable();
    return count;
  }

  std::string_view tokens_;
  std::string_view counts_json_;
  std::size_t skipped_count_ =
      0;  ///< Entries that seek() took from tokens_, but not yet from counts_json_.
};

}  // namespace

std::int64_t write_pages(Connection& sql, std::int64_t model, const Counts& counts,
                         std::size_t shard) {
  const Token first = shard * Counts::shard_width;
  sql.defer_statement("DELETE FROM pages WHERE model = $1 AND first_token BETWEEN $2 AND $3",
                      {model, to_key(first), to_key(first + (Counts::shard_width - 1))});
  PageWriter writer;
  std::int64_t tokens = 0;
  counts.for_each_page(shard, tokens_per_page, [&](std::span<const TokenCount> page) {
    writer.write_page(sql, model, page);
    tokens += std::ssize(page);
  });
  return tokens;
}

Counts read_pages(Connection& sql, const ModelRow& model) {
  // Counts reserves memory for the vocabulary, so bound it in case the row is corrupt.
  Totals saved = model.checkpoint_totals;
  sql.run_query(
      "SELECT count(*) AS pages FROM pages WHERE model = $1", {model.id}, [&](const Row& row) {
        const std::int64_t capacity = row.get_integer("pages") * std::int64_t{tokens_per_page};
        saved.vocabulary = std::min(saved.vocabulary, capacity);
      });
  Counts counts(saved);
  std::vector<TokenCount> page;
  sql.run_query("SELECT tokens, tallies FROM pages WHERE model = $1 ORDER BY first_token",
                {model.id}, [&](const Row& row) {
                  page.clear();
                  for (PageReader reader(row); !reader.is_done();)
                    page.push_back(reader.read_entry());
                  if (!std::ranges::is_sorted(page, {}, &TokenCount::token)) {
                    throw make_corruption_error("a page of token counts is out of order");
                  }
                  counts.restore(page);
                });
  return counts;
}

std::vector<ClassCounts> look_up_in_pages(Connection& sql, std::int64_t model,
                                          std::span<const Token> tokens) {
  std::vector<ClassCounts> counts(tokens.size());
  std::vector<std::size_t> order(tokens.size());
  std::ranges::iota(order, 0);
  std::ranges::sort(order, {}, [&](std::size_t i) { return tokens[i]; });

  // A page resolves every token up to its last one, so those need no further query.
  std::size_t resolved_count = 0;
  for (std::size_t query_index = 0; query_index < order.size();
       query_index = std::max(query_index + 1, resolved_count)) {
    sql.defer_statement(R"(SELECT tokens, tallies FROM pages WHERE model = $1 AND first_token <= $2
                 ORDER BY first_token DESC LIMIT 1)",
                        {model, to_key(tokens[order[query_index]])},
                        [&, query_index](const Row& row) {
                          PageReader reader(row);
                          for (resolved_count = std::max(resolved_count, query_index);
                               resolved_count < order.size(); ++resolved_count) {
                            const std::size_t i = order[resolved_count];
                            if (reader.seek_token(tokens[i])) {
                              counts[i] = reader.read_entry().counts;
                            } else if (reader.is_done()) {
                              break;
                            }
                          }
                        });
  }
  sql.flush_statements();
  return counts;
}

}  // namespace hamlet::storage
