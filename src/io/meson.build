library_sources += files('alignments.c', 'output.c', 'reader.c', 'source.c', 'svg.c')
