install_subdir('swathe', install_dir: get_option('includedir'))
