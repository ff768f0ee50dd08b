// What Go's toolchain, and the tools built around it, do.
import { expectGroups } from "../../support/effect-groups.ts";
import { expectEffects } from "../../support/effects.ts";

expectGroups({
  reads: [
    "go version",
    "go env GOMODCACHE",
    "go vet ./...",
    "go list -m -f '{{.Dir}}' example.com/a",
    "go build ./...",
    "go build -o /dev/null .",
    "go test -race -run TestInstall ./...",
    "go test --tags=integration -count 1 ./pkg",
    "go mod tidy -diff",
    "go get -n example.com/a",
    "go tool cover -func=c.out",
    "go clean -testcache",
    "gofmt -l -s .",
    "goimports -d main.go",
    "golangci-lint run --timeout 5m ./...",
    "golangci-lint fmt --diff",
    "go tool staticcheck ./...",
    "fieldalignment ./...",
    "gotestsum -- -race ./...",
    "ginkgo -r",
    "gopls check main.go",
    "sqlc vet",
    "goreleaser check",
    "goreleaser -v",
    "mockgen --version",
  ],
  writes: [
    "go build",
    "go fmt ./...",
    "go mod edit -replace a=../a",
    "go env -w GOFLAGS=-mod=mod",
    "go test ./golden -update",
    "golangci-lint run --fix",
    "go tool golangci-lint run --fix",
    "modernize --fix ./...",
    "sqlc generate",
    "mockgen -source a.go -destination mock.go",
    "goreleaser release --snapshot --clean",
  ],
  deletes: ["go clean -modcache"],
  installs: [
    "go get -u ./...",
    "go -C api mod tidy",
    "go mod download",
    "go install example.com/tool@latest",
    "go run honnef.co/go/tools/cmd/staticcheck@latest ./...",
  ],
  installsOffline: ["go install ./cmd/app"],
  contacts: ["go list -m -u all", "govulncheck ./..."],
  unknown: ["go run ./cmd/app install", "go run main.go", "go run ./cmd/migrate -n 3"],
});

expectEffects([
  ["go build -ldflags '-s -w' -o bin/app ./cmd/app", { effects: ["write bin/app"] }],
  ["go test -coverprofile /tmp/c.out ./...", { effects: ["write /tmp/c.out"] }],
  ["gofmt -s -w a.go ./pkg/", { effects: ["write a.go", "write pkg/*"] }],
  ["goreleaser release --clean", { has: ["publish"] }],
]);
