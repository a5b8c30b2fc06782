.PHONY: test-library
test: test-library
test-library: $(SERVER) $(PUBLIC_LIBRARIES) $(MAN_PAGE) ## install the library under build/, and check its headers and exports
	@rm -rf $(BUILD)/prefix
	@$(MAKE) --silent install PREFIX=$(abspath $(BUILD))/prefix DESTDIR= LDCONFIG=true INSTALLED_SERVER=$(SERVER)
	@tests/library/check.sh $(abspath $(BUILD))/prefix $(VERSION)
