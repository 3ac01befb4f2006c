apiVersion: backstage.io/v1alpha1
kind: Component
metadata:
  name: auth-service
  description: Signs riders in
  labels:
    tier: "1"
  annotations:
    fernway.example/sla: "99.95%"
spec:
  type: service
  lifecycle: production
  owner: platform
