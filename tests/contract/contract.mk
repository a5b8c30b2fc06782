# Tests that hold the server, openapi.yaml and the manual to each other.
# Debian's own Python is the one that finds python3-jsonschema and python3-yaml.
SYSTEM_PYTHON ?= /usr/bin/python3
RUN_PYTHON = $(WITH_SERVER) BUILD='$(BUILD)' PYTHONPATH=tests/contract $(SYSTEM_PYTHON) -B

.PHONY: test-layers test-drift test-examples test-clients test-warehouse client-deps lint-openapi
test: test-layers test-drift test-examples

test-layers: ## check that the server's includes go one way
	@PYTHONPATH=tests/contract $(SYSTEM_PYTHON) -B -m unittest test_layers

test-drift: $(BUILD)/tests/contract/describe $(SERVER) | $(BUILD)/has-python-libraries ## hold routes, fields and codes to the docs
	@DESCRIBE_SERVER='$(EMULATOR) $<' $(RUN_PYTHON) -m unittest test_drift

test-examples: $(SERVER) | $(BUILD)/has-python-libraries ## run the examples of the README, docs/ and openapi.yaml
	@$(RUN_PYTHON) -m unittest test_examples

test-clients: all $(NODE_MODULES) | $(BUILD)/has-python-libraries ## run the programs of docs/clients.md, and Swagger UI
	@$(RUN_PYTHON) -m unittest -v test_clients
	$(WITH_SERVER) node --test tests/contract/swagger.test.js

test-warehouse: $(SERVER) | $(BUILD)/has-python-libraries ## run the examples that read from a database; needs duckdb on PATH
	@$(RUN_PYTHON) -m unittest -v test_warehouse

client-deps: browser-deps ## install what test-clients and test-warehouse need, but for Node, R and DuckDB
	$(call apt_install,postgresql)

lint-openapi: $(NODE_MODULES) ## lint openapi.yaml with Redocly
	@REDOCLY_TELEMETRY=off REDOCLY_SUPPRESS_UPDATE_NOTICE=true $(NODE_BIN)/redocly lint --config .redocly.yaml openapi.yaml

$(BUILD)/has-python-libraries: | $(BUILD)/has-libraries
	@$(SYSTEM_PYTHON) -c 'import jsonschema, yaml' 2>/dev/null || \
		{ echo "Python's jsonschema or yaml is missing: run 'make deps'" >&2; exit 1; }
	@touch $@
