# These need node, and the tests Debian's chromium and firefox-esr; `make test` needs neither.
BROWSER_PACKAGES := chromium firefox-esr fonts-inter

PRETTIER = $(NODE_BIN)/prettier --print-width 120 --log-level warn 'server/web/**/*.{js,ts,css}' 'tests/browser/*.js'

.PHONY: browser-deps test-browser screenshot format-web lint-web
browser-deps: node-deps ## install Chromium, Firefox and the npm packages
	$(call apt_install,$(BROWSER_PACKAGES))

test-browser: $(SERVER) node-deps ## drive the page and the manual in Chromium, and the main paths in Firefox
	$(WITH_SERVER) node --test --test-concurrency=1 tests/browser/*.test.js

screenshot: $(SERVER) node-deps ## retake docs/screenshot.png
	$(WITH_SERVER) node tests/browser/screenshot.js docs/screenshot.png

format-web: node-deps ## format the page and its tests
	$(PRETTIER) --write

# The page's types come from openapi.yaml. server/web/tsconfig.json names this path.
build/web/openapi.d.ts: openapi.yaml $(NODE_MODULES)
	$(NODE_BIN)/openapi-typescript $< --output $@

lint-web: node-deps build/web/openapi.d.ts ## eslint on all JavaScript; prettier and tsc on the page
	$(PRETTIER) --check
	$(NODE_BIN)/eslint --config tests/eslint.config.js --max-warnings 0 .
	$(NODE_BIN)/tsc --project server/web
