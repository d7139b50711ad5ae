#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <variant>
#include <vector>

#include "storage/sample.hpp"
#include "storage/training_log.hpp"

/// The changes that can be made to a model's samples. Two constraints hold after each: a
/// pseudo-label never replaces a user's label, and is deleted when its parent's label changes.
namespace hamlet {

/// Stores a user-labelled sample. It replaces any pseudo-label with the same Message-ID, since a
/// mail server may have altered the message, and so its id, after it was classified.
struct PutSample {
  Sample sample;
  std::optional<Digest> alias_id{};  ///< If a sample has this id, that one is relabelled.
  bool updates_domain = false;  ///< Whether a duplicate sets the domain, which format 2 guessed.
};

/// Sets the label of sample `id`, if it exists.
struct RelabelSample {
  Digest id;
  Label label = Label::ham;
};

struct DeleteSample {
  Digest id;
  std::optional<Digest> alias_id{};  ///< If a sample has this id, that one is deleted.
};

/// Stores a pseudo-labelled sample, unless its id is taken.
struct AddPseudoLabel {
  Sample sample;
};

/// Deletes sample `id`, if it is pseudo-labelled.
struct DeletePseudoLabel {
  Digest id;
};

/// Sets message `id` to the state that it would have without the trainings `training_ids`.
struct RevertSample {
  Digest id;
  std::shared_ptr<const std::set<std::int64_t>> training_ids;
};

using Mutation = std::variant<PutSample, RelabelSample, DeleteSample, AddPseudoLabel,
                              DeletePseudoLabel, RevertSample>;

/// Returns how many token counts `mutation` changes, or a typical number if that needs a read.
inline std::int64_t estimate_token_count(const Mutation& mutation) {
  constexpr std::int64_t typical_count = 500;
  const auto* put = std::get_if<PutSample>(&mutation);
  return put ? std::ssize(put->sample.tokens) : typical_count;
}

struct WriteBatch {
  std::string model;
  std::vector<Mutation> mutations{};
  /// What the batch is logged under, so that it can be undone. nullopt makes it permanent. Pass on
  /// the id from one batch's result to log several as one training.
  std::optional<TrainingRecord> training{};
};

/// What a mutation did to a message's user label.
enum class Outcome : std::uint8_t { learned, relabelled, duplicate, forgotten, unknown };

constexpr Outcome get_outcome(std::optional<Label> old_label, std::optional<Label> new_label) {
  if (!new_label) return old_label ? Outcome::forgotten : Outcome::unknown;
  if (!old_label) return Outcome::learned;
  return old_label == new_label ? Outcome::duplicate : Outcome::relabelled;
}

/// When lookups reflect a committed batch.
enum class ApplyMode : std::uint8_t {
  sync,   ///< On return.
  async,  ///< A large batch is counted while the next is written. The last one must be `sync`.
};

}  // namespace hamlet
