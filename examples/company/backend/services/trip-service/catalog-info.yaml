apiVersion: backstage.io/v1alpha1
kind: Component
metadata:
  name: trip-service
  description: Starts, follows and ends rides
  labels:
    tier: "1"
  annotations:
    fernway.example/sla: "99.9%"
spec:
  type: service
  lifecycle: production
  owner: rides
  dependsOn:
    - component:pricing-engine
    - component:billing-api
    - component:lock-gateway
