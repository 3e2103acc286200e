# The tests build it as a reader would, against the installed library.
executable('ask', 'ask.c', dependencies: libdbagent_dep, build_by_default: false)
