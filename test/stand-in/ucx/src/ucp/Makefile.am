lib_LTLIBRARIES = libucp.la
libucp_la_SOURCES = ucp.c
libucp_la_CFLAGS = $(BASE_CFLAGS)
libucp_la_LDFLAGS = $(LIBRARY_FLAGS)
libucp_la_LIBADD = ../uct/libuct.la ../ucs/libucs.la

headersdir = $(includedir)/ucp
nobase_headers_HEADERS = api/ucp.h
if EXPERIMENTAL_API
nobase_headers_HEADERS += api/ucpx.h
endif
if SINCE_20
nobase_headers_HEADERS += api/device/ucp_device_impl.h
endif
