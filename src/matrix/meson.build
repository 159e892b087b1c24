library_sources += files('build.c', 'counts.c', 'evolve.c', 'pam.c')
