add_library(training STATIC
  batch_writer.cpp
  calibration_update.cpp
  corpus_evaluation.cpp
  maintainer.cpp
  pipeline.cpp
  retention.cpp
  self_training.cpp
  trainer.cpp)
target_link_libraries(training PUBLIC service)
