#pragma once

#include <cstdint>
#include <optional>

#include "classifier/label.hpp"
#include "classifier/model/calibration.hpp"
#include "classifier/model/frequencies.hpp"
#include "classifier/model/verdict.hpp"

namespace hamlet {

/// The state of a model apart from its token counts, which are the sum of all its samples.
struct ModelMetadata {
  PerLabel<std::int64_t> user_label_counts{};
  PerLabel<std::int64_t> pseudo_label_counts{};
  Calibration calibration{};

  /// If false, every verdict of the model is unsure.
  bool can_classify() const { return is_ready(user_label_counts) && calibration.matched_share > 0; }

  /// Whether it has enough ham and spam, but too few of them share a recipient domain.
  bool has_unmatched_labels() const { return is_ready(user_label_counts) && !can_classify(); }

  bool operator==(const ModelMetadata&) const = default;
};

/// A consistent snapshot of all that scoring one message needs from a model.
struct ModelView {
  Frequencies frequencies;
  ModelMetadata metadata;
  std::optional<Label> sender_override{};  ///< The label that a user gave all this sender's mail.
};

}  // namespace hamlet
