// node bench/run.js [SUITE...]: run the named files of bench/suites/, or all of them.
// A suite exports `run(scratch)`, which gets an empty folder and prints its own tables.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";

const folder = new URL("suites/", import.meta.url);
const known = fs.readdirSync(folder).filter((name) => name.endsWith(".js")).map((name) => path.basename(name, ".js"));
const home = process.cwd();
const wanted = process.argv.length > 2 ? process.argv.slice(2) : known;

const unknown = wanted.find((name) => !known.includes(name));
if (unknown !== undefined) {
	console.error(`bench: no suite is called '${unknown}'; there are: ${known.join(", ")}`);
	process.exit(2);
}

// Ctrl-C ends the command being measured; outliving it lets us remove the large scratch files.
process.on("SIGINT", () => {});

console.log(`${os.cpus()[0]?.model ?? os.arch()}, ${os.cpus().length} cores, ${os.type()} ${os.release()}`);
for (const name of wanted) {
	/** @type {{run: (scratch: string) => void | Promise<void>}} */
	const suite = await import(new URL(`${name}.js`, folder).href);
	const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "fg-bench-"));
	try {
		await suite.run(scratch);
	} finally {
		process.chdir(home);
		fs.rmSync(scratch, { recursive: true });
	}
}
