apiVersion: backstage.io/v1alpha1
kind: Component
metadata:
  name: promo-service
  description: Discount codes
  labels:
    tier: "3"
spec:
  type: service
  lifecycle: production
