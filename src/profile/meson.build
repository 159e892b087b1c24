library_sources += files('pattern.c', 'profile.c')
