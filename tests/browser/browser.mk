# These need node, and the tests Debian's chromium; `make test` needs neither.
BROWSER_PACKAGES := chromium fonts-inter

PRETTIER = $(NODE_BIN)/prettier --print-width 120 --log-level warn 'server/web/**/*.{js,ts,css}' 'tests/browser/*.js'

.PHONY: browser-deps test-browser screenshot format-web lint-web
browser-deps: node-deps ## install Chromium and the npm packages
	$(call apt_install,$(BROWSER_PACKAGES))

test-browser: $(SERVER) node-deps ## drive the page and the manual in Chromium
	$(WITH_SERVER) node --test --test-concurrency=1 tests/browser/*.test.js

screenshot: $(SERVER) node-deps ## retake docs/screenshot.png
	$(WITH_SERVER) node tests/browser/screenshot.js docs/screenshot.png

format-web: node-deps ## format the page and its tests
	$(PRETTIER) --write

lint-web: node-deps ## eslint on all JavaScript; prettier and tsc on the page
	$(PRETTIER) --check
	$(NODE_BIN)/eslint --config tests/eslint.config.js --max-warnings 0 .
	$(NODE_BIN)/tsc --project server/web
