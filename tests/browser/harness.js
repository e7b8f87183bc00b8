// FG_BROWSER is chromium, as it is by default, or firefox.
// Shared set-up: draw with the tools in $FG_BIN, open the result in a browser, and fail on any console error.
import assert from "node:assert/strict";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { after, before, describe, it } from "node:test";
import { setTimeout } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import playwright from "playwright-core";
import { tool } from "./tools.js";

const QUIET_FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-sync"];

export const PROFILE = "main;parse;lex 30\nmain;parse 10\nmain;emit;lex 15\nmain;emit;write 45\n";
export const PROFILE_ROWS = ["all", "main", "emit parse", "lex write lex"];

const IS_FIREFOX = process.env.FG_BROWSER === "firefox";

function findProgram(...names) {
	const folders = process.env.PATH.split(delimiter);
	const paths = names.flatMap((name) => folders.map((folder) => join(folder, name)));
	return paths.find(existsSync) ?? assert.fail(`${names[0]} is not on PATH`);
}

/** Firefox as Debian ships it is driven through WebDriver BiDi. Playwright after 1.55 needs a command that Firefox 140 lacks. */
function launch() {
	if (IS_FIREFOX)
		return playwright._bidiFirefox.launch({ channel: "moz-firefox", executablePath: findProgram("firefox-esr", "firefox") });
	return playwright.chromium.launch({ executablePath: findProgram("chromium", "chromium-browser"), args: QUIET_FLAGS });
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

	/** Draw a profile as graph.svg, and return its URL. */
	draw(input, ...flags) {
		return this.write("graph.svg", tool("fg-svg", flags, { input, cwd: this.folder }));
	}

	async open(input, ...flags) {
		await this.visit(this.draw(input, ...flags));
	}

	/** Load a page afresh, with the pointer out of the way. */
	async visit(url) {
		if (this.page.url().startsWith("file:")) await this.page.goto("about:blank");
		await this.page.goto(url);
		await this.page.mouse.move(0, 0);
		await this.settle();
	}

	/** Firefox's driver does not see the end of a navigation within a page, so these leave the waiting to the caller. */
	go(steps) {
		return this.page.evaluate((count) => history.go(count), steps);
	}

	follow(hash) {
		return this.page.evaluate((text) => void (location.hash = text), hash);
	}

	/** Wait until the page has been laid out and painted. */
	settle() {
		return this.page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
	}

	/** Wait for what takes effect a moment later, as Back and resizing do. */
	async expect(read, expected) {
		for (let tries = 0; tries < 100 && JSON.stringify(await read()) !== JSON.stringify(expected); tries++) await setTimeout(20);
		assert.deepEqual(await read(), expected);
	}

	expectHash(expected) {
		return this.expect(() => this.page.evaluate(() => location.hash), expected);
	}

	/** Move the mouse to shares of an element's width and height. */
	async point(target, x, y = 0.5) {
		const element = typeof target === "string" ? this.page.locator(target).first() : target;
		await element.scrollIntoViewIfNeeded();
		const box = await element.boundingBox();
		await this.page.mouse.move(Math.round(box.x + x * box.width), Math.round(box.y + y * box.height));
	}

	/** Each end is a share of the width, or a pair with one of the height. */
	async drag(target, from, to) {
		await this.point(target, ...[from].flat());
		await this.page.mouse.down();
		await this.point(target, ...[to].flat());
		await this.page.mouse.up();
	}

	async holding(key, act) {
		await this.page.keyboard.down(key);
		await act();
		await this.page.keyboard.up(key);
	}

	/** The label of the first frame called `name`. */
	frame(name) {
		return this.page.getByRole("treeitem", { name, exact: true }).first();
	}

	/** The labelled frames, as one string for each row from the root's on. */
	rows() {
		return this.page.evaluate(() => {
			const rows = [];
			for (const label of document.querySelectorAll(".frame:not([hidden])"))
				(rows[label.getAttribute("aria-level") - 1] ??= []).push(label.getAttribute("aria-label"));
			return rows.map((row) => row.join(" ")).filter(Boolean);
		});
	}

	expectRows(...expected) {
		return this.expect(() => this.rows(), expected);
	}

	/** The canvas's [red, green, blue, alpha] under a frame's label. */
	fill(name) {
		return this.frame(name).evaluate((label) => {
			const canvas = document.querySelector("#graph canvas");
			const [box, origin] = [label, canvas].map((element) => element.getBoundingClientRect());
			const line = Math.floor(((box.y - origin.y + 5) / origin.height) * canvas.height);
			return [...canvas.getContext("2d").getImageData(box.x - origin.x + 5, line, 1, 1).data];
		});
	}

	background() {
		return this.page.locator(".fg-page").evaluate((page) => getComputedStyle(page).backgroundColor);
	}

	/** The cells of each row of the table in the element `id`, joined by "|". */
	cells(id) {
		const rows = this.page.locator(`#${id} tr`);
		return rows.evaluateAll((all) => all.map((row) => [...row.cells].map((cell) => cell.textContent).join("|")));
	}

	click(name) {
		return this.page.getByRole("button", { name, exact: true }).first().click();
	}

	async press(...keys) {
		for (const key of keys) await this.page.keyboard.press(key);
	}

	search(pattern) {
		return this.page.locator("#search-input").fill(pattern);
	}

	text(id) {
		return this.page.locator(`#${id}`).textContent();
	}
}

/** Run `tests`, which maps names to functions of a Bench, in one browser context with these options. */
export function browserSuite(title, tests, options = {}) {
	// Firefox's driver cannot pretend to have a touch screen, or a system in dark mode.
	if (IS_FIREFOX && (options.hasTouch || options.colorScheme)) return;
	describe(title, () => {
		let browser, context;
		before(async () => {
			browser = await launch();
			context = await browser.newContext(options);
			context.setDefaultTimeout(10000);
		});
		after(() => browser?.close());

		for (const [name, run] of Object.entries(tests)) {
			it(name, async () => {
				const folder = mkdtempSync(join(tmpdir(), "fg-browser-"));
				const page = await context.newPage();
				const errors = [];
				page.on("pageerror", (error) => errors.push(error.message));
				page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
				try {
					await run(new Bench(page, folder));
					assert.deepEqual(errors, []);
				} finally {
					await page.evaluate(() => localStorage.clear()).catch(() => {});
					await page.close();
					rmSync(folder, { recursive: true });
				}
			});
		}
	});
}
