# Build from the repository's root, since the module uses the library beside it:
#   docker build -f examples/operators/jobstrategy/Dockerfile -t jobstrategy-operator:dev .
FROM golang:1.26 AS build
COPY . /src
RUN CGO_ENABLED=0 go build -C /src/examples/operators/jobstrategy -o /jobstrategy .

FROM scratch
COPY --from=build /jobstrategy /usr/local/bin/jobstrategy
ENV PATH=/usr/local/bin
USER 65532
ENTRYPOINT ["jobstrategy"]
