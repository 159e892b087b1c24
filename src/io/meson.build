library_sources += files('output.c', 'reader.c', 'source.c')
