library_sources += files('builtin.c', 'matrix.c', 'read.c')
