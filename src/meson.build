library_deps = [
  dependency('htslib', version: '>=1.13'),
  declare_dependency(compile_args: '-DHTS_ALLOW_UNALIGNED=0'), # its headers' shortcut is undefined under clang
  dependency('jansson'),
  dependency('libisal'),
  dependency('libxxhash', version: '>=0.8'),
  dependency('openmp'),
  dependency('threads'),
  cc.find_library('m'),
]

library_sources = []
subdir('base')
subdir('io')
subdir('score')
subdir('align')
subdir('profile')
subdir('matrix')
subdir('phylo')
subdir('search')
subdir('hmm')
subdir('msa')
subdir('motif')
subdir('index')
subdir('map')
subdir('job')
subdir('kmer')
subdir('bench')

# The program and the tests link the objects directly, and so also reach what the shared library hides.
internal_library = static_library('swathe_internal', library_sources, include_directories: includes,
  dependencies: library_deps, link_whole: simd_library, pic: true, gnu_symbol_visibility: 'hidden')
internal_dep = declare_dependency(link_with: internal_library, include_directories: includes,
  dependencies: library_deps)

libswathe = shared_library('swathe', link_whole: internal_library, dependencies: library_deps,
  version: meson.project_version(), install: true)
swathe_dep = declare_dependency(link_with: libswathe, include_directories: public_includes)
meson.override_dependency('swathe', swathe_dep)
import('pkgconfig').generate(libraries: ['-L${libdir}', '-lswathe'], name: 'swathe', version: meson.project_version(),
  description: 'SIMD sequence alignment and read mapping')

subdir('cli')
