// The real server, on a port of its own.
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";

export async function startServer(...flags) {
  const child = spawn(process.env.TEST_SERVER, ["--port", "0", ...flags], { stdio: ["ignore", "inherit", "pipe"] });
  for await (const line of createInterface(child.stderr)) {
    const url = line.match(/^listening on (\S+)/)?.[1];
    if (url) return { url, stop: () => child.kill() };
    console.error(line);
  }
  throw new Error("the server ended before it listened");
}
