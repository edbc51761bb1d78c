ACLOCAL_AMFLAGS = -I config/m4
SUBDIRS = src/ucm src/ucs src/uct src/modules src/ucp src/tools

pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = ucx.pc src/ucs/ucx-ucs.pc src/uct/ucx-uct.pc

if SINCE_17
settingsdir = $(sysconfdir)/ucx
settings_DATA = ucx.conf
endif
