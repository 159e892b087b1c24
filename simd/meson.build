# Debian ships no simde.pc.
cc.has_header('simde/x86/avx2.h', required: true)

# Compiled once per vector tier. Each has a plain definition of the same name in scalar/.
vector_sources = [
  'band.c',
  'filters.c',
  'pairs.c',
  'reads.c',
  'scan.c',
  'windows.c',
]
# The shapes that pairs.c lists. scalar/pairs.c is the definition of them all.
shape_sources = ['diagonal.c', 'lanes.c', 'striped.c', 'tiles.c', 'wavefront.c']
# Plain C that gains from a tier's scalar instructions, such as POPCNT. Compiled for the scalar tier too.
word_sources = [
  'chain.c',
  'fm.c',
  'likeness.c',
  'posterior.c',
  'forward.c',
  'minimizers.c',
  'node_pairs.c',
  'sites.c',
]

avx2_flags = ['-mavx2', '-mbmi', '-mbmi2', '-mpopcnt']
tiers = {
  'x86_64': [
    ['sse41', '128', ['-msse4.1', '-mpopcnt']],
    ['avx2', '256', avx2_flags],
    ['avx512', '512', avx2_flags + ['-mavx512f', '-mavx512bw', '-mavx512dq', '-mavx512vl']],
  ],
  'aarch64': [['neon', '128', []]],
}

# Instruction-set flags go on these libraries alone, never on the dispatcher.
tier_libraries = []
foreach tier : tiers.get(host_machine.cpu_family(), [])
  tier_libraries += static_library('swathe_' + tier[0], vector_sources, shape_sources, word_sources,
    c_args: tier[2] + ['-DSW_VEC_BITS=' + tier[1], '-DSW_TIER_SUFFIX=_' + tier[0], '-Wno-psabi'],
    include_directories: includes, pic: true, gnu_symbol_visibility: 'hidden')
endforeach

scalar_sources = word_sources
foreach source : vector_sources
  scalar_sources += 'scalar' / source
endforeach
simd_library = static_library('swathe_simd', 'sweep.c', 'tiers.c', scalar_sources, include_directories: includes,
  c_args: '-DSW_TIER_SUFFIX=_scalar', link_whole: tier_libraries, pic: true, gnu_symbol_visibility: 'hidden')
