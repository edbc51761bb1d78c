bin_PROGRAMS = ucx_info ucx_perftest
LDADD = ../ucp/libucp.la ../uct/libuct.la ../ucs/libucs.la ../ucm/libucm.la
ucx_info_SOURCES = info.c
ucx_perftest_SOURCES = perftest.cc

if SINCE_17
bin_PROGRAMS += ucx_perftest_daemon
ucx_perftest_daemon_SOURCES = info.c
endif
if HAVE_STATS
bin_PROGRAMS += ucs_stats_parser
ucs_stats_parser_SOURCES = info.c
endif
if HAVE_FUSE
bin_PROGRAMS += ucx_vfs
ucx_vfs_SOURCES = info.c
endif
if HAVE_GO
bin_PROGRAMS += goperftest
goperftest_SOURCES = info.c
endif
if HAVE_JAVA
lib_LTLIBRARIES = libjucx.la
libjucx_la_SOURCES = info.c
libjucx_la_CFLAGS = -Dmain=jucx_main
libjucx_la_LIBADD = $(LDADD)
jardir = $(libdir)
jar_DATA = jucx-$(VERSION).jar
$(jar_DATA):
	echo no Java >$@
endif
