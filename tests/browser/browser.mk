# These need node, and the tests Debian's chromium; `make test` needs neither.
BROWSER_PACKAGES := chromium fonts-inter

.PHONY: browser-deps test-browser lint-web screenshot
browser-deps: node-deps ## install Chromium and the npm packages
	$(call apt_install,$(BROWSER_PACKAGES))

test-browser: $(SERVER) node-deps ## drive the page and the manual in Chromium
	$(WITH_SERVER) node --test --test-concurrency=1 tests/browser/*.test.js

screenshot: $(SERVER) node-deps ## retake docs/screenshot.png
	$(WITH_SERVER) node tests/browser/screenshot.js docs/screenshot.png

lint-web: node-deps ## eslint on all JavaScript, and tsc on the page
	$(NODE_BIN)/eslint --config tests/eslint.config.js --max-warnings 0 .
	$(NODE_BIN)/tsc --project server/web
