library_sources += files('adapter.c', 'circle.c', 'compare.c', 'encode.c', 'errors.c', 'extend.c', 'haplotypes.c',
  'insert.c', 'ladder.c', 'learn.c', 'mapper.c',
  'pair.c', 'phred.c', 'place.c', 'profile.c', 'proof.c', 'record.c', 'rescue.c', 'seed.c', 'select.c', 'vote.c',
  'weigh.c')
