lib_LTLIBRARIES = libucs.la
libucs_la_SOURCES = loader.c ucs.c
libucs_la_CFLAGS = $(BASE_CFLAGS) -D_GNU_SOURCE -DMODULE_DIR='"$(libdir)/ucx"'
libucs_la_LDFLAGS = $(LIBRARY_FLAGS)
libucs_la_LIBADD = ../ucm/libucm.la $(NUMA_LIBS) $(bfd_LIBS) -ldl
