DOCKER ?= docker
IMAGE ?= bernoulli
IMAGE_ARGUMENTS = -f docker/Dockerfile --build-arg VERSION=$(VERSION) \
	--build-arg REVISION=$(shell git rev-parse HEAD 2>/dev/null || echo unknown)

.PHONY: image image-root
image: ## build the container image; IMAGE=name picks its name
	$(DOCKER) build $(IMAGE_ARGUMENTS) -t $(IMAGE):$(VERSION) -t $(IMAGE):latest .

# All the files of the image. The Dockerfile calls this.
image-root: $(RELEASE_SERVER) $(NOTICES)
	rm -rf $(BUILD)/image-root
	install -Ds $(RELEASE_SERVER) $(BUILD)/image-root/usr/bin/bernoulli-server
	install -Dm644 $(NOTICES) $(BUILD)/image-root/usr/share/doc/bernoulli/copyright
	bash docker/gather.sh $(RELEASE_SERVER) $(BUILD)/image-root
