library_sources += files('arena.c', 'array.c', 'error.c', 'machine.c', 'pipeline.c', 'version.c')
