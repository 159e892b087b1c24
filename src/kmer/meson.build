library_sources += files(
  'dna.c', 'stream.c',
  'find/files.c', 'find/finder.c', 'find/mems.c', 'find/patterns.c', 'find/probes.c',
  'suffix/bwt.c', 'suffix/bwt_file.c', 'suffix/dot.c', 'suffix/induce.c', 'suffix/prefixes.c', 'suffix/repeats.c',
  'suffix/repeats_files.c', 'suffix/tree.c', 'suffix/unique.c', 'suffix/valleys.c', 'suffix/walk.c',
  'graph/bins.c', 'graph/clean.c', 'graph/compact.c', 'graph/de_bruijn.c', 'graph/files.c', 'graph/graph.c',
  'graph/heads.c', 'graph/input.c', 'graph/join.c', 'graph/order.c', 'graph/pieces.c',
  'quant/build.c', 'quant/classes.c', 'quant/estimate.c', 'quant/files.c', 'quant/fragments.c', 'quant/pseudoalign.c',
  'quant/quantify.c', 'quant/saved.c', 'quant/trace.c', 'quant/transcripts.c',
)
