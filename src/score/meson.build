library_sources += files(
  'alphabet.c',
  'builtin.c',
  'census.c',
  'genetic.c',
  'iupac.c',
  'matrix.c',
  'published.c',
  'read.c',
  'statistics.c',
  'words.c',
)
