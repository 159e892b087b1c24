library_sources += files('header.c', 'input.c', 'run.c', 'sam.c')
