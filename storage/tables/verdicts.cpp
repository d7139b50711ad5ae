#include "storage/tables/verdicts.hpp"

#include <algorithm>
#include <cmath>
#include <ctime>
#include <ranges>
#include <set>

#include "classifier/text/charset.hpp"
#include "classifier/text/format.hpp"
#include "classifier/text/normalize.hpp"
#include "storage/tables/columns.hpp"
#include "storage/tables/schema.hpp"

namespace hamlet::storage {
namespace {

constexpr EnumNames<SenderKind, 3> sender_names{"none", "address", "list"};

constexpr EnumNames<Verdict, 3> verdict_names{"ham", "unsure", "spam"};

/// A subquery for the label that `model_name` has for the message in a row of `table`, among the
/// samples that meet `condition`. A mail server can change a message's id, but not its Message-ID.
std::string make_label_query(const Connection& sql, std::string_view table,
                             std::string_view model_name, std::string_view condition) {
  const bool has_message_id_index = sql.get_schema_version() >= 3;
  return format_text(R"(COALESCE(
      (SELECT label FROM messages WHERE messages.id = {0}.id AND {2}
         AND messages.model = (SELECT id FROM models WHERE name = {1})),
      (SELECT label FROM messages WHERE {3} AND length({0}.message_id) > 0
         AND messages.message_id = {0}.message_id AND {2}
         AND messages.model = (SELECT id FROM models WHERE name = {1}) LIMIT 1)))",
                     table, model_name, condition, has_message_id_index ? "TRUE" : "FALSE");
}

/// The column `user_label`: the user label of the message in a row of `verdicts`.
std::string make_user_label_column(const Connection& sql) {
  return format_text("COALESCE({}, {}) AS user_label",
                     make_label_query(sql, "verdicts", "verdicts.asked", "brought_by IS NULL"),
                     make_label_query(sql, "verdicts", "'shared'", "brought_by IS NULL"));
}

Value to_nullable(std::string_view text) { return text.empty() ? Value() : Value(text); }

std::string to_folded(std::string_view text) {
  if (!is_utf8(text)) return std::string(text);
  std::string result;
  fold_case(text, result);
  return result;
}

PastVerdict parse_past_verdict(const Row& row, bool has_summaries) {
  PastVerdict past{
      .id = read_digest(row, "id"),
      .time = row.get_integer("time"),
      .requested_model = std::string(row.get_bytes("asked")),
      .model = std::string(row.get_bytes("model")),
      .verdict = verdict_names.parse(row.get_bytes("verdict")).value_or(Verdict::unsure),
      .log_odds = static_cast<double>(row.get_integer("micro_log_odds")) / 1e6,
      .by_rule = !row.is_null("by_rule"),
      .user_label = parse_label(row.get_bytes("user_label"))};
  if (has_summaries)
    past.summary = {std::string(row.get_bytes("sender")), std::string(row.get_bytes("subject"))};
  return past;
}

bool matches_search(const PastVerdict& past, std::string_view message_id, std::string_view search) {
  const auto contains_search = [&](std::string_view text) {
    return to_folded(text).contains(search);
  };
  return (past.summary &&
          (contains_search(past.summary->from) || contains_search(past.summary->subject))) ||
         contains_search(past.requested_model) || contains_search(message_id) ||
         contains_search(to_string(past.id));
}

std::string make_message_query(std::string_view where, std::string_view rest = "") {
  return format_text(
      R"(SELECT *, (SELECT tokens FROM verdict_tokens WHERE serial = latest.serial) AS tokens
         FROM (SELECT * FROM verdicts WHERE {} ORDER BY serial DESC LIMIT $1) AS latest {})",
      where, rest);
}

Features parse_features(const Row& row) {
  Features mail{
      .id = read_digest(row, "id"),
      .message_id = std::string(row.get_bytes("message_id")),
      .sender = sender_names.parse(row.get_bytes("sender_kind")).value_or(SenderKind::none),
      .domain = read_domain(row).value_or(no_domain),
      .date = row.find_integer("date")};
  read_array(row, "tokens", mail.tokens);
  return mail;
}

std::optional<std::int64_t> query_serial(Connection& sql, std::string_view query,
                                         std::initializer_list<Value> values) {
  std::optional<std::int64_t> serial;
  sql.run_query(query, values, [&](const Row& row) { serial = row.get_integer("serial"); });
  return serial;
}

}  // namespace

void append_verdicts(Connection& sql, std::span<const VerdictRecord> verdicts, Days days) {
  std::int64_t serial =
      query_serial(sql, "SELECT serial FROM verdicts ORDER BY serial DESC LIMIT 1", {}).value_or(0);
  for (const auto& [mail, time, requested_model, model, verdict, log_odds, by_rule] : verdicts) {
    insert_row(sql, "verdicts",
               {{"serial", ++serial},
                {"time", time},
                {"id", to_value(mail.id)},
                {"asked", requested_model},
                {"model", model},
                {"verdict", get_name(verdict)},
                {"micro_log_odds", std::int64_t{std::llround(1e6 * log_odds)}},
                {"message_id", mail.message_id},
                {"sender_kind", sender_names.to_value(mail.sender)},
                {"origin", mail.domain},
                {"date", to_value(mail.date)},
                {"by_rule", to_flag(by_rule)},
                {"sender", to_nullable(mail.summary.from)},
                {"subject", to_nullable(mail.summary.subject)}});
    insert_row(sql, "verdict_tokens", {{"serial", serial}, {"tokens", to_value(mail.tokens)}});
  }
  const std::int64_t first_retained =
      query_serial(
          sql,
          "SELECT serial FROM verdicts WHERE serial > $1 AND time >= $2 ORDER BY serial LIMIT 1",
          {serial - max_verdict_count, std::time(nullptr) - max_verdict_age_seconds})
          .value_or(serial + 1);
  count_corrections(sql, first_retained, days);
  add_days(sql, days);
  sql.defer_statement("DELETE FROM verdicts WHERE serial < $1", {first_retained});
  sql.defer_statement("DELETE FROM verdict_tokens WHERE serial < $1", {first_retained});
}

Listing<PastVerdict> select_verdicts(Connection& sql, const VerdictFilter& filter,
                                     bool has_summaries) {
  const std::string search = to_folded(filter.search);
  std::vector<std::pair<std::int64_t, PastVerdict>> found;  // With their serials.
  // A label costs up to four index searches, so read it for every entry only if `filter` needs it.
  sql.run_query(format_text("SELECT *, {} FROM verdicts WHERE time >= $1 ORDER BY serial DESC",
                            filter.sorts_by_uncertainty ? make_user_label_column(sql) : "NULL"),
                {std::time(nullptr) - max_verdict_age_seconds}, [&](const Row& row) {
                  PastVerdict past = parse_past_verdict(row, has_summaries);
                  if (filter.verdict && filter.verdict != past.verdict) return;
                  if (filter.model && filter.model != past.requested_model) return;
                  if (filter.sorts_by_uncertainty && (past.user_label || past.by_rule)) return;
                  if (!search.empty() && !matches_search(past, row.get_bytes("message_id"), search))
                    return;
                  found.emplace_back(row.get_integer("serial"), std::move(past));
                });
  if (filter.sorts_by_uncertainty) {
    std::ranges::sort(found, {}, [](const auto& entry) {
      return std::pair(std::abs(entry.second.log_odds), -entry.second.time);
    });
  }
  const std::size_t total = found.size();
  found.resize(std::min(total, filter.limit));
  const std::string query =
      format_text("SELECT {} FROM verdicts WHERE serial = $1", make_user_label_column(sql));
  for (auto& [serial, past] : found) {
    sql.defer_statement(query, {serial}, [&past](const Row& row) {
      past.user_label = parse_label(row.get_bytes("user_label"));
    });
  }
  sql.flush_statements();
  return {{std::from_range, found | std::views::values | std::views::as_rvalue}, total};
}

void count_corrections(Connection& sql, std::int64_t serial, Days& days) {
  sql.run_query(
      format_text("SELECT time, verdict, {} FROM verdicts WHERE serial < $1",
                  make_user_label_column(sql)),
      {serial}, [&](const Row& row) {
        const std::optional<Label> user_label = parse_label(row.get_bytes("user_label"));
        if (!user_label || (user_label == Label::spam) == (row.get_bytes("verdict") == "spam"))
          return;
        ++get_day(days, row.get_integer("time")).corrected[*user_label];
      });
}

bool has_stored_summaries(Connection& sql) {
  return query_serial(
             sql, "SELECT serial FROM verdicts WHERE COALESCE(sender, subject) IS NOT NULL LIMIT 1",
             {})
      .has_value();
}

void erase_summaries(Connection& sql) {
  sql.defer_statement("UPDATE verdicts SET sender = NULL, subject = NULL", {});
}

std::vector<Features> select_unlabelled(Connection& sql, std::string_view model, Label label,
                                        std::int64_t count) {
  std::vector<Features> found;
  std::set<Digest> ids;
  sql.run_query(make_message_query(
                    model == shared_model ? "model = $2 AND verdict = $3 AND by_rule IS NULL"
                                          : "asked = $2 AND verdict = $3 AND by_rule IS NULL",
                    format_text("WHERE {} IS NULL", make_label_query(sql, "latest", "$2", "TRUE"))),
                {count, model, get_name(label)}, [&](const Row& row) {
                  if (ids.insert(read_digest(row, "id")).second)
                    found.push_back(parse_features(row));
                });
  return found;
}

std::optional<Features> select_message(Connection& sql, const Digest& id) {
  std::optional<Features> found;
  sql.run_query(make_message_query("id = $2"), {1, to_value(id)},
                [&](const Row& row) { found = parse_features(row); });
  return found;
}

}  // namespace hamlet::storage
