apiVersion: backstage.io/v1alpha1
kind: Component
metadata:
  name: pricing-engine
  description: Quotes and final fares
  labels:
    tier: "1"
  annotations:
    fernway.example/sla: "99.9%"
spec:
  type: service
  lifecycle: production
  owner: payments
  dependsOn:
    - component:promo-service
