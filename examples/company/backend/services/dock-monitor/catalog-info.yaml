apiVersion: backstage.io/v1alpha1
kind: Component
metadata:
  name: dock-monitor
  description: Tells the van crews which docks are full or empty
  labels:
    tier: "3"
spec:
  type: service
  lifecycle: production
  owner: fleet
