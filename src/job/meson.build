library_sources += files(
  'check.c', 'contigs.c', 'header.c', 'header_text.c', 'lane_run.c', 'merge.c', 'notices.c', 'run.c',
  'input/extras.c', 'input/lane.c', 'input/paths.c', 'input/unaligned.c',
  'format/bam.c', 'format/paf.c', 'format/sam.c',
  'finish/duplicates.c', 'finish/held.c', 'finish/libraries.c', 'finish/report.c', 'finish/report_json.c',
  'finish/report_page.c', 'finish/sink.c', 'finish/statistics.c',
  'shard/identity.c', 'shard/label.c', 'shard/ranges.c', 'shard/set.c',
)
