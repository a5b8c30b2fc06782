C_FILES = $(shell find lib server tests -name node_modules -prune -o \( -name '*.[ch]' -o -name '*.cpp' \) -print)

.PHONY: format lint-c
format: ## format the C sources
	clang-format -i $(C_FILES)

lint-c: ## clang-format and clang-tidy; C_FILES="..." picks files
	@clang-format --dry-run --Werror $(C_FILES)
	@echo $(filter %.c,$(C_FILES)) | tr ' ' '\n' | xargs -r -P "$$(nproc)" -I{} clang-tidy --quiet {} -- \
		-std=c11 -fno-caret-diagnostics $(DEFINES) $(INCLUDES) $(TEST_INCLUDES)
