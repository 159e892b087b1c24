library_sources += files(
  'aligner.c',
  'calibrate.c',
  'dot_plot.c',
  'files.c',
  'guess.c',
  'near.c',
  'read_fit.c',
  'report.c',
  'schedule.c',
  'swept.c',
  'table.c',
  'view.c',
)
