# The tools of package.json. Only the browser tests, the OpenAPI checks and linting need them.
NODE_MODULES := tests/node_modules/.package-lock.json
NODE_BIN := tests/node_modules/.bin

.PHONY: node-deps
node-deps: $(NODE_MODULES) ## install the npm packages of tests/package.json

$(NODE_MODULES): tests/package-lock.json
	cd tests && npm ci --no-audit --no-fund --ignore-scripts
