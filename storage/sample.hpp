#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "classifier/digest.hpp"
#include "classifier/label.hpp"
#include "classifier/mail/recipients.hpp"
#include "classifier/tokens/token.hpp"

namespace hamlet {

/// A training sample. Times are in seconds since 1970.
struct Sample {
  Digest id;
  Label label = Label::ham;
  LabelSource source = LabelSource::user;
  std::optional<Digest> parent_id{};   ///< The correction that a pseudo-label was added with.
  std::optional<DomainHash> domain{};  ///< nullopt in format 1.
  std::optional<std::int64_t> date{};
  std::string message_id{};
  std::string location{};  ///< Such as "inbox.mbox message 3".
  std::vector<Token> tokens{};
  std::int64_t tokenizer = tokenizer_version;

  // The store sets these.
  std::int64_t trained_at = 0;
  std::int64_t token_set_id = 0;  ///< Greater for tokens that were stored later.
  std::int64_t training_id = 0;   ///< The training that set the label, or 0.
};

/// Returns the label of `sample`, unless that is null or pseudo-labelled.
inline std::optional<Label> get_user_label(const Sample* sample) {
  if (sample == nullptr || sample->source == LabelSource::pseudo) return std::nullopt;
  return sample->label;
}

}  // namespace hamlet
