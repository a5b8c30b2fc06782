# The same code and tests, built in other ways. Each has a directory of its own under $(BUILD).
SANITIZE := -O1 -g -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all
COVERED_TESTS ?= test-unit test-api test-faults
ALL_OBJECTS = $(call objects_of,$(LIBRARY_SOURCES) $(SERVER_SOURCES) $(wildcard tests/*/*.c))

ARM64 := $(BUILD)/arm64
ARM64_ROOT = $(abspath $(ARM64)/root)
ARM64_HOST_PACKAGES := gcc-aarch64-linux-gnu g++-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user
ARM64_PACKAGES := libmicrohttpd-dev libcjson-dev r-mathlib zlib1g-dev libisal-dev libunistring-dev libcmocka-dev \
	libcurl4-openssl-dev
# apt with a state of its own, so that the system gains no second architecture.
ARM64_APT = apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o Dir::State::Status=/dev/null \
	-o Dir::State=$(abspath $(ARM64)/apt) -o Dir::Cache=$(abspath $(ARM64)/apt) -o APT::Sandbox::User=$$(id -un)
ARM64_LIBRARIES = $(ARM64_ROOT)/usr/lib/aarch64-linux-gnu:$(ARM64_ROOT)/lib/aarch64-linux-gnu:$(ARM64_ROOT)/usr/lib

.PHONY: objects lint-headers lint-compilers test-sanitizers coverage test-arm64
objects: $(ALL_OBJECTS)

lint-headers: ## compile each public header alone, as C and as C++
	@for header in $(PUBLIC_HEADERS:lib/include/%=%); do for compiler in '$(CC) -xc -std=c11' '$(CXX) -xc++ -std=c++11'; do \
		echo "#include <$$header>" | $$compiler -Ilib/include $(WARNINGS) -Wpedantic -Werror -fsyntax-only - || exit; \
	done; done

lint-compilers: lint-headers ## compile everything with gcc and with clang, warnings as errors
	@$(MAKE) --no-print-directory BUILD=$(BUILD)/gcc WERROR=1 LTO= objects
	@$(MAKE) --no-print-directory BUILD=$(BUILD)/clang WERROR=1 CC=clang CXX=clang++ objects all

test-sanitizers: ## the unit and API tests under AddressSanitizer and UndefinedBehaviorSanitizer
	@$(MAKE) --no-print-directory BUILD=$(BUILD)/asan LTO= CFLAGS='$(SANITIZE)' test-unit test-api

coverage: ## the lines and branches that the unit, API and fault tests reach, in build/coverage/index.html
	@mkdir -p $(BUILD)/coverage && find $(BUILD)/coverage -name '*.gcda' -delete
	@$(MAKE) --no-print-directory BUILD=$(BUILD)/coverage LTO= CFLAGS='-O1 -g --coverage -fprofile-update=atomic' \
		$(COVERED_TESTS)
	@gcovr --root . --filter lib/ --filter server/ --print-summary --html-details $(BUILD)/coverage/index.html \
		$(BUILD)/coverage/obj

test-arm64: $(ARM64)/has-root ## cross-build for arm64, and run the unit tests and some API tests under qemu-user
	@$(MAKE) --no-print-directory BUILD=$(ARM64) WERROR=1 LTO= CC=aarch64-linux-gnu-gcc CXX=aarch64-linux-gnu-g++ \
		CPPFLAGS='-idirafter $(ARM64_ROOT)/usr/include -idirafter $(ARM64_ROOT)/usr/include/aarch64-linux-gnu' \
		LDFLAGS='--sysroot=$(ARM64_ROOT) -L$(ARM64_ROOT)/usr/lib -Wl,-rpath-link,$(ARM64_LIBRARIES)' \
		EMULATOR='qemu-aarch64 -L /usr/aarch64-linux-gnu -E LD_LIBRARY_PATH=/usr/aarch64-linux-gnu/lib:$(ARM64_LIBRARIES)' \
		GCONV_PATH=$(ARM64_ROOT)/usr/lib/aarch64-linux-gnu/gconv \
		test-unit api-fit api-loglik api-simulate api-groups api-tables api-logistic

$(ARM64)/has-root:
	$(call apt_install,$(ARM64_HOST_PACKAGES))
	@mkdir -p $(ARM64)/apt/lists/partial $(ARM64)/apt/archives/partial $(ARM64_ROOT)
	@$(ARM64_APT) update && $(ARM64_APT) install --download-only --no-install-recommends $(ARM64_PACKAGES)
	@for package in $(ARM64)/apt/archives/*.deb; do dpkg-deb -x "$$package" $(ARM64_ROOT) || exit; done
	@mkdir -p $(ARM64_ROOT)/usr/aarch64-linux-gnu && ln -sfn /usr/aarch64-linux-gnu/lib $(ARM64_ROOT)/usr/aarch64-linux-gnu/lib
	@touch $@
