lib_LTLIBRARIES = libucm.la
libucm_la_SOURCES = ucm.c
libucm_la_CFLAGS = $(BASE_CFLAGS)
libucm_la_LDFLAGS = $(LIBRARY_FLAGS)
