swathe = executable('swathe', install: true, dependencies: internal_dep, sources: files(
  'align.c',
  'bench.c',
  'bwt.c',
  'columns.c',
  'command.c',
  'commands.c',
  'completions.c',
  'console.c',
  'distance.c',
  'dnds.c',
  'find.c',
  'graph.c',
  'hmm.c',
  'hmm_align.c',
  'hmm_build.c',
  'hmm_compare.c',
  'hmm_general.c',
  'hmm_search.c',
  'index.c',
  'main.c',
  'manual.c',
  'map.c',
  'matrix.c',
  'merge.c',
  'msa.c',
  'quant.c',
  'repeats.c',
  'motif_find.c',
  'motif_scan.c',
  'search.c',
  'tree.c',
))

if meson.can_run_host_binaries()
  foreach made : [
    ['swathe.1', ['--manual'], get_option('mandir') / 'man1'],
    ['swathe.bash', ['--completions', 'bash'], get_option('datadir') / 'bash-completion/completions'],
    ['_swathe', ['--completions', 'zsh'], get_option('datadir') / 'zsh/site-functions'],
    ['swathe.fish', ['--completions', 'fish'], get_option('datadir') / 'fish/vendor_completions.d'],
  ]
    custom_target(made[0], output: made[0], command: [swathe, made[1]], capture: true, install: true,
      install_dir: made[2])
  endforeach
endif
