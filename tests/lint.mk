C_FILES = $(shell find lib server tests -name node_modules -prune -o \( -name '*.[ch]' -o -name '*.cpp' \) -print)

.PHONY: format lint-c
format: ## format the C sources
	clang-format -i $(C_FILES)

lint-c: ## clang-format and clang-tidy; C_FILES="..." picks files
	@clang-format --dry-run --Werror $(C_FILES)
	@echo $(filter %.c,$(C_FILES)) | xargs -r -n 4 -P "$$(nproc)" sh -c \
		'clang-tidy --quiet "$$@" -- -std=c11 -D_GNU_SOURCE -DBERNOULLI_VERSION=\"0\" $(INCLUDES) $(TEST_INCLUDES)' tidy
