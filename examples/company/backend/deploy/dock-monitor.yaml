apiVersion: apps/v1
kind: Deployment
metadata:
  name: dock-monitor
spec:
  selector:
    matchLabels: {app: dock-monitor}
  template:
    metadata:
      labels: {app: dock-monitor}
    spec:
      containers:
        - name: dock-monitor
          image: fernway/dock-monitor:1.8
          env:
            - name: LOCKS_URL
              value: http://lock-gateway.fleet.svc.cluster.local:7000
