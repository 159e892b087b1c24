add_languages('cpp', native: false)

# Debian ships no pkg-config files for SSW and WFA2.
wfa2 = declare_dependency(dependencies: cc.find_library('wfa2'),
  compile_args: ['-isystem', get_option('wfa2_include')])
peers = [dependency('parasail-1'), dependency('edlib-1'), cc.find_library('ssw'), wfa2]

kernel_benchmarks = executable('kernels', 'kernels.c', 'peers.c', 'shim.cc',
  c_args: '-DSWATHE_PROGRAM="@0@"'.format(swathe.full_path()),
  dependencies: [internal_dep, dependency('benchmark'), peers])
benchmark('kernels', kernel_benchmarks, depends: swathe, timeout: 0)

executable('in-memory', 'mapping/in-memory.c', dependencies: swathe_dep)
executable('calls', 'calls.c', dependencies: [swathe_dep, dependency('libdivsufsort')])
