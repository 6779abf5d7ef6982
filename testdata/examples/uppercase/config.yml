pipeline:
  manager-host: "localhost:3000"
  plugin-id: "Uppercase"
