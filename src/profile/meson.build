library_sources += files('pattern.c', 'profile.c')
library_sources += files('alignment.c', 'clustal_stockholm.c', 'phylip.c', 'read.c', 'write.c')
library_sources += files('background.c', 'columns.c', 'covariation.c', 'information.c', 'logo.c', 'reports.c')
