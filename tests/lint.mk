C_FILES = $(shell find lib server tests -name node_modules -prune -o \( -name '*.[ch]' -o -name '*.cpp' \) -print)

SHELL_FILES = $(shell git grep -l -E '^\#!.*(/| )(ba)?sh$$' -- ':!*.md' ':!*.mk')
LINT_PACKAGES := clang clang-format clang-tidy libclang-rt-14-dev shellcheck prometheus git

.PHONY: lint-deps format lint-c lint-shell
lint-deps: ## install the Debian packages that linting and fuzzing need
	$(call apt_install,$(LINT_PACKAGES) $(if $(shell command -v npm),,nodejs npm))

lint-shell: ## shellcheck on every script
	shellcheck -x $(SHELL_FILES)

format: ## format the C sources
	clang-format -i $(C_FILES)

lint-c: ## clang-format and clang-tidy; C_FILES="..." picks files
	@clang-format --dry-run --Werror $(C_FILES)
	@echo $(filter %.c,$(C_FILES)) | tr ' ' '\n' | xargs -r -P "$$(nproc)" -I{} clang-tidy --quiet {} -- \
		-std=c11 -fno-caret-diagnostics $(DEFINES) $(INCLUDES) $(TEST_INCLUDES)
