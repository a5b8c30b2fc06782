# Tests need no type annotations; the benchmarks and any other scripts do.
PYTHON_FILES = $(shell find docker docs lib server tests -name node_modules -prune -o -name '*.py' -print 2>/dev/null)
TYPED_PYTHON_FILES = $(filter-out tests/%,$(PYTHON_FILES)) $(filter tests/bench/%,$(PYTHON_FILES))

.PHONY: lint-python
lint-python: ## ruff on all Python, and mypy on the benchmarks
	ruff check --quiet $(PYTHON_FILES)
	ruff format --quiet --diff $(PYTHON_FILES)
	$(if $(strip $(TYPED_PYTHON_FILES)),mypy $(TYPED_PYTHON_FILES))
