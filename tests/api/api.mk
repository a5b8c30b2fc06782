# Each tests/api/test_NAME.c is one cmocka program that drives the real server; `make api-NAME` runs it alone.
API_NAMES := $(patsubst tests/api/test_%.c,%,$(wildcard tests/api/test_*.c))
EXCHANGES := $(BUILD)/exchanges
WITH_SERVER = TEST_SERVER='$(strip $(EMULATOR) $(abspath $(SERVER)))' \
	$(if $(EMULATOR)$(filter -fsanitize% --coverage,$(CFLAGS)),TEST_INSTRUMENTED=1)

.PHONY: test-api
test: test-api
test-api: $(addprefix api-,$(API_NAMES)) ## run the API tests, and check their replies against openapi.yaml; api-NAME runs one
	@$(RUN_PYTHON) -m check_exchanges $(API_NAMES:%=$(EXCHANGES)/%.jsonl)

test-api: | $(BUILD)/has-python-libraries

api-%: $(BUILD)/tests/api/test_% $(SERVER)
	@mkdir -p $(EXCHANGES) && : >$(EXCHANGES)/$*.jsonl
	@$(WITH_SERVER) TEST_EXCHANGES=$(EXCHANGES)/$*.jsonl $(EMULATOR) $<
