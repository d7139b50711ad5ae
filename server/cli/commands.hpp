#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "server/cli/settings.hpp"

namespace hamlet::cli {

struct OptionGroup {
  std::string_view title;
  std::vector<std::string_view> names;
};

struct Command {
  std::string_view name;
  std::string_view summary;
  std::string_view operands;  ///< For the usage line. Empty if the command takes none.
  std::string_view details;
  std::vector<OptionGroup> options;
  void (*run)(const Settings&) = nullptr;  ///< Throws on failure.

  bool accepts_option(std::string_view option) const;
};

std::span<const Command> get_commands();

void run_serve(const Settings& settings);
void run_train(const Settings& settings);
void run_classify(const Settings& settings);
void run_filter(const Settings& settings);
void run_forget(const Settings& settings);
void run_evaluate(const Settings& settings);
void run_history(const Settings& settings);
void run_label(const Settings& settings);
void run_trainings(const Settings& settings);
void run_undo(const Settings& settings);
void run_senders(const Settings& settings);
void run_models(const Settings& settings);
void run_backup(const Settings& settings);
void run_copy(const Settings& settings);
void run_check(const Settings& settings);

/// Called after any failure of `filter`. Copies the message unmodified to standard output, unless
/// output has begun, so that a caller that ignores the exit status does not lose the message.
void copy_unfiltered_message();

}  // namespace hamlet::cli
