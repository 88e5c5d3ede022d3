# Build from the repository's root, since the module uses the library beside it:
#   docker build -f examples/operators/backup/Dockerfile -t backup-operator:dev .
FROM golang:1.26 AS build
COPY . /src
RUN CGO_ENABLED=0 go build -C /src/examples/operators/backup -o /backup .

FROM restic/restic:0.18.1
COPY --from=build /backup /usr/local/bin/backup
USER 65532
ENTRYPOINT ["backup"]
