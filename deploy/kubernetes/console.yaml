# It starts once the store has a user. Behind an ingress, add TEIKEI_HOST_NAMES to the settings.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: console
spec:
  replicas: 1
  selector:
    matchLabels: {app: console}
  template:
    metadata:
      labels: {app: console}
    spec:
      containers:
        - name: teikei
          args: [serve, --address, 0.0.0.0, --no-jobs]
          envFrom:
            - configMapRef: {name: settings}
            - secretRef: {name: store}
          ports:
            - containerPort: 8420
          resources:
            requests: {cpu: "1", memory: 1Gi}
            limits: {memory: 4Gi}
          readinessProbe:
            httpGet: {path: /api/session, port: 8420}
            timeoutSeconds: 20
---
apiVersion: v1
kind: Service
metadata:
  name: console
spec:
  selector: {app: console}
  ports:
    - port: 8420
