library_sources += files('build.c', 'counts.c', 'describe.c', 'evolve.c', 'pam.c')
