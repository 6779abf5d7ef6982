// The yardstick: the loop of Hyperion's plugin tutorial. It takes the manager's address.
import { Pull, Push, Request } from "zeromq";

const manager = new Request();
manager.connect(process.argv[2]);
const [pull, push] = [new Pull(), new Push()];
for (const [type, socket] of Object.entries({ pull, push })) {
  await manager.send(JSON.stringify({ id: "plugin", type }));
  const { host, isBind } = JSON.parse((await manager.receive())[0]);
  if (isBind) await socket.bind(host);
  else socket.connect(host);
}

for await (const [message] of pull) {
  const entry = JSON.parse(message);
  if (entry?.message) entry.message = entry.message.toUpperCase();
  await push.send(JSON.stringify(entry));
}
