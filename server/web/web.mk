# The page, the manual and openapi.yaml, as one object of the server.
CHART_JS ?= /usr/share/javascript/chart.js/chart.min.js
LOWDOWN ?= lowdown

WEB_BUILD := $(BUILD)/web
WEB_PAGE := server/web/page
WEB_PAGE_FILES := $(wildcard $(foreach type,js css svg,$(WEB_PAGE)/*.$(type) $(WEB_PAGE)/*/*.$(type)))
# URL_PATH=FILE
WEB_ASSETS := /=$(WEB_PAGE)/index.html /docs=$(WEB_BUILD)/docs.html /assets/chart.min.js=$(CHART_JS) \
	/openapi.yaml=openapi.yaml \
	$(foreach file,$(WEB_PAGE_FILES),/assets/$(file:$(WEB_PAGE)/%=%)=$(file))
WEB_ASSET_FILES := $(foreach asset,$(WEB_ASSETS),$(lastword $(subst =, ,$(asset))))

# In reading order, and then any page that is not listed here.
MANUAL_ORDER := $(patsubst %,docs/%.md,api methods comparisons tables regression simulation clients deploying \
	mathematics architecture performance)
MANUAL_PAGES := $(wildcard $(MANUAL_ORDER)) $(filter-out $(MANUAL_ORDER),$(wildcard docs/*.md))

SERVER_OBJECTS += $(WEB_BUILD)/embedded.o

$(CHART_JS): | $(filter deps,$(MAKECMDGOALS))
	@test -f $@ || { echo "Chart.js is missing: run 'make deps'" >&2; exit 1; }

# A directory is a prerequisite so that removing one of its files counts as a change.
$(WEB_BUILD)/docs.html: $(MANUAL_PAGES) $(wildcard docs/. server/web/manual/*) | $(BUILD)/has-libraries
	@command -v $(LOWDOWN) >/dev/null || { echo "lowdown is missing: run 'make deps'" >&2; exit 1; }
	@mkdir -p $(@D) && echo "RENDER docs"
	@LOWDOWN=$(LOWDOWN) sh server/web/manual/render.sh $(MANUAL_PAGES) >$@

$(WEB_BUILD)/embedded.c: $(WEB_ASSET_FILES) $(sort $(dir $(WEB_PAGE_FILES))) server/web/embed.sh server/web/web.mk
	@sh server/web/embed.sh $(WEB_ASSETS) >$@

# Link-time optimisation could part the assembler's symbols from the table that names them.
$(WEB_BUILD)/embedded.o: $(WEB_BUILD)/embedded.c server/web/assets.h
	@echo "EMBED $(WEB_PAGE)"
	@$(CC) $(C_FLAGS) -fno-lto -Iserver -c $< -o $@
