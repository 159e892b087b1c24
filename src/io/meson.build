library_sources += files(
  'alignment_reader.c', 'alignment_writer.c', 'bam.c', 'bgzf.c', 'cram.c', 'database.c', 'file.c', 'lines.c',
  'output.c', 'printer.c', 'reader.c', 'scratch.c', 'source.c', 'svg.c', 'table.c', 'window.c',
  'sort/entry.c', 'sort/runs.c', 'sort/sorter.c',
)
