// Shared set-up: draw with the tools in $FG_BIN, open the result in Chromium, and fail on any console error.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { after, before, describe, it } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const QUIET_FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-sync"];

function findChromium() {
	const folders = process.env.PATH.split(delimiter);
	const paths = ["chromium", "chromium-browser"].flatMap((name) => folders.map((folder) => join(folder, name)));
	return paths.find(existsSync) ?? assert.fail("chromium is not on PATH");
}

/** One test's page and scratch folder. */
class Bench {
	constructor(page, folder) {
		this.page = page;
		this.folder = folder;
	}

	/** Write a file into the scratch folder, and return its URL. */
	write(name, content) {
		writeFileSync(join(this.folder, name), content);
		return pathToFileURL(join(this.folder, name)).href;
	}

	/** Draw folded text as graph.svg, and return its URL. */
	draw(input, ...flags) {
		const tool = resolve(process.env.FG_BIN ?? "build", "fg-svg");
		return this.write("graph.svg", execFileSync(tool, flags, { input, cwd: this.folder, maxBuffer: Infinity }));
	}

	async open(input, ...flags) {
		await this.page.goto(this.draw(input, ...flags));
	}

	/** The rectangle of the first frame whose tooltip starts with `name`. */
	rect(name) {
		return this.page.locator(`xpath=//*[@id="frames"]/*[starts-with(*[1], "${name}")]/*[2]`).first();
	}

	text(id) {
		return this.page.locator(`#${id}`).textContent();
	}
}

/** Run `tests`, which maps names to functions of a Bench, in one browser. */
export function browserSuite(title, tests) {
	describe(title, () => {
		let browser;
		before(async () => {
			browser = await chromium.launch({ executablePath: findChromium(), args: QUIET_FLAGS });
		});
		after(() => browser?.close());

		for (const [name, run] of Object.entries(tests)) {
			it(name, async () => {
				const folder = mkdtempSync(join(tmpdir(), "fg-browser-"));
				const page = await browser.newPage();
				const errors = [];
				page.on("pageerror", (error) => errors.push(error.message));
				page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
				try {
					await run(new Bench(page, folder));
					assert.deepEqual(errors, []);
				} finally {
					await page.close();
					rmSync(folder, { recursive: true });
				}
			});
		}
	});
}
