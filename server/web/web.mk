# The page, the manual and openapi.yaml, as one object of the server.
CHART_JS ?= /usr/share/javascript/chart.js/chart.min.js
LOWDOWN ?= lowdown

WEB_BUILD := $(BUILD)/web
WEB_PAGE := server/web/page
WEB_PAGE_FILES := $(wildcard $(foreach type,js css svg,$(WEB_PAGE)/*.$(type) $(WEB_PAGE)/*/*.$(type)))
# URL_PATH=FILE
WEB_ASSETS := /=$(WEB_PAGE)/index.html /docs=$(WEB_BUILD)/docs.html /docs/=$(WEB_BUILD)/docs-below.html \
	/assets/chart.min.js=$(CHART_JS) /openapi.yaml=openapi.yaml \
	$(foreach file,$(WEB_PAGE_FILES),/assets/$(file:$(WEB_PAGE)/%=%)=$(file))
WEB_ASSET_FILES := $(foreach asset,$(WEB_ASSETS),$(lastword $(subst =, ,$(asset))))

# In the order of the README's table, and then any page that it does not list.
MANUAL_ORDER := $(shell grep -s '^| \[' README.md | grep -o 'docs/[[:alnum:]_-]*\.md' | awk '!seen[$$0]++')
MANUAL_PAGES := $(wildcard $(MANUAL_ORDER)) $(filter-out $(MANUAL_ORDER),$(sort $(wildcard docs/*.md)))

SERVER_OBJECTS += $(WEB_BUILD)/embedded.o

$(CHART_JS): | $(filter deps,$(MAKECMDGOALS))
	@test -f $@ || { echo "Chart.js is missing: run 'make deps'" >&2; exit 1; }

# A directory is a prerequisite so that removing one of its files counts as a change.
$(WEB_BUILD)/docs.html: $(MANUAL_PAGES) $(wildcard README.md docs/. server/web/manual/*) | $(BUILD)/has-libraries
	@command -v $(LOWDOWN) >/dev/null || { echo "lowdown is missing: run 'make deps'" >&2; exit 1; }
	@mkdir -p $(@D) && echo "RENDER docs"
	@LOWDOWN=$(LOWDOWN) sh server/web/manual/render.sh $(MANUAL_PAGES) >$@

# Links are relative, so that a proxy's prefix is kept. From /docs/ they start one level up.
$(WEB_BUILD)/docs-below.html: $(WEB_BUILD)/docs.html
	@sed -E 's,(href|src)="(assets/|openapi\.yaml|\./),\1="../\2,g' $< >$@

$(WEB_BUILD)/embedded.c: $(WEB_ASSET_FILES) $(sort $(dir $(WEB_PAGE_FILES))) server/web/embed.sh server/web/web.mk
	@sh server/web/embed.sh $(WEB_ASSETS) >$@

# Link-time optimisation could part the assembler's symbols from the table that names them.
$(WEB_BUILD)/embedded.o: $(WEB_BUILD)/embedded.c server/web/assets.h
	@echo "EMBED $(WEB_PAGE)"
	@$(CC) $(C_FLAGS) -fno-lto -Iserver -c $< -o $@
