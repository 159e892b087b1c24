# Any compiler checks that these compile; only scripts/fuzz, with clang, links them.
foreach name : ['alignment', 'alt', 'fasta', 'hmm', 'index', 'matrix', 'motifs', 'reads', 'shard', 'transcripts', 'tree']
  target = static_library('fuzz_' + name, name + '.c', include_directories: test_includes, dependencies: internal_dep)
  executable('fuzz_' + name, link_whole: target, dependencies: internal_dep, link_args: '-fsanitize=fuzzer',
    build_by_default: false)
endforeach
