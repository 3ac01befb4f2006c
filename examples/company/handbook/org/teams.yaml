apiVersion: backstage.io/v1alpha1
kind: Group
metadata:
  name: rides
  description: Everything between finding a bike and leaving it
spec:
  type: team
  profile:
    displayName: Rides
  children: []
---
apiVersion: backstage.io/v1alpha1
kind: Group
metadata:
  name: payments
  description: Fares, cards and the ledger
spec:
  type: team
  profile:
    displayName: Payments
  children: []
---
apiVersion: backstage.io/v1alpha1
kind: Group
metadata:
  name: fleet
  description: Bikes, locks and docks
spec:
  type: team
  profile:
    displayName: Fleet
  children: []
---
apiVersion: backstage.io/v1alpha1
kind: Group
metadata:
  name: platform
  description: What the other teams build on
spec:
  type: team
  profile:
    displayName: Platform
  children: []
