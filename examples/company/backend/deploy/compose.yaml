# The part of the stack that runs on a laptop.
x-needs-sign-in: &needs-sign-in
  depends_on:
    auth-service:
      condition: service_started

services:
  auth-service:
    build: ../services/auth-service
  mobile-gateway:
    <<: *needs-sign-in
    build: ../services/mobile-gateway
    ports: ["8080:8080"]
  notifier:
    <<: *needs-sign-in
    build: ../services/notifier
  ledger-db:
    image: postgres:16
