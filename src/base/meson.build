library_sources += files(
  'arena.c', 'array.c', 'block_progress.c', 'error.c', 'machine.c', 'pipeline.c', 'triangle_rows.c', 'version.c',
)
