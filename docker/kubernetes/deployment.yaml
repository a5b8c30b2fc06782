apiVersion: apps/v1
kind: Deployment
metadata:
  name: bernoulli
spec:
  # The autoscaler owns the number of replicas.
  selector:
    matchLabels:
      app.kubernetes.io/name: bernoulli
  strategy:
    rollingUpdate:
      maxUnavailable: 0
      maxSurge: 1
  template:
    metadata:
      labels:
        app.kubernetes.io/name: bernoulli
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "8080"
    spec:
      # The variables of a Service named bernoulli would mingle with the server's own BERNOULLI_ settings.
      enableServiceLinks: false
      automountServiceAccountToken: false
      # Longer than the drain delay plus the shutdown timeout.
      terminationGracePeriodSeconds: 90
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        seccompProfile:
          type: RuntimeDefault
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: bernoulli
      containers:
        - name: server
          image: bernoulli
          env:
            # The pod goes on serving while the cluster takes it out of the Service.
            - name: BERNOULLI_DRAIN_DELAY
              value: "10"
            # Longer than --work-timeout, so that a computation under way can finish.
            - name: BERNOULLI_SHUTDOWN_TIMEOUT
              value: "65"
          ports:
            - name: http
              containerPort: 8080
          # The defaults of --threads and --max-memory follow these limits.
          resources:
            requests:
              cpu: "1"
              memory: 2Gi
            limits:
              cpu: "2"
              memory: 2Gi
          readinessProbe:
            httpGet:
              path: /healthz
              port: http
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 2
          livenessProbe:
            httpGet:
              path: /healthz
              port: http
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 6
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
