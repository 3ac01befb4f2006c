apiVersion: backstage.io/v1alpha1
kind: Component
metadata:
  name: billing-api
  description: Charges cards and keeps the ledger
  labels:
    tier: "1"
  annotations:
    fernway.example/sla: "99.95%"
spec:
  type: service
  lifecycle: production
  owner: payments
  dependsOn:
    - component:auth-service
    - resource:ledger-db
    - component:trip-service
