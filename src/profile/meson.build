library_sources += files('pattern.c', 'profile.c')
library_sources += files('alignment.c', 'blocks.c', 'phylip.c', 'read.c', 'write.c')
