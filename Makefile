# `make help` lists the targets. Everything built goes under $(BUILD).
.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.SECONDARY:

VERSION := $(shell sed -n 's/^.define BERN_VERSION "\(.*\)"/\1/p' lib/include/bernoulli/version.h)
BUILD ?= build
SERVER := $(BUILD)/bernoulli-server
# The same objects, optimised as one program. That takes half a minute, so tests and `make` do without.
RELEASE_SERVER := $(BUILD)/release/bernoulli-server
LIBRARY := $(BUILD)/libbernoulli.a
SERVER_PARTS := $(BUILD)/libserver.a

# ---- Packages (Debian 12 and 13) ----

BUILD_PACKAGES := gcc g++ make libc6-dev libmicrohttpd-dev libcjson-dev r-mathlib librandom123-dev \
	zlib1g-dev libisal-dev libunistring-dev libxxhash-dev libfast-float-dev libdragonbox-dev libjs-chart.js lowdown
TEST_PACKAGES := libcmocka-dev libcurl4-openssl-dev curl jq pkgconf python3 python3-jsonschema python3-yaml
PACKAGES = $(BUILD_PACKAGES) $(TEST_PACKAGES)

AS_ROOT = $(if $(filter 0,$(shell id -u)),,sudo)
define apt_install
@missing=$$(for package in $(1); do \
	dpkg-query -W -f='$${Status}\n' $$package 2>/dev/null | grep -q 'ok installed' || echo $$package; done); \
if [ -n "$$missing" ]; then $(AS_ROOT) apt-get update && \
	$(AS_ROOT) env DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends $$missing; fi
endef

# Stops with one line unless the compiler $(1) finds each of the headers $(2).
define require_headers
@for header in $(2); do echo "#include <$$header>" | $(1) $(DEFINES) $(INCLUDES) -E - >/dev/null 2>&1 || \
	{ echo "$$header or its compiler is missing: run 'make deps'" >&2; exit 1; }; done
endef

# ---- Flags ----

ifeq ($(origin CC),default)
CC := gcc
endif
CFLAGS ?= -O3 -g -fno-plt
# Fat objects hold ordinary code too, from which all but the release server is linked.
LTO ?= $(if $(findstring gcc,$(CC)),-flto=auto -ffat-lto-objects)
WARNINGS := -Wall -Wextra -Wshadow -Wformat=2 -Wvla -Wundef $(if $(WERROR),-Werror)
HARDENING ?= -fPIE -fstack-protector-strong -fstack-clash-protection -U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=2
INCLUDES = -Ilib/include $(addprefix -isystem ,$(wildcard /usr/include/dragonbox-*)) $(CPPFLAGS)
DEFINES := -D_GNU_SOURCE -DMATHLIB_STANDALONE
# No fused multiply-add unless the code asks for one, so that a seed gives the same reply on every CPU.
COMMON_FLAGS = $(DEFINES) $(INCLUDES) $(WARNINGS) $(HARDENING) $(LTO) -ffp-contract=off -fno-math-errno -pthread
C_FLAGS = -std=c11 $(COMMON_FLAGS) -Wstrict-prototypes -Wmissing-prototypes $(CFLAGS)
CXX_FLAGS = -std=c++17 -fno-exceptions -fno-rtti $(COMMON_FLAGS) $(CFLAGS)
LINK_HARDENING := -Wl,-z,relro,-z,now,-z,noexecstack
WHOLE_PROGRAM = -fno-lto
LINK = $(CC) $(CFLAGS) $(WHOLE_PROGRAM) -pthread -pie $(LINK_HARDENING) -Wl,--as-needed $(LDFLAGS)
LIBRARY_LIBS := -lRmath -lm
SERVER_LIBS := -lmicrohttpd -lcjson -lz -lisal -lunistring $(LIBRARY_LIBS)

# ---- The library and the server ----

objects_of = $(patsubst %,$(BUILD)/obj/%.o,$(basename $(1)))
LIBRARY_SOURCES := $(wildcard lib/src/*.c lib/src/*/*.c)
SERVER_SOURCES := $(wildcard server/*.c server/*/*.c server/*/*/*.c server/*/*.cpp server/*/*/*.cpp)
SERVER_OBJECTS := $(call objects_of,$(filter-out server/main.c,$(SERVER_SOURCES)))

# Each of these adds its own targets, and may add to SERVER_OBJECTS.
include $(wildcard server/*/*.mk docker/*.mk tests/*.mk tests/*/*.mk)

.PHONY: all release run deps clean help always

all: $(SERVER) $(LIBRARY) ## build the server and the library

release: $(RELEASE_SERVER) ## build the server with link-time optimisation, as run, install, deb, image and bench do

run: $(RELEASE_SERVER) ## serve on 127.0.0.1:8080; pass flags as ARGS="--port 9000"
	@exec $< $(ARGS)

deps: ## install the Debian packages that are missing
	$(call apt_install,$(PACKAGES))

clean: ## remove everything built
	rm -rf $(BUILD)

help: ## list the targets
	@sed -n 's/^\([a-z0-9_.-]*\):.*## \(.*\)/\1\t\2/p' $(MAKEFILE_LIST) | expand -t 24

# Order-only on `deps` when it is a goal, so that `make -j deps run` installs first.
$(BUILD)/has-libraries: | $(filter deps,$(MAKECMDGOALS))
	$(call require_headers,$(CC) -xc,microhttpd.h cjson/cJSON.h Rmath.h Random123/philox.h zlib.h \
		isa-l/igzip_lib.h unistr.h xxhash.h)
	$(call require_headers,$(CXX) -xc++ -std=c++17,fast_float/fast_float.h dragonbox/dragonbox.h)
	@mkdir -p $(@D) && touch $@

# Every object depends on this file, which is written only when a compiler or a flag has changed.
ALL_FLAGS = '$(subst ','\'',$(CC) $(C_FLAGS) $(CXX) $(CXX_FLAGS) $(LINK) $(SERVER_LIBS))'
$(BUILD)/flags: always | $(BUILD)/has-libraries
	@echo $(ALL_FLAGS) | cmp -s - $@ || echo $(ALL_FLAGS) >$@

# Includes go one way: the library cannot see the server's headers. Its objects also make the shared library.
$(BUILD)/obj/lib/%.o: LOCAL_FLAGS := -Ilib/src -fPIC -fno-semantic-interposition
$(BUILD)/obj/server/%.o: LOCAL_FLAGS := -Iserver

$(BUILD)/obj/%.o: %.c $(BUILD)/flags
	@mkdir -p $(@D) && echo "CC $<"
	@$(CC) $(C_FLAGS) $(LOCAL_FLAGS) -MMD -MP -c $< -o $@

$(BUILD)/obj/%.o: %.cpp $(BUILD)/flags
	@mkdir -p $(@D) && echo "CXX $<"
	@$(CXX) $(CXX_FLAGS) $(LOCAL_FLAGS) -MMD -MP -c $< -o $@

$(LIBRARY): $(call objects_of,$(LIBRARY_SOURCES))
$(SERVER_PARTS): $(SERVER_OBJECTS)
$(LIBRARY) $(SERVER_PARTS):
	@rm -f $@ && $(AR) qcs $@ $^

$(RELEASE_SERVER): private WHOLE_PROGRAM = $(LTO)
$(SERVER) $(RELEASE_SERVER): $(call objects_of,server/main.c) $(SERVER_PARTS) $(LIBRARY)
	@mkdir -p $(@D) && echo "LINK $@"
	@$(LINK) $^ $(SERVER_LIBS) -o $@

-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
