// The entry point of a reference agent's process. `start-reference-agent.ts` controls it over IPC.
import { once } from "node:events";
import { Backend } from "./backend/backend.ts";
import { BUGS } from "./bugs/bugs.ts";
import { startScriptedModel } from "./model/server.ts";

process.on("disconnect", () => process.exit());

const [{ framework, deployment }] = await once(process, "message");
const backend = new Backend(deployment);
const model = await startScriptedModel();
const { startAgent } = await import(`./frameworks/${framework}.ts`);
const { url } = await startAgent({ backend, modelUrl: model.url });

process.on("message", ({ reset }) => {
  if (reset) {
    const bug = BUGS[reset.bug] ?? {};
    backend.reset({ ...bug, hidesErrors: reset.hidesErrors });
    model.habits = bug.habits;
  }
  process.send({ log: backend.log });
});
process.send({ url });
