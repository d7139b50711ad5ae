#include "server/cli/options.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <ranges>

#include "classifier/text/format.hpp"
#include "server/cli/config_file.hpp"
#include "server/cli/values.hpp"
#include "server/service/arguments.hpp"
#include "server/training/trainer.hpp"

namespace hamlet::cli {
namespace {

using enum OptionKind;
using Text = const std::string&;

constexpr unsigned max_threads = 1024;

std::string append_default(std::string_view help, const auto& value, std::string_view unit = "") {
  return format_text("{} [{}{}]", help, value, unit);
}

void append_list(std::vector<std::string>& items, Text text) {
  for (Text item : split_list(text)) items.push_back(item);
}

std::vector<Option> make_general_options(const Settings& defaults) {
  return {
      {"config", single, "FILE", append_default("Read options from this file", system_config_path),
       [](Settings& /*settings*/, Text /*path*/) {}},
      {"db", single, "FILE|URL",
       append_default("SQLite file or postgresql:// URL", defaults.serve.store.location),
       [](Settings& s, Text text) { s.serve.store.location = text; }},
      {"model", single, "NAME", "A personal model, usually an address [shared]",
       [](Settings& s, Text text) { s.classify_options.model = service::ModelName(text); }},
      {"server", single, "URL", "Use this http:// or https:// server instead of --db",
       [](Settings& s, Text text) { s.client.url = text; }},
      {"timeout", single, "TIME",
       append_default("How long to wait for a reply", defaults.client.timeout.count(), "s"),
       [](Settings& s, Text text) { s.client.timeout = parse_duration(text); }},
      {"ca-file", single, "FILE", "Trust these certificates instead of the system's",
       [](Settings& s, Text text) { s.client.ca_file = text; }},
      {"token", secret, "", "", [](Settings& s, Text text) { s.token.value = text; }},
      {"token-file", single, "FILE", "Contains the full-access token; or set HAMLET_TOKEN",
       [](Settings& s, Text text) { s.token.file = text; }},
      {"classify-token", secret, "", "",
       [](Settings& s, Text text) { s.classify_token.value = text; }},
      {"classify-token-file", single, "FILE",
       "Contains the classify-only token; or set HAMLET_CLASSIFY_TOKEN",
       [](Settings& s, Text text) { s.classify_token.file = text; }},
      {"threads", single, "N", "Worker threads [one for each core]",
       [](Settings& s, Text text) {
         s.serve.classifier_config.threads = parse_count(text, 0, max_threads);
       }},
      {"json", flag, "", "Print JSON, as the HTTP API does",
       [](Settings& s, Text text) { s.prints_json = parse_flag(text); }},
  };
}

std::vector<Option> make_verdict_options(const Settings& defaults) {
  const service::ClassifierConfig& classifier_config = defaults.serve.classifier_config;
  return {
      {"prior", single, "P",
       append_default("The fraction of your mail that is spam", classifier_config.prior),
       [](Settings& s, Text text) {
         s.serve.classifier_config.prior = *(s.classify_options.prior = parse_fraction(text));
       }},
      {"spam-cutoff", single, "P",
       append_default("Spam at this probability and above", classifier_config.cutoffs.spam),
       [](Settings& s, Text text) {
         s.serve.classifier_config.cutoffs.spam = parse_fraction(text);
       }},
      {"ham-cutoff", single, "P",
       append_default("Ham at this probability and below", classifier_config.cutoffs.ham),
       [](Settings& s, Text text) {
         s.serve.classifier_config.cutoffs.ham = parse_fraction(text);
       }},
      {"provisional", single, "N",
       append_default("Spam that a correction may self-train on, with half as many ham",
                      classifier_config.max_pseudo_labels),
       [](Settings& s, Text text) {
         s.serve.classifier_config.max_pseudo_labels = parse_count(text, 0, 100);
       }},
      {"scoring", single, "NAME", "tempered, or textbook naive Bayes [tempered]",
       [](Settings& s, Text text) { s.classify_options.scoring = service::parse_scoring(text); }},
      {"explain", single, "N|all", "Show the strongest tokens and their weights",
       [](Settings& s, Text text) { s.classify_options.explain = service::parse_explain(text); }},
      {"ham-lost", single, "RATE",
       append_default("Find the cut-off for this false positive rate",
                      defaults.evaluation.false_positive_rate),
       [](Settings& s, Text text) { s.evaluation.false_positive_rate = parse_fraction(text); }},
      {"no-learning", flag, "", "Classify the corpus with the current model",
       [](Settings& s, Text text) { s.is_holdout_evaluation = parse_flag(text); }},
      {"mislabelled", single, "N",
       "How many likely mislabelled samples to list [20; 2% with --json]",
       [](Settings& s, Text text) { s.evaluation.mislabelled = parse_count(text, 0); }},
  };
}

std::vector<Option> make_corpus_options() {
  return {
      {"ham", list, "PATH...", "Legitimate mail",
       [](Settings& s, Text text) { s.paths.ham.push_back(text); }},
      {"spam", list, "PATH...", "Spam",
       [](Settings& s, Text text) { s.paths.spam.push_back(text); }},
      {"labelled", list, "PATH...", "Corpora that contain their own labels",
       [](Settings& s, Text text) { s.labelled_paths.push_back(text); }},
      {"attached", flag, "", "Read the attached messages instead of the enclosing one",
       [](Settings& s, Text text) { s.corpus_options.attached = parse_flag(text); }},
      {"charset", single, "NAME", "Charset of tables and plain text, such as windows-1252 [UTF-8]",
       [](Settings& s, Text text) { s.corpus_options.charset = text; }},
      {"label-column", single, "NAME", "A table's label column, if it is ambiguous",
       [](Settings& s, Text text) { s.corpus_options.label_column = text; }},
      {"text-column", single, "NAME", "A table's text column",
       [](Settings& s, Text text) { s.corpus_options.text_column = text; }},
      {"subject-column", single, "NAME", "A table's subject column",
       [](Settings& s, Text text) { s.corpus_options.subject_column = text; }},
      {"dry-run", flag, "", "Report what would happen, and change nothing",
       [](Settings& s, Text text) { s.is_dry_run = parse_flag(text); }},
      {"id", list, "ID...", "Messages by id, as in X-Spam-Status",
       [](Settings& s, Text text) {
         for (Text item : split_list(text)) s.ids.push_back(service::parse_id(item));
       }},
      {"older-than", single, "AGE", "Training samples older than this, such as 365d",
       [](Settings& s, Text text) { s.retention.age = parse_age(text); }},
      {"keep-newest", single, "N", "All but the N newest training samples",
       [](Settings& s, Text text) { s.retention.newest = parse_count(text); }},
  };
}

std::vector<Option> make_history_options(const Settings& defaults) {
  return {
      {"anonymous-history", flag, "", "Keep no senders or subjects in the history",
       [](Settings& s, Text text) { s.serve.store.keeps_summaries = !parse_flag(text); }},
      {"verdict", single, "VERDICT", "Only ham, unsure or spam",
       [](Settings& s, Text text) { s.verdict = service::parse_verdict(text); }},
      {"least-sure", flag, "", "Only unlabelled messages, most uncertain first",
       [](Settings& s, Text text) { s.sorts_by_uncertainty = parse_flag(text); }},
      {"daily", flag, "", "Count each day's verdicts and corrections",
       [](Settings& s, Text text) { s.shows_daily_counts = parse_flag(text); }},
      {"limit", single, "N", append_default("How many to list", defaults.limit),
       [](Settings& s, Text text) { s.limit = parse_count(text); }},
      {"user", single, "NAME", "The user who made the training",
       [](Settings& s, Text text) { s.user = text; }},
      {"since", single, "AGE", "Only trainings newer than this, such as 2d",
       [](Settings& s, Text text) { s.since = parse_age(text); }},
  };
}

std::vector<Option> make_listener_options(const ServeSettings& defaults) {
  return {
      {"listen", single, "ADDRESS:PORT",
       append_default("For HTTP; beyond loopback it needs a token", defaults.listen),
       [](Settings& s, Text text) { s.serve.listen = text; }},
      {"verdict-log", flag, "", "Log each verdict's id, Message-ID, model and score",
       [](Settings& s, Text text) { s.serve.verdict_log = parse_flag(text); }},
      {"milter", single, "ADDRESS:PORT",
       "Serve the milter protocol, such as on 127.0.0.1:8426 or unix:PATH",
       [](Settings& s, Text text) { s.serve.milter.listen = text; }},
      {"milter-allow", list, "NETWORK...",
       "Allowlist of clients besides loopback, such as 192.0.2.0/24",
       [](Settings& s, Text text) { append_list(s.serve.milter.allow, text); }},
      {"milter-user-models", flag, "", "Let a single recipient's address select a personal model",
       [](Settings& s, Text text) { s.serve.milter.user_models = parse_flag(text); }},
      {"milter-reject", single, "SCORE", "Reject spam at this score and above, such as 10 [never]",
       [](Settings& s, Text text) { s.serve.milter.reject = parse_score(text); }},
      {"rspamd", single, "ADDRESS:PORT", "Serve the rspamd protocol, such as on 127.0.0.1:11333",
       [](Settings& s, Text text) { s.serve.rspamd.listen = text; }},
      {"rspamd-allow", list, "NETWORK...", "Allowlist of clients that need no password to classify",
       [](Settings& s, Text text) { append_list(s.serve.rspamd.allow, text); }},
      {"spamd", single, "ADDRESS:PORT", "Serve the spamd protocol, such as on 127.0.0.1:783",
       [](Settings& s, Text text) { s.serve.spamd.listen = text; }},
      {"spamd-allow", list, "NETWORK...",
       "Allowlist of clients besides loopback, such as 192.0.2.0/24",
       [](Settings& s, Text text) { append_list(s.serve.spamd.allow, text); }},
      {"spamd-tell", flag, "", "Let its clients train and forget, with no token",
       [](Settings& s, Text text) { s.serve.spamd.tell = parse_flag(text); }},
      {"spamd-user-models", flag, "", "Let its User header select a personal model",
       [](Settings& s, Text text) { s.serve.spamd.user_models = parse_flag(text); }},
  };
}

std::vector<Option> make_limit_options(const ServeSettings& defaults) {
  const net::Limits& limits = defaults.limits;
  return {
      {"max-connections", single, "N", append_default("Concurrent connections", limits.connections),
       [](Settings& s, Text text) { s.serve.limits.connections = parse_count(text); }},
      {"max-buffered-bytes", single, "SIZE",
       append_default("Memory for all requests and replies", limits.buffered_bytes >> 20U, "M"),
       [](Settings& s, Text text) { s.serve.limits.buffered_bytes = parse_size(text); }},
      {"max-upload-bytes", single, "SIZE",
       append_default("Size of one corpus, spooled to TMPDIR", defaults.limits.upload_bytes >> 30U,
                      "G"),
       [](Settings& s, Text text) { s.serve.limits.upload_bytes = parse_size(text); }},
      {"write-queue", single, "N",
       append_default("Writes queued for the database", limits.write_queue),
       [](Settings& s, Text text) { s.serve.limits.write_queue = parse_count(text); }},
      {"idle-timeout", single, "TIME",
       append_default("Between a client's requests", limits.idle_timeout.count(), "s"),
       [](Settings& s, Text text) { s.serve.limits.idle_timeout = parse_duration(text); }},
      {"stall-timeout", single, "TIME",
       append_default("Within a request or reply", limits.stall_timeout.count(), "s"),
       [](Settings& s, Text text) { s.serve.limits.stall_timeout = parse_duration(text); }},
      {"personal-memory", single, "SIZE",
       append_default("Cache size for personal models", defaults.store.personal_memory_bytes >> 20U,
                      "M"),
       [](Settings& s, Text text) { s.serve.store.personal_memory_bytes = parse_size(text); }},
  };
}

std::vector<Option> make_options() {
  const Settings defaults;
  return std::array{make_general_options(defaults),
                    make_verdict_options(defaults),
                    make_corpus_options(),
                    make_history_options(defaults),
                    make_listener_options(defaults.serve),
                    make_limit_options(defaults.serve)} |
         std::views::join | std::ranges::to<std::vector>();
}

}  // namespace

std::span<const Option> get_options() {
  static const std::vector<Option> options = make_options();
  return options;
}

const Option* find_option(std::string_view name) {
  std::string option_name(name);
  std::ranges::replace(option_name, '_', '-');
  const auto found = std::ranges::find(get_options(), option_name, &Option::name);
  return found == get_options().end() ? nullptr : &*found;
}

std::string get_variable_name(const Option& option) {
  std::string variable = "HAMLET_";
  for (const char c : option.name) variable += c == '-' ? '_' : static_cast<char>(std::toupper(c));
  return variable;
}

}  // namespace hamlet::cli
