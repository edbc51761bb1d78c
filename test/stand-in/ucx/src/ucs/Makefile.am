lib_LTLIBRARIES = libucs.la
libucs_la_SOURCES = loader.c ucs.c
libucs_la_CFLAGS = $(BASE_CFLAGS) -D_GNU_SOURCE -DMODULE_DIR='"$(libdir)/ucx"'
libucs_la_LDFLAGS = $(LIBRARY_FLAGS)
libucs_la_LIBADD = ../ucm/libucm.la $(NUMA_LIBS) $(bfd_LIBS) -ldl

if SINCE_20
headersdir = $(includedir)/ucs
nobase_headers_HEADERS = sys/device_code.h type/status.h
endif
