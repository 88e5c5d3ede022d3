# Build from the repository's root, since the module uses the library beside it:
#   docker build -f examples/operators/etcd/Dockerfile -t etcd-operator:dev .
FROM golang:1.26 AS build
COPY . /src
RUN CGO_ENABLED=0 go build -C /src/examples/operators/etcd -o /etcd .

FROM scratch
COPY --from=build /etcd /usr/local/bin/etcd-operator
ENV PATH=/usr/local/bin
USER 65532
ENTRYPOINT ["etcd-operator"]
