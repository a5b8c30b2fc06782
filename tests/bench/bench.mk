# `make bench` times the service beside its peers. To use environments that exist, set BENCH_PYTHON and BENCH_RSCRIPT.
BENCH := $(BUILD)/bench
BENCH_PYTHON ?= $(BENCH)/python/bin/python
BENCH_RSCRIPT ?= $(BENCH)/r/bin/Rscript
BENCH_JS := $(BENCH)/node_modules/.package-lock.json
BENCH_PYTHON_PACKAGES := python=3.11 numpy scipy statsmodels scikit-learn pandas polars python-duckdb pyarrow glum \
	fastapi orjson uvicorn uvloop httptools

.PHONY: bench bench-deps bench-tools
bench: $(RELEASE_SERVER) $(BENCH)/floor $(BENCH)/library | $(filter bench-deps,$(MAKECMDGOALS)) ## time against the peers; ONLY="fit simulate" picks rows, QUICK=1 runs each once
	@for tool in wrk node $(BENCH_PYTHON) $(BENCH_RSCRIPT) $(BENCH)/node_modules/.bin/bun; do command -v $$tool >/dev/null || \
		{ echo "$$tool is missing: run 'make bench-deps'" >&2; exit 1; }; done
	@env -u OPENBLAS_CORETYPE -u OPENBLAS_L2_SIZE OPENBLAS_NUM_THREADS=1 OMP_NUM_THREADS=1 \
		$(BENCH_PYTHON) -B tests/bench/run.py --server $(RELEASE_SERVER) --tools $(BENCH) --rscript $(BENCH_RSCRIPT) \
		$(if $(QUICK),--quick) $(ONLY)

bench-deps: $(BENCH_JS) $(filter $(BENCH)/%,$(BENCH_PYTHON) $(BENCH_RSCRIPT)) bench-tools ## install wrk and the peers; needs micromamba

bench-tools:
	$(call apt_install,wrk $(if $(shell command -v npm),,nodejs npm))

$(BENCH_JS): tests/bench/peers/package.json | bench-tools
	@mkdir -p $(BENCH) && cp $< $(BENCH)
	cd $(BENCH) && npm install --no-audit --no-fund

$(BENCH)/python/bin/python: CONDA_PACKAGES := $(BENCH_PYTHON_PACKAGES)
$(BENCH)/r/bin/Rscript: CONDA_PACKAGES := r-base r-plumber
$(BENCH)/python/bin/python $(BENCH)/r/bin/Rscript:
	@command -v micromamba >/dev/null || \
		{ echo "micromamba is missing: install it, or set BENCH_PYTHON and BENCH_RSCRIPT" >&2; exit 1; }
	micromamba create -y -q -p $(abspath $(@D)/..) --override-channels -c conda-forge $(CONDA_PACKAGES)

$(BENCH)/floor: tests/bench/peers/floor.c | $(BUILD)/has-libraries
$(BENCH)/library: tests/bench/library.c $(LIBRARY)
$(BENCH)/floor $(BENCH)/library:
	@mkdir -p $(@D) && echo "LINK $@"
	@$(LINK) $(C_FLAGS) $^ -lmicrohttpd $(LIBRARY_LIBS) -o $@
