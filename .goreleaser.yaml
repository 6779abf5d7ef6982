version: 2
project_name: spl2js
builds:
  - main: ./cmd/spl2js
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath, -buildvcs=true]
    ldflags: [-s -w]
archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files: [LICENSE, README.md, CHANGELOG.md, "docs/*", "testdata/examples/**/*"]
changelog:
  disable: true
