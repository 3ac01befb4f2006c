apiVersion: backstage.io/v1alpha1
kind: Component
metadata:
  name: lock-gateway
  description: Talks to the lock on every bike
  labels:
    tier: "1"
  annotations:
    fernway.example/sla: "99.9%"
spec:
  type: service
  lifecycle: production
  owner: fleet
  dependsOn:
    - resource:event-bus
