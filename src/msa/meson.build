library_sources += files('chain.c', 'closure.c', 'combine.c', 'consistency.c', 'cuts.c', 'distances.c', 'exact.c',
  'family.c', 'group.c', 'guide.c', 'hmm.c', 'model.c', 'msa.c', 'pairer.c', 'progressive.c', 'rows.c', 'scoring.c',
  'segments.c', 'support.c')
