library_sources += files('cases.c', 'compare.c', 'memory_cases.c', 'run.c', 'workload.c')
