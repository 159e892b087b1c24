library_sources += files('join.c')
