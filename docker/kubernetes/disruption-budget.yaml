apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: bernoulli
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: bernoulli
