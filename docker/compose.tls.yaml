# Adds TLS on port 8443 of every interface, and asks for a password. docs/deploying.md shows how to fill secrets/.
services:
  proxy:
    ports: ["8443:8443"]
    volumes:
      - ./nginx/tls.conf:/run/bernoulli/tls.conf:ro
    secrets: [certificate.pem, key.pem, passwords]

secrets:
  certificate.pem: {file: ./secrets/certificate.pem}
  key.pem: {file: ./secrets/key.pem}
  passwords: {file: ./secrets/passwords}
