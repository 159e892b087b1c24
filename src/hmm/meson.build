library_sources += files(
  'align.c', 'build.c', 'calibrate.c', 'cascade.c', 'compare.c', 'counts.c', 'domains.c', 'estimate.c',
  'expected.c', 'global.c', 'hits.c', 'match.c', 'mixture.c', 'mixture_file.c',
  'mixture_fit.c', 'model.c', 'read.c', 'scores.c', 'search.c', 'write.c',
  'general/decode.c', 'general/graph.c', 'general/json.c', 'general/levels.c', 'general/model.c', 'general/train.c',
  'general/walk.c',
)
