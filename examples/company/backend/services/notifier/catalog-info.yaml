apiVersion: backstage.io/v1alpha1
kind: Component
metadata:
  name: notifier
  description: Sends receipts and push notifications
  labels:
    tier: "2"
spec:
  type: service
  lifecycle: production
  owner: platform
  dependsOn:
    - resource:event-bus
