kernel_files = files('common.cl', 'formats.cl', 'frames.cl', 'lanes.cl', 'probe.cl')
foreach folder : ['convert', 'warp', 'raw', 'fields', 'paint', 'tiles', 'user']
  subdir(folder)
endforeach

kernel_sources = custom_target('kernel-sources',
  input: kernel_files,
  output: ['kernel_sources.h', 'kernel_sources.cpp'],
  command: [find_program('embed.py'), '@OUTPUT@', '@INPUT@'])
