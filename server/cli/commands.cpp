#include "server/cli/commands.hpp"

#include <algorithm>

namespace hamlet::cli {
namespace {

OptionGroup make_general_group(std::vector<std::string_view> names) {
  names.insert(names.end(), {"db", "config"});
  return {"Options", std::move(names)};
}

OptionGroup make_verdict_group() { return {"Verdicts", {"prior", "spam-cutoff", "ham-cutoff"}}; }

OptionGroup make_corpus_group() {
  return {"Corpus format",
          {"attached", "charset", "label-column", "text-column", "subject-column"}};
}

OptionGroup make_client_group(bool needs_full_token) {
  OptionGroup group{"Through a server", {"server", "timeout", "ca-file", "token", "token-file"}};
  if (!needs_full_token) {
    group.names.insert(group.names.end(), {"classify-token", "classify-token-file"});
  }
  return group;
}

Command make_serve_command() {
  return {
      "serve",
      "Run the server",
      "",
      "Creates the database if necessary, logs to standard error, and stops on SIGTERM.\n\n"
      "  hamlet serve --db /var/lib/hamlet/hamlet.db --milter 127.0.0.1:8426",
      {make_general_group({"listen", "token", "token-file", "classify-token", "classify-token-file",
                           "verdict-log", "anonymous-history", "provisional", "threads"}),
       make_verdict_group(),
       {"The milter, for Postfix",
        {"milter", "milter-allow", "milter-user-models", "milter-reject"}},
       {"The spamd protocol", {"spamd", "spamd-allow", "spamd-tell", "spamd-user-models"}},
       {"The rspamd protocol", {"rspamd", "rspamd-allow"}},
       {"Limits",
        {"max-connections", "max-buffered-bytes", "max-upload-bytes", "write-queue", "idle-timeout",
         "stall-timeout", "personal-memory"}}},
      run_serve};
}

Command make_train_command() {
  return {"train",
          "Train a model on ham and spam",
          "",
          "A PATH is a message, an mbox, a Maildir, a directory, an archive, a table (CSV, JSON),\n"
          "or - for standard input. A duplicate message counts once. To correct a wrong label,\n"
          "train on the message again with the other label.\n\n"
          "  hamlet train --ham ~/Maildir --spam ~/Maildir/.Junk\n"
          "  hamlet train --spam - < message.eml",
          {make_general_group({"ham", "spam", "labelled", "dry-run", "provisional", "model", "user",
                               "json", "threads"}),
           make_corpus_group(), make_client_group(true)},
          run_train};
}

Command make_classify_command() {
  return {"classify",
          "Print a verdict for each message",
          "[PATH...]",
          "Prints a line for each message: verdict, probability of spam, id and location. With no\n"
          "PATH it reads standard input. It exits 0 whatever the verdicts.\n\n"
          "  hamlet classify --explain 5 message.eml",
          {make_general_group({"explain", "scoring", "model", "json", "threads"}),
           make_verdict_group(), make_corpus_group(), make_client_group(false)},
          run_classify};
}

Command make_filter_command() {
  return {
      "filter",
      "Copy a message from standard input to output, adding its verdict",
      "",
      "Adds X-Spam-Flag, X-Spam-Score and X-Spam-Status. On any failure it passes the message\n"
      "on unchanged and exits 75, which tells a mail server to try again later.\n\n"
      "  hamlet filter --server http://127.0.0.1:8425 < message.eml",
      {make_general_group({"scoring", "model"}), make_verdict_group(), make_client_group(false)},
      run_filter};
}

Command make_forget_command() {
  return {
      "forget",
      "Remove training samples from a model",
      "[PATH...]",
      "Select the messages in one way: by PATH (- for standard input), by id, or by age.\n"
      "By age, it forgets the same fraction of ham and of spam, and leaves a ready model ready.\n\n"
      "  hamlet forget message.eml\n"
      "  hamlet forget --older-than 730d",
      {make_general_group(
           {"id", "older-than", "keep-newest", "dry-run", "model", "user", "json", "threads"}),
       make_corpus_group(), make_client_group(true)},
      run_forget};
}

Command make_evaluate_command() {
  return {
      "evaluate",
      "Measure accuracy on the model or on a labelled corpus",
      "[CORPUS...]",
      "With no CORPUS it runs leave-one-out cross-validation on the training samples. With one,\n"
      "it starts from an empty model, and classifies each message before training on it; the\n"
      "database is not used. With --no-learning, the current model classifies the corpus.\n\n"
      "  hamlet evaluate\n"
      "  hamlet evaluate corpus.tar.xz\n"
      "  hamlet evaluate --no-learning --ham new-ham.mbox --spam new-spam.mbox",
      {make_general_group(
           {"ham", "spam", "labelled", "no-learning", "ham-lost", "mislabelled", "model", "json"}),
       make_verdict_group(), make_corpus_group()},
      run_evaluate};
}

std::vector<Command> make_commands() {
  return {
      make_serve_command(),
      make_train_command(),
      make_classify_command(),
      make_filter_command(),
      make_forget_command(),
      make_evaluate_command(),
      {"history",
       "List a server's recent verdicts",
       "[TEXT...]",
       "Prints time, verdict, probability, id, model, sender and subject, newest first. TEXT is\n"
       "searched for.\n\n"
       "  hamlet history --verdict spam invoice",
       {make_general_group({"verdict", "least-sure", "daily", "limit", "model", "json"}),
        make_client_group(true)},
       run_history},
      {"label",
       "Label messages by id, from the history or the model",
       "ham|spam ID...",
       "An ID is as in hamlet history, or in X-Spam-Status.",
       {make_general_group({"provisional", "model", "user", "json"}), make_client_group(true)},
       run_label},
      {"trainings",
       "List the trainings that can be undone",
       "",
       "  hamlet trainings --user ann --since 2d",
       {make_general_group({"user", "since", "limit", "model", "json"}), make_client_group(true)},
       run_trainings},
      {"undo",
       "Revert a training, or all of a user's recent trainings",
       "[TRAINING]",
       "Restores the previous labels, except where a later training changed them.\n\n"
       "  hamlet undo 412\n"
       "  hamlet undo --user ann --since 2d --dry-run",
       {make_general_group({"user", "since", "dry-run", "model", "json"}), make_client_group(true)},
       run_undo},
      {"senders",
       "List, set or delete allowlist and blocklist rules",
       "[list | ham|spam|delete SENDER...]",
       "A SENDER is an address or an @domain. With --model, the rule applies only to that user.\n\n"
       "  hamlet senders ham boss@example.org",
       {make_general_group({"model", "json"}), make_client_group(true)},
       run_senders},
      {"models",
       "List the models, or delete a personal one",
       "[list | delete NAME]",
       "  hamlet models delete alice@example.org",
       {make_general_group({"json"})},
       run_models},
      {"backup",
       "Write a consistent copy of the database, even while serving",
       "FILE",
       "FILE must not exist. It is a complete database: to restore it, see hamlet copy.\n\n"
       "  hamlet backup /var/backups/hamlet.db",
       {make_general_group({})},
       run_backup},
      {"copy",
       "Copy a database to or from PostgreSQL, or restore a backup",
       "[FROM] TO",
       "FROM is --db unless it is given. TO is a new file or an empty PostgreSQL database.\n\n"
       "  hamlet copy hamlet.db postgresql://hamlet@db.example.org/hamlet",
       {make_general_group({})},
       run_copy},
      {"check",
       "Recount every model from its stored messages",
       "",
       "Changes nothing, and may run while serving. Exits 65 if a count is wrong.",
       {make_general_group({})},
       run_check}};
}

}  // namespace

bool Command::accepts_option(std::string_view option) const {
  return std::ranges::any_of(options, [&](const OptionGroup& group) {
    return std::ranges::contains(group.names, option);
  });
}

std::span<const Command> get_commands() {
  static const std::vector<Command> commands = make_commands();
  return commands;
}

}  // namespace hamlet::cli
