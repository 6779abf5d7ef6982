version: "2"
linters:
  default: standard
  enable: [forbidigo, misspell, unconvert, unparam]
  settings:
    forbidigo:
      forbid:
        - pattern: ^exec\.Command$
          msg: a test starts programs with harness.Command, which has a time limit
  exclusions:
    rules:
      - linters: [forbidigo]
        path-except: _test\.go
formatters:
  enable: [gofmt]
