#pragma once

#include "classifier/model/model_view.hpp"
#include "classifier/tokens/tokenizer.hpp"

/// Per-user models. A user's sender override is stored in the counts of the sender's token, which
/// is the first token of a message.
namespace hamlet {

/// Whether a user's model classifies without the shared one, because that cannot.
bool is_standalone(const ModelMetadata& user, const ModelMetadata& shared);

/// Returns the view that scores `mail` for a user: the sum of both models, or a standalone `user`.
ModelView combine_models(ModelView shared, ModelView user, const Features& mail);

/// Whether labelling `mail` as spam should set a sender override. It should not if the body is spam
/// by itself, and was posted to a list or has a From address that also sends ham.
bool should_override_sender(const Features& mail, const ModelView& shared);

}  // namespace hamlet
