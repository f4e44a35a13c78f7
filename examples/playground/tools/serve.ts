import { serveSite } from "./site";

const port = Number(process.argv[2]);
if (!Number.isInteger(port)) {
  console.error("Usage: examples/playground/run [PORT | build | test | benchmark | screenshot]");
  process.exit(1);
}
const { url } = await serveSite(port).catch((error) => {
  console.error(`Cannot serve at port ${port}; give another as the argument. ${error.message}`);
  process.exit(1);
});
console.log(`The playground is at ${url} and the manual at ${url}manual/. Ctrl+C stops the server.`);
