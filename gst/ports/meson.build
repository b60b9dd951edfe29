plugin_sources += files(
  'bus.cpp',
  'compile_progress.cpp',
  'device_context.cpp',
  'field_queue.cpp',
  'input_port.cpp',
  'linear_frame.cpp',
  'output_port.cpp',
  'overlay_layers.cpp',
  'port.cpp',
  'session.cpp',
  'submission.cpp',
  'watchdog.cpp',
)
