apiVersion: backstage.io/v1alpha1
kind: Resource
metadata:
  name: ledger-db
  description: Every charge and refund
  labels:
    tier: "1"
spec:
  type: database
  lifecycle: production
  owner: payments
---
apiVersion: backstage.io/v1alpha1
kind: Resource
metadata:
  name: event-bus
  description: Carries lock events and receipts
  labels:
    tier: "1"
spec:
  type: queue
  lifecycle: production
  owner: platform
