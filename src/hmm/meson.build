library_sources += files(
  'align.c', 'build.c', 'calibrate.c', 'cascade.c', 'coemission.c', 'compare.c', 'counts.c', 'domains.c', 'estimate.c',
  'expected.c', 'global.c', 'hits.c', 'match.c', 'mixture.c', 'model.c', 'read.c', 'scores.c', 'search.c', 'write.c',
  'general/decode.c', 'general/json.c', 'general/model.c', 'general/paths.c', 'general/train.c',
)
