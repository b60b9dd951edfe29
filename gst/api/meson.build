plugin_sources += files('bytes.cpp', 'device.cpp', 'frame_mapper.cpp', 'mapping.cpp', 'queue.cpp')

api_includes = include_directories('include')
api_header = files('include/gst/opencl/gstopencl.h')
install_headers(api_header, subdir: 'gstreamer-1.0/gst/opencl')
