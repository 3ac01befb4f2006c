apiVersion: backstage.io/v1alpha1
kind: Component
metadata:
  name: mobile-gateway
  description: The one door between phones and everything else
  labels:
    tier: "1"
  annotations:
    fernway.example/sla: "99.9%"
spec:
  type: service
  lifecycle: production
  owner: platform
  dependsOn:
    - component:trip-service
    - component:auth-service
