// Timing a page in Chromium, from a real input event to the frame that shows its result.
/// <reference lib="dom" />
/// <reference lib="dom.iterable" />
/* global addEventListener, document, requestAnimationFrame, window */
import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { isOnPath } from "./harness.js";

/** @typedef {import("playwright-core").Page} Page */

export const VIEWPORT = { width: 1200, height: 900 };
const TIMEOUT_MS = 120000;
const FLAGS = [
	"--disable-gpu",
	"--disable-quic",
	"--disable-background-networking",
	"--disable-sync",
	// A frame starts at once and not at the next tick of a screen, and only after the one before has been rastered.
	"--disable-frame-rate-limit",
	"--run-all-compositor-stages-before-draw",
];

export function launch() {
	const name = ["chromium", "chromium-browser"].find(isOnPath);
	if (name === undefined) throw new Error("chromium is not on PATH");
	const candidates = (process.env.PATH ?? "").split(path.delimiter).map((folder) => path.join(folder, name));
	return chromium.launch({ executablePath: candidates.find((file) => fs.existsSync(file)), args: FLAGS });
}

/**
 * Runs in the page. After the next `type` event, it waits for the first frame that has the awaited element, and then
 * for the start of the following one, when that frame is on the screen. The time is left in `window.benchMs`.
 * @param {{type: string, selector: string, text: string}} awaited an element that must exist and contain `text`
 */
function startStopwatch({ type, selector, text }) {
	const benchMs = new Promise((resolve) => {
		/** @param {number} start */
		const poll = (start) =>
			requestAnimationFrame(() => {
				if (!document.querySelector(selector)?.textContent?.includes(text)) poll(start);
				else requestAnimationFrame(() => resolve(performance.now() - start));
			});
		addEventListener(type, (event) => poll(type === "load" ? 0 : event.timeStamp), { capture: true, once: true });
	});
	Object.assign(window, { benchMs });
}

/** @param {Page} page @returns {Promise<number>} */
async function readStopwatch(page) {
	const timer = setTimeout(() => page.close(), TIMEOUT_MS); // which makes the wait throw
	try {
		return await page.evaluate("window.benchMs");
	} finally {
		clearTimeout(timer);
	}
}

/**
 * Milliseconds from the start of navigation until the loaded page, with `selector` in it, is on the screen.
 * @param {Page} page @param {string} file @param {string} selector
 */
export async function timeLoad(page, file, selector) {
	page.setDefaultTimeout(TIMEOUT_MS);
	await page.addInitScript(startStopwatch, { type: "load", selector, text: "" });
	await page.goto(pathToFileURL(file).href);
	return readStopwatch(page);
}

/**
 * Milliseconds from the event that `act` causes until its result is on the screen.
 * @param {Page} page
 * @param {Parameters<typeof startStopwatch>[0]} awaited
 * @param {() => Promise<void>} act
 */
export async function timeInput(page, awaited, act) {
	await page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))");
	await page.evaluate(startStopwatch, awaited);
	await act();
	return readStopwatch(page);
}
