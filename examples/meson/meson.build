project('ping', 'c')
executable('ping', '../ping.c', dependencies: dependency('ucx', version: '>=1.9'))
