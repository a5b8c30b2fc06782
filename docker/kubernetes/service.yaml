apiVersion: v1
kind: Service
metadata:
  name: bernoulli
spec:
  selector:
    app.kubernetes.io/name: bernoulli
  ports:
    - name: http
      port: 80
      targetPort: http
