// Prints messages per CPU second, start-up included, against the tests' fake broker, whose own time is not counted.
// usage: node measure.mjs SPL2JS [COUNT]
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const [spl2js, count = "1000000"] = process.argv.slice(2);
const out = mkdtempSync(join(tmpdir(), "kafka-bench"));
execFileSync(spl2js, ["build", import.meta.dirname, "-o", out]);
execFileSync("npm", ["install", "--no-audit", "--no-fund"], { cwd: out });
execFileSync("go", ["build", "-o", join(out, "broker"), "."], { cwd: join(import.meta.dirname, "../../kafka/broker") });

const broker = spawn(join(out, "broker"), ["readings"]);
try {
  const [servers] = await once(broker.stdout, "data");
  writeFileSync(join(out, "kafka.properties"), `bootstrap.servers=${servers}`);
  writeFileSync(join(out, "usage.cjs"), 'process.on("exit", () => console.log(JSON.stringify(process.cpuUsage())));');
  for (const name of ["Produce", "Consume"]) {
    const args = ["--require", "./usage.cjs", `${name}.mjs`, `count=${count}`];
    const { user, system } = JSON.parse(execFileSync(process.execPath, args, { cwd: out, env: { SPL_APP_CONFIG_DIR: out } }));
    console.log(`${name}: ${Math.round((1e6 * count) / (user + system)).toLocaleString("en")} messages per CPU second`);
  }
} finally {
  broker.stdin.end();
  rmSync(out, { recursive: true });
}
