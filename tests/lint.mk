C_FILES = $(shell find lib server tests -name node_modules -prune -o \( -name '*.[ch]' -o -name '*.cpp' \) -print)

SHELL_FILES = $(shell git grep -l -E '^\#!.*(/| )(ba)?sh$$' -- ':!*.md' ':!*.mk')
LINT_PACKAGES := clang clang-format clang-tidy libclang-rt-dev shellcheck gcovr jq prometheus git

# How clang's tools read a source file.
TOOL_FLAGS = $(DEFINES) $(INCLUDES) $(TEST_INCLUDES)

.PHONY: lint-deps format lint-c lint-shell compile_commands.json
lint-deps: ## install the Debian packages that linting, fuzzing and coverage need
	$(call apt_install,$(LINT_PACKAGES) $(if $(shell command -v npm),,nodejs npm))

lint-shell: ## shellcheck on every script
	shellcheck -x $(SHELL_FILES)

format: ## format the C sources
	@clang-format -i $(C_FILES)

lint-c: ## clang-format and clang-tidy; C_FILES="..." picks files
	@clang-format --dry-run --Werror $(C_FILES)
	@echo $(filter %.c,$(C_FILES)) | tr ' ' '\n' | xargs -r -P "$$(nproc)" -I{} clang-tidy --quiet {} -- \
		-std=c11 -fno-caret-diagnostics $(TOOL_FLAGS)

compile_commands.json: ## tell clangd and other tools how each file is compiled
	@jq -n --arg directory '$(CURDIR)' --arg c '$(CC) -std=c11 $(TOOL_FLAGS) $(WARNINGS)' \
		--arg cpp '$(CXX) -std=c++17 $(TOOL_FLAGS) $(WARNINGS)' \
		'[$$ARGS.positional[] | {$$directory, file: ., command: "\(if endswith(".c") then $$c else $$cpp end) -c \(.)"}]' \
		--args $(filter-out %.h,$(C_FILES)) >$@
