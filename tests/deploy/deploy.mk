# Tests of what gets deployed. They are slow, and all but test-manifests need root, so `make test` leaves them out.
# test-manifests also needs docker-compose and kustomize on PATH.
DEPLOY_PACKAGES := buildah debootstrap nginx iproute2 procps openssl curl jq git dpkg-dev pkgconf clang man-db systemd
# Debian 12 and 13. The image is built on the first; a package is for the release that built it.
RELEASES := bookworm trixie
IMAGE_DEBIAN := $(BUILD)/deploy/bookworm.tar
HOST_DEBIAN := $(BUILD)/deploy/$(shell . /etc/os-release && echo $$VERSION_CODENAME).tar
# Mounts made in these namespaces, and every process started in them, end with the test.
ISOLATED = $(AS_ROOT) unshare --mount --pid --fork --kill-child --mount-proc

.PHONY: deploy-deps test-image test-proxy test-manifests test-install test-bare

deploy-deps: ## install the Debian packages that the deployment tests need
	$(call apt_install,$(DEPLOY_PACKAGES))

test-image: $(IMAGE_DEBIAN) ## build docker/Dockerfile with buildah, and call the running image
	@$(ISOLATED) tests/deploy/image.sh $< $(VERSION) $(IMAGE_ARGUMENTS)

test-proxy: $(SERVER) ## run two servers behind docker/nginx, and restart them in turn under load
	@$(ISOLATED) --net tests/deploy/proxy.sh $(abspath $(SERVER))

test-manifests: ## check the compose files and the Kubernetes manifests
	@VERSION=$(VERSION) $(SYSTEM_PYTHON) -B tests/deploy/test_manifests.py

test-install: $(HOST_DEBIAN) ## from a fresh clone of HEAD, try `make install` and `make deb`
	@$(ISOLATED) tests/deploy/install.sh $< $(VERSION)

test-bare: $(RELEASES:%=bare-%) ## from a fresh clone of HEAD, try `make deps run` and `make deps test` on a bare Debian 12 and 13

bare-%: $(BUILD)/deploy/%.tar
	@$(ISOLATED) tests/deploy/bare.sh $<

$(BUILD)/deploy/%.tar:
	@mkdir -p $(@D)
	$(AS_ROOT) tests/deploy/bootstrap.sh $* $@
