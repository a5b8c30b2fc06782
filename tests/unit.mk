# Each tests/unit/test_NAME.c is one cmocka program; `make unit-NAME` runs it alone.
UNIT_NAMES := $(patsubst tests/unit/test_%.c,%,$(wildcard tests/unit/test_*.c))
TEST_SUPPORT := $(BUILD)/libtestsupport.a
TEST_INCLUDES := -Ilib/src -Iserver -Itests
TEST_LIBS := -lcmocka -lcurl $(SERVER_LIBS)

.PHONY: test test-unit
test: test-unit ## run the unit, API and fault tests, and hold the docs to the server
test-unit: $(addprefix unit-,$(UNIT_NAMES)) ## run the unit tests; unit-NAME runs one program

unit-%: $(BUILD)/tests/unit/test_%
	@$(EMULATOR) $<

$(BUILD)/has-test-libraries: | $(BUILD)/has-libraries
	$(call require_headers,$(CC) -xc,cmocka.h curl/curl.h)
	@touch $@

$(call objects_of,$(wildcard tests/*/*.c)): | $(BUILD)/has-test-libraries
$(BUILD)/obj/tests/%.o: LOCAL_FLAGS := $(TEST_INCLUDES)

$(TEST_SUPPORT): $(call objects_of,$(wildcard tests/support/*.c))
	@rm -f $@ && $(AR) qcs $@ $^

$(BUILD)/tests/%: $(BUILD)/obj/tests/%.o $(TEST_SUPPORT) $(SERVER_PARTS) $(LIBRARY)
	@mkdir -p $(@D)
	@$(LINK) $^ $(TEST_LIBS) -o $@
