kernel_sources = custom_target('kernel-sources',
  input: files(
    'access.cl', 'colour.cl', 'demosaic.cl', 'direct.cl', 'fetch.cl', 'filter_narrow.cl', 'filter_wide.cl',
    'lanes.cl', 'probe.cl', 'read_general.cl', 'read_regular.cl', 'resample.cl', 'settings.h', 'taps.cl',
    'user_input.cl', 'user_pixels.cl', 'user_raw.cl', 'write.cl'),
  output: 'kernel_sources.h',
  command: [find_program('embed.py'), '@OUTPUT@', '@INPUT@'])
