# Build from the repository's root, since go.mod points to the library there.
FROM golang:1.26 AS build
COPY . /src
WORKDIR /src/examples/operators/extension
RUN CGO_ENABLED=0 go build -trimpath -o /extension .

FROM scratch
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /extension /extension
USER 65532:65532
ENTRYPOINT ["/extension"]
