apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - deployment.yaml
  - service.yaml
  - autoscaler.yaml
  - disruption-budget.yaml
labels:
  - pairs:
      app.kubernetes.io/name: bernoulli
    includeSelectors: true
# Name the registry that you pushed to: `kustomize edit set image bernoulli=REGISTRY/bernoulli:TAG`
images:
  - name: bernoulli
    newTag: 0.3.0
