# Read after each of UCX's makefiles. Compiles every directory at once, where
# Automake would take one directory at a time and leave cores idle. If that only lacks a file that
# another directory generates, UCX's own order takes over. Relies on Automake's _OBJECTS and SUBDIRS.

ucxkit_makefile := $(abspath $(lastword $(MAKEFILE_LIST)))
ucxkit_reverse = $(if $1,$(call ucxkit_reverse,$(wordlist 2,$(words $1),$1)) $(firstword $1))

# The tools come last in SUBDIRS, and hold the slowest files.
ucxkit_directories := $(addprefix ucxkit-in/,$(call ucxkit_reverse,$(filter-out . bindings/%,$(SUBDIRS))))
ucxkit_products := $(subst -,_,$(subst .,_,$(LTLIBRARIES) $(PROGRAMS)))
ucxkit_objects := $(foreach product,$(ucxkit_products),$($(product)_OBJECTS))

.PHONY: ucxkit-objects ucxkit-sources $(ucxkit_directories)
ucxkit-objects: $(ucxkit_directories) $(ucxkit_objects)
$(ucxkit_directories) $(ucxkit_objects): | $(BUILT_SOURCES)
$(ucxkit_directories):
	@$(MAKE) -C $(@:ucxkit-in/%=%) -f Makefile -f $(ucxkit_makefile) ucxkit-objects

# For ask.sh: what this directory compiles.
ucxkit-sources:
	@echo $(foreach product,$(ucxkit_products),$($(product)_SOURCES))
