# kubectl apply -k deploy. docs/operations.md says what to create first.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: teikei

resources:
  - kubernetes/redis.yaml
  - kubernetes/worker.yaml
  - kubernetes/orchestrator.yaml
  - kubernetes/beat.yaml
  - kubernetes/flower.yaml
  - kubernetes/console.yaml
  - kubernetes/network.yaml

patches:
  - path: kubernetes/common.yaml
    target: {kind: Deployment}

# Set these to the image that you built and pushed.
images:
  - name: teikei
    newName: registry.example/teikei
    newTag: "0.1.0"

configMapGenerator:
  - name: redis
    files: [redis.conf]
  - name: settings
    literals:
      - TEIKEI_INBOX=/inbox
      - TEIKEI_NIGHTLY_AT=02:00
      - TEIKEI_TIME_ZONE=Asia/Tokyo
