plugin_sources += files('copies.cpp', 'links.cpp', 'records.cpp', 'tracer.cpp')
