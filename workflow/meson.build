install_data('swathe-cohort', install_dir: get_option('bindir'), install_mode: 'rwxr-xr-x')
install_subdir('.', install_dir: get_option('datadir') / 'swathe/workflow', strip_directory: true,
  exclude_files: ['meson.build', 'swathe-cohort'], exclude_directories: ['__pycache__'])
