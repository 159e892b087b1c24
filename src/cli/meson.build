swathe = executable('swathe', install: true, dependencies: internal_dep, sources: files(
  'align.c',
  'bench.c',
  'command.c',
  'commands.c',
  'console.c',
  'index.c',
  'main.c',
  'map.c',
  'merge.c',
))
