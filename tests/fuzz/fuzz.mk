# libFuzzer targets, built by clang with ASan and UBSan. Each corpus is one file in tests/fuzz/corpus, with an input a
# line in base64. `make fuzz-NAME` explores, and writes the smallest corpus with the same coverage back to that file.
FUZZ_NAMES := $(patsubst tests/fuzz/fuzz_%.c,%,$(wildcard tests/fuzz/fuzz_*.c))
FUZZ_SECONDS ?= 600
FUZZ_BUILD := $(BUILD)/fuzz
FUZZ_FLAGS := -O1 -g -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all
FUZZ_OPTIONS := -max_len=1500 -timeout=20 -artifact_prefix=$(FUZZ_BUILD)/

$(BUILD)/tests/fuzz/%: private LDFLAGS += -fsanitize=fuzzer

.PHONY: fuzzers test-fuzz fuzz
fuzzers:
	@$(MAKE) --no-print-directory BUILD=$(FUZZ_BUILD) CC=clang CXX=clang++ CFLAGS='$(FUZZ_FLAGS)' \
		$(FUZZ_NAMES:%=$(FUZZ_BUILD)/tests/fuzz/fuzz_%)

test-fuzz: $(FUZZ_NAMES:%=replay-%) ## replay the fuzzers' corpora
fuzz: $(FUZZ_NAMES:%=fuzz-%) ## run each fuzzer for FUZZ_SECONDS

replay-%: fuzzers
	@rm -rf $(FUZZ_BUILD)/corpus/$* && mkdir -p $(FUZZ_BUILD)/corpus/$*
	@number=0; while read -r input; do number=$$((number + 1)); \
		echo "$$input" | base64 -d >$(FUZZ_BUILD)/corpus/$*/$$number; done <tests/fuzz/corpus/$*.txt
	$(FUZZ_BUILD)/tests/fuzz/fuzz_$* $(FUZZ_OPTIONS) -runs=0 $(FUZZ_BUILD)/corpus/$*

fuzz-%: replay-%
	$(FUZZ_BUILD)/tests/fuzz/fuzz_$* $(FUZZ_OPTIONS) -max_total_time=$(FUZZ_SECONDS) $(FUZZ_BUILD)/corpus/$*
	@rm -rf $(FUZZ_BUILD)/kept/$* && mkdir -p $(FUZZ_BUILD)/kept/$*
	$(FUZZ_BUILD)/tests/fuzz/fuzz_$* -merge=1 -use_counters=0 $(FUZZ_BUILD)/kept/$* $(FUZZ_BUILD)/corpus/$*
	@for input in $(FUZZ_BUILD)/kept/$*/*; do base64 -w0 "$$input" && echo; done | sort >tests/fuzz/corpus/$*.txt
