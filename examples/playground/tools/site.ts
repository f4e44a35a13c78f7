import { context } from "esbuild";
import { SITE } from "./paths";

export interface Server {
  url: string;
  close(): Promise<void>;
}

/** Serves the built folder to this machine alone. Port 0 is any that is free. */
export async function serveSite(port: number): Promise<Server> {
  const server = await context({ write: false });
  const served = await server.serve({ servedir: SITE, host: "127.0.0.1", port });
  return { url: `http://127.0.0.1:${served.port}/`, close: () => server.dispose() };
}
