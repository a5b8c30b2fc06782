PREFIX ?= /usr/local
OBJCOPY ?= objcopy
LDCONFIG ?= /sbin/ldconfig
PACKAGE_BUILD := $(BUILD)/package
INSTALLED_SERVER ?= $(RELEASE_SERVER)
MAN_PAGE := $(PACKAGE_BUILD)/bernoulli-server.1
STATIC_LIBRARY := $(PACKAGE_BUILD)/libbernoulli.a
SHARED_LIBRARY := $(PACKAGE_BUILD)/libbernoulli.so.$(VERSION)
SONAME := libbernoulli.so.$(basename $(VERSION))
PUBLIC_LIBRARIES := $(STATIC_LIBRARY) $(SHARED_LIBRARY)
PUBLIC_HEADERS := $(wildcard lib/include/bernoulli/*.h)
NOTICES := $(PACKAGE_BUILD)/copyright
# Their code is inside the binary, so their notices travel with it.
COMPILED_IN_PACKAGES := librandom123-dev libxxhash-dev libfast-float-dev libdragonbox-dev libjs-chart.js

DEB_MAINTAINER ?= Local build <nobody@example.invalid>
DEB_ROOT := $(PACKAGE_BUILD)/debian/bernoulli
PACKAGES += $(if $(filter deb,$(MAKECMDGOALS)),dpkg-dev)

.PHONY: install uninstall deb

# So that a program finds the shared library under any prefix, with no LD_LIBRARY_PATH.
RUN_PATH = -Wl,-rpath,$${libdir}

# Installs under the directory $(1), for use at the prefix $(2).
define install_files
install -Dm755 -t "$(1)$(2)/bin" $(INSTALLED_SERVER)
install -Dm644 -t "$(1)$(2)/lib" $(PUBLIC_LIBRARIES)
ln -sf $(notdir $(SHARED_LIBRARY)) "$(1)$(2)/lib/$(SONAME)"
ln -sf $(SONAME) "$(1)$(2)/lib/libbernoulli.so"
install -Dm644 -t "$(1)$(2)/include/bernoulli" $(PUBLIC_HEADERS)
install -Dm644 -t "$(1)$(2)/share/man/man1" $(MAN_PAGE)
sed -e 's|@PREFIX@|$(2)|; s|@VERSION@|$(VERSION)|; s|@LIBS@|$(LIBRARY_LIBS)|' \
	-e 's|@RUN_PATH@|$(if $(filter-out /usr,$(2)),$(RUN_PATH))|' server/package/bernoulli.pc.in | \
	install -Dm644 /dev/stdin "$(1)$(2)/lib/pkgconfig/bernoulli.pc"
endef

install: $(INSTALLED_SERVER) $(PUBLIC_LIBRARIES) $(MAN_PAGE) ## install the server and the library; honours PREFIX and DESTDIR
	$(call install_files,$(DESTDIR),$(PREFIX))
	$(if $(DESTDIR)$(AS_ROOT),,$(LDCONFIG))

uninstall: ## remove what `make install` installed
	rm -f $(addprefix "$(DESTDIR)$(PREFIX)"/,bin/bernoulli-server lib/pkgconfig/bernoulli.pc \
		$(addprefix lib/,$(notdir $(PUBLIC_LIBRARIES)) $(SONAME) libbernoulli.so) \
		share/man/man1/bernoulli-server.1 $(PUBLIC_HEADERS:lib/%=%))
	rmdir "$(DESTDIR)$(PREFIX)/include/bernoulli" 2>/dev/null || true

deb: $(INSTALLED_SERVER) $(PUBLIC_LIBRARIES) $(MAN_PAGE) $(NOTICES) ## build a Debian package with a systemd unit, in build/
	@command -v dpkg-shlibdeps >/dev/null || { echo "dpkg-dev is missing: run 'make deps deb'" >&2; exit 1; }
	rm -rf $(DEB_ROOT)
	$(call install_files,$(DEB_ROOT),/usr)
	install -Dm644 -t $(DEB_ROOT)/usr/share/doc/bernoulli $(NOTICES)
	sh server/package/debian/build.sh $(PACKAGE_BUILD) $(VERSION) '$(DEB_MAINTAINER)' $(abspath $(BUILD))

# A name is public if a public header has it outside its comments.
$(PACKAGE_BUILD)/public-names: $(PUBLIC_HEADERS) | $(BUILD)/has-libraries
	@mkdir -p $(@D)
	@$(CC) -E -P -Ilib/include $^ | grep -ow 'bern_\w*' | sort -u >$@

# The library as one object, in which only the public names stay global: the rest cannot be called, nor clash with a
# user's own. The sections for link-time optimisation go, since they would still name them all.
$(PACKAGE_BUILD)/bernoulli.o: $(LIBRARY) $(PACKAGE_BUILD)/public-names
	@$(CC) -r -nostdlib -fno-lto -Wl,--whole-archive $< -o $@
	@$(OBJCOPY) --keep-global-symbols=$(word 2,$^) --strip-debug -R '.gnu.*lto_*' $@

$(STATIC_LIBRARY): $(PACKAGE_BUILD)/bernoulli.o
	@rm -f $@ && $(AR) qcs $@ $<

$(SHARED_LIBRARY): $(PACKAGE_BUILD)/bernoulli.o
	@$(CC) -shared $(LINK_HARDENING) -Wl,-soname,$(SONAME),-z,defs,-Bsymbolic $(LDFLAGS) $< $(LIBRARY_LIBS) -o $@

$(MAN_PAGE): server/package/man.awk server/package/bernoulli-server.1.in $(SERVER)
	@mkdir -p $(@D)
	@$(EMULATOR) $(SERVER) --help | awk -v version=$(VERSION) -f $< - server/package/bernoulli-server.1.in >$@

$(NOTICES): server/package/licences.txt | $(BUILD)/has-libraries
	@mkdir -p $(@D)
	@{ cat $< && tail -v -n +1 $(COMPILED_IN_PACKAGES:%=/usr/share/doc/%/copyright); } >$@
