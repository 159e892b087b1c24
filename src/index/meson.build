library_sources += files('buckets.c', 'build.c', 'cover.c', 'file.c', 'genome.c', 'index.c', 'phrases.c',
  'reference.c', 'sample.c', 'sort.c', 'store.c', 'text.c', 'ties.c', 'transform.c')
