apiVersion: backstage.io/v1alpha1
kind: Component
metadata:
  name: rider-app
  description: The app that riders unlock and pay with
  labels:
    tier: "1"
spec:
  type: mobile-app
  lifecycle: production
  owner: rides
  dependsOn:
    - component:mobile-gateway
