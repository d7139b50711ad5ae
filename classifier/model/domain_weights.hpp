#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "classifier/label.hpp"
#include "classifier/mail/recipients.hpp"

/// Chooses and weights the samples that a calibration is fitted to.
///
/// Ham and spam from different sites are separable by their headers alone, so their scores make a
/// model look more accurate than it is. A sample is *matched* if its recipient domain also has
/// samples of the other label, and the unmatched ones get a small share of the weight.
namespace hamlet {

struct SampleDomain {
  Label label = Label::ham;
  std::optional<DomainHash> domain{};  ///< nullopt, as in format 1, matches every domain.
};

struct DomainWeights {
  struct Entry {
    std::size_t sample_index = 0;
    double weight = 1;
  };

  std::vector<Entry> entries{};
  /// False if a label has too few matched samples. All entries then weigh alike.
  bool is_weighted = false;
  /// The share of a label's samples that is matched: the lower if `is_weighted`, else the higher.
  /// It is 0 if the labels have no domain in common.
  double matched_share = 0;
};

/// Takes a bounded number of `samples`, preferring those that come first.
DomainWeights compute_domain_weights(std::span<const SampleDomain> samples);

}  // namespace hamlet
