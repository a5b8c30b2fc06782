# The long runs, all on loopback.
SOAK_SECONDS ?= 180
SOAK_CONNECTIONS ?= 500
SHUTDOWNS ?= 200

.PHONY: soak soak-threads bench-pressure lint-metrics

soak: $(BUILD)/tests/soak/soak $(BUILD)/tests/api/test_shutdown $(SERVER) ## mixed traffic for SOAK_SECONDS, then SHUTDOWNS under traffic
	@$(WITH_SERVER) SOAK_SECONDS=$(SOAK_SECONDS) SOAK_CONNECTIONS=$(SOAK_CONNECTIONS) $<
	@$(WITH_SERVER) SHUTDOWNS=$(SHUTDOWNS) $(word 2,$^)

soak-threads: ## a short soak, and the tests of deadlines and shutdown, under ThreadSanitizer
	@$(MAKE) --no-print-directory BUILD=$(BUILD)/tsan LTO= CFLAGS='-O1 -g -fsanitize=thread' \
		SOAK_SECONDS=15 SOAK_CONNECTIONS=100 SHUTDOWNS=10 soak api-connections api-capacity api-program

bench-pressure: $(BUILD)/tests/soak/pressure $(SERVER) ## measure the wait of a cheap request beside heavy ones, and peak memory
	@$(WITH_SERVER) $<

lint-metrics: $(SERVER) ## check /metrics with promtool, from Debian's prometheus
	@sh tests/soak/check-metrics.sh $(SERVER)
