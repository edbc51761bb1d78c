# Meson 1.0 finds no archiver for CUDA alone.
project('every_call', 'cpp', 'cuda', default_options: ['werror=true'])
static_library('every_call', 'every_call.cu', dependencies: dependency('ucx').partial_dependency(compile_args: true))
