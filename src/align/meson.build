library_sources += files(
  'read_fit.c',
)
