# The server's own objects, linked again so that failing.c can fail any allocation.
FAILING_SERVER := $(BUILD)/tests/faults/failing-server
WRAPPED = $(shell sed -n 's/^WRAP(\(.*\));/\1/p' tests/faults/failing.c)

.PHONY: test-faults
test: test-faults
test-faults: $(BUILD)/tests/faults/test_faults $(FAILING_SERVER) ## fail each allocation of each kind of request
	@TEST_SERVER='$(strip $(EMULATOR) $(abspath $(FAILING_SERVER)))' $(EMULATOR) $<

$(FAILING_SERVER): $(call objects_of,server/main.c tests/faults/failing.c) $(SERVER_PARTS) $(LIBRARY)
	@mkdir -p $(@D)
	@$(LINK) $(WRAPPED:%=-Wl,--wrap=%) $^ $(SERVER_LIBS) -o $@
