export CGO_ENABLED := 0

.PHONY: build install test test-cluster calibrate lint fmt generate ci clean

build:
	go build -trimpath -o traceaudit ./cmd/traceaudit

install:
	go install -trimpath ./cmd/traceaudit

test:
	go test ./...

# Runs the Slurm recipe on this machine. docs/cluster.md says what it needs.
test-cluster: build
	docs/cluster/slurm/test.sh ./traceaudit

# Prints the tables of docs/calibration.md.
calibrate:
	@go run ./fixtures/internal/calibrate

lint:
	.ci/run lint

fmt:
	gofmt -w .

# Rewrites the files that are drawn from the code, such as the report's JSON Schema.
generate:
	go generate ./...

ci:
	.ci/run

clean:
	rm -rf traceaudit bin dist
