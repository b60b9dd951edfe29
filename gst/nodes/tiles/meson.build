core_sources += files('tile_copy.cpp')
