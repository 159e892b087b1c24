project('swathe', 'c', version: '0.1.0', license: 'MIT', meson_version: '>=0.61',
  default_options: ['c_std=c11', 'buildtype=release', 'warning_level=2', 'b_ndebug=if-release'])

cc = meson.get_compiler('c')
# Fused multiply-adds would let results differ between CPUs.
add_project_arguments('-D_GNU_SOURCE', '-ffp-contract=off', '-Wshadow', '-Wstrict-prototypes', '-Wvla',
  '-DSWATHE_BUILD_VERSION="@0@"'.format(meson.project_version()), language: 'c')

# GCC clears a small struct with a string instruction, which takes longer to start than the mapper spends on a hit.
add_project_arguments(cc.get_supported_arguments('-mmemset-strategy=vector_loop:256:noalign,libcall:-1:noalign'),
  language: 'c')

public_includes =  include_directories('include')
# src/ is included as "base/error.h" and so on, simd/ as "simd/band.h".
includes = [public_includes, include_directories('src', '.')]

subdir('simd')
subdir('include')
subdir('src')
subdir('workflow')
if get_option('benchmarks').enabled()
  subdir('bench')
endif
subdir('tests')
