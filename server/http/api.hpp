#pragma once

#include "server/http/route.hpp"
#include "server/metrics.hpp"
#include "server/service/classifier.hpp"
#include "server/training/trainer.hpp"
#include "storage/store.hpp"

/// The route tables, which openapi.json describes. Arguments must outlive the returned routes.
namespace hamlet::http {

/// /v1/classify, /v1/classify/batch and /v1/filter.
Routes make_verdict_routes(const service::Classifier& classifier);

/// /v1/train, /v1/forget, /v1/prune and /v1/messages.
Routes make_training_routes(const training::Trainer& trainer);

/// /v1/model, /v1/models, /v1/evaluation and /v1/backup.
Routes make_model_routes(Store& store, const service::ClassifierConfig& classifier_config);

/// /v1/verdicts, /v1/trainings and /v1/senders.
Routes make_admin_routes(Store& store, const training::Trainer& trainer);

/// /healthz, /metrics and /openapi.json. If `has_token`, /healthz, which needs no token, omits the
/// database's location.
Routes make_operator_routes(const Store& store, Metrics& metrics, bool has_token);

}  // namespace hamlet::http
