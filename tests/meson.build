if not get_option('tests').enabled()
  subdir_done()
endif

test_includes = [includes, include_directories('.')]

foreach name : [
  'band',
  'chain',
  'likeness',
  'node_pairs',
  'pairs',
  'posterior',
  'profile',
  'reads',
  'scan',
  'windows',
]
  program = executable('kernel_' + name, 'kernels' / name + '.c', include_directories: test_includes,
    link_with: simd_library)
  test(name, program, suite: 'kernels', timeout: 300)
endforeach

cmocka = dependency('cmocka')

# Each unit test, with the oracles that it needs.
unit_tests = {
  'align': [],
  'align_random': [dependency('parasail-1')],
  'hmm': [],
  'index': [dependency('libdivsufsort')],
  'join': [],
  'kmer': [dependency('libdivsufsort')],
  'machine': [],
  'motif': [],
  'phylogeny': [],
  'mapper': [dependency('parasail-1')],
  'progress': [],
  'read_fit': [],
  'refine': [],
  'search': [],
  'sorter': [],
}
foreach name, oracles : unit_tests
  program = executable('unit_' + name, 'unit' / name + '.c', include_directories: test_includes,
    dependencies: [internal_dep, cmocka, oracles])
  test(name, program, suite: 'unit', timeout: 300)
endforeach

# These drive the program as a user does.
python = find_program('python3')
foreach name : [
  'contigs',
  'examples',
  'failures',
  'finishing',
  'index',
  'inputs',
  'lanes',
  'options',
  'places',
  'stress',
  'records',
  'shards',
  'sheets',
  'align',
  'alignments',
  'matrix',
  'msa',
  'hmm',
  'markov',
  'find',
  'suffixes',
  'graph',
  'quant',
  'columns',
  'motif_find',
  'motif_scan',
  'phylogeny',
  'search',
]
  test(name, python, suite: 'cli', timeout: 600, args: ['-B', files('cli' / name + '.py')],
    env: {'SWATHE': swathe.full_path()}, depends: swathe)
endforeach

# The example in the docs is built from the page, as a user would build it.
example_source = custom_target(input: '../docs/align-api.md', output: 'example.c', capture: true,
  command: ['sed', '-n', '/^```c$/,/^```$/{/^```/!p}', '@INPUT@'])
example = executable('example', example_source, dependencies: swathe_dep)
test('example', python, suite: 'cli', args: ['-B', files('cli/example.py')], env: {'EXAMPLE': example.full_path()},
  depends: example)

subdir('fuzz')
