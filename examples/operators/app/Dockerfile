# Build from the repository's root, since the module uses the library beside it:
#   docker build -f examples/operators/app/Dockerfile -t app-operator:dev .
FROM golang:1.26 AS build
COPY . /src
RUN CGO_ENABLED=0 go build -C /src/examples/operators/app -o /app-operator .

FROM scratch
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /app-operator /usr/local/bin/app-operator
ENV PATH=/usr/local/bin
USER 65532
ENTRYPOINT ["app-operator"]
