// The viewer in Chromium: load, zoom, search and file size, beside flamegraph.pl's SVG and on a million nodes; the same
// and dragging a range on pictures that have times; and what the viewer itself weighs.
/* global document, getComputedStyle, location, scrollTo */
import fs from "node:fs";
import path from "node:path";
import { VIEWPORT, launch, timeInput, timeLoad } from "../browser.js";
import { prepareCaptures } from "../captures.js";
import { writeLargeProfile } from "../large-profile.js";
import { findRelease, isOnPath, median, printTable, tool, verdict, writeOutput } from "../harness.js";

/** @typedef {import("playwright-core").Page} Page */
/** @typedef {{load: number, zoom: number, search: number, size: number}} Figures */
/** @typedef {{left: number, width: number, bottom: number, rowHeight: number}} Rows where the frames are on screen */
/** @typedef {{depth: number, middle: number}} Target a frame; its middle is a share of the graph's width */

/**
 * @typedef {object} Viewer
 * @property {string[]} command
 * @property {number} rounds
 * @property {string} ready what the page has once it can be used
 * @property {(page: Page) => Promise<Rows>} rows
 * @property {(page: Page, pattern: string) => Promise<number>} search
 */

/** How many times better than flamegraph.pl each figure must be. @type {Figures} */
const MUST = { load: 3, zoom: 30, search: 3, size: 2 };
const FIGURES = /** @type {(keyof Figures)[]} */ (Object.keys(MUST));
const FRAME_MS = 16;
/** A new window keeps the browser's other processes busy for a while. */
const SETTLE_MS = 1500;
const TIMED = { mustMs: 50, millionMustMs: 150, millionSeconds: 632 };
const ONE_STACK = { mustKb: 160, rounds: 9, noise: 1.1 };
const LARGE = { nodes: 1e6, mustWithin: 10 };
/** It matches frames all over any profile. */
const PATTERN = "[a-z]e[a-z]";
/** The frame that is clicked is the widest with at most this share of the samples. */
const ZOOM_SHARE = 0.5;
const ZOOM_DEPTH_MAX = 40;
/** The default geometry of a static picture. */
const PICTURE = { margin: 10, width: 1180, rowHeight: 16 };
const MATCHED = { selector: "#matched", text: "%" };

/** @type {Viewer} */
const OURS = {
	command: [tool("fg-svg"), "-q"],
	rounds: 3,
	ready: "svg.ready",
	rows: (page) =>
		page.locator("#graph .sheet").evaluate((sheet) => {
			const { left, width, bottom } = sheet.getBoundingClientRect();
			return { left, width, bottom, rowHeight: parseFloat(getComputedStyle(sheet).getPropertyValue("--row")) };
		}),
	async search(page, pattern) {
		await page.keyboard.press("/");
		return timeInput(page, { type: "beforeinput", ...MATCHED }, () => page.keyboard.insertText(pattern));
	},
};

/** @type {Viewer} */
const PERL = {
	command: ["flamegraph.pl"],
	rounds: 1,
	ready: "#frames",
	rows: (page) =>
		page.evaluate(({ margin, width, rowHeight }) => {
			scrollTo(0, Number.MAX_SAFE_INTEGER);
			const rects = [...document.querySelectorAll(`#frames rect[x="${margin}.0"]`)];
			const bottom = Math.max(...rects.map((rect) => rect.getBoundingClientRect().bottom));
			return { left: margin, width, bottom, rowHeight };
		}, PICTURE),
	async search(page, pattern) {
		await page.evaluate((answer) => void Object.assign(globalThis, { prompt: () => answer }), pattern);
		return timeInput(page, { type: "keydown", ...MATCHED }, () => page.keyboard.press("F3"));
	},
};

/** The frame to click, from a static picture of the wide frames. @param {string} folded @returns {Target} */
function chooseTarget(folded) {
	const picture = writeOutput([...OURS.command, "--static", "--minwidth", "1%", folded], `${folded}.static.svg`);
	const rects = fs.readFileSync(picture, "utf8").matchAll(/<rect x="([\d.]+)" y="([\d.]+)" width="([\d.]+)"/g);
	const boxes = [...rects].map((match) => match.slice(1).map(Number));
	const [target] = boxes
		.map(([x, y, width]) => ({
			depth: (boxes[0][1] - y) / PICTURE.rowHeight,
			middle: (x + width / 2 - PICTURE.margin) / PICTURE.width,
			share: width / PICTURE.width,
		}))
		.filter(({ depth, share }) => depth <= ZOOM_DEPTH_MAX && share <= ZOOM_SHARE)
		.sort((a, b) => b.share - a.share);
	if (!target) throw new Error(`${folded} has no frame to zoom to`);
	return target;
}

/** @param {Page} page @param {Viewer} viewer @param {Target} target */
async function timeZoom(page, viewer, { depth, middle }) {
	const { left, width, bottom, rowHeight } = await viewer.rows(page);
	await page.mouse.move(left + middle * width, bottom - (depth + 0.5) * rowHeight);
	await page.mouse.down();
	const unzoomed = await page.evaluate(() => location.href);
	const ms = await timeInput(page, { type: "pointerup", selector: "svg", text: "" }, () => page.mouse.up());
	// Both viewers note a zoom in the URL.
	if ((await page.evaluate(() => location.href)) === unzoomed) throw new Error("the click did not zoom");
	return ms;
}

/**
 * Each figure's best. The zoom and the search each come first in a fresh page.
 * @param {import("playwright-core").Browser} browser @param {Viewer} viewer @param {string} folded
 * @param {Target} target
 * @returns {Promise<Figures>}
 */
async function measureViewer(browser, viewer, folded, target) {
	const file = writeOutput([...viewer.command, folded], `${folded}.svg`);
	const best = { load: Infinity, zoom: Infinity, search: Infinity, size: fs.statSync(file).size / 1000 };
	for (let round = 0; round < viewer.rounds; round++) {
		for (const action of /** @type {const} */ (["zoom", "search"])) {
			const page = await browser.newPage({ viewport: VIEWPORT });
			best.load = Math.min(best.load, await timeLoad(page, file, viewer.ready));
			await page.waitForTimeout(SETTLE_MS);
			const ms = await (action === "zoom" ? timeZoom(page, viewer, target) : viewer.search(page, PATTERN));
			best[action] = Math.min(best[action], ms);
			await page.close();
		}
	}
	return best;
}

/** The median of the steps of a drag over the strip. @param {Page} page */
async function timeDrag(page) {
	const strip = await page.locator("#strip").boundingBox();
	if (!strip) throw new Error("the picture has no strip");
	const moveTo = (/** @type {number} */ share) => page.mouse.move(strip.x + share * strip.width, strip.y + strip.height / 2);
	await moveTo(0.1);
	await page.mouse.down();
	const steps = [];
	for (let share = 0.2; share < 0.95; share += 0.1)
		steps.push(await timeInput(page, { type: "pointermove", selector: "#range", text: "" }, () => moveTo(share)));
	await page.mouse.up();
	return median(steps);
}

/** @param {import("playwright-core").Browser} browser @param {string} name @param {string} perf @param {number} mustMs */
async function timedRow(browser, name, perf, mustMs) {
	const { load, zoom, search } = await measureViewer(browser, OURS, perf, chooseTarget(perf));
	let drag = Infinity;
	for (let round = 0; round < OURS.rounds; round++) {
		const page = await browser.newPage({ viewport: VIEWPORT });
		await timeLoad(page, `${perf}.svg`, OURS.ready);
		await page.waitForTimeout(SETTLE_MS);
		drag = Math.min(drag, await timeDrag(page));
		await page.close();
	}
	const slowest = Math.max(drag, zoom, search);
	const figures = [load, drag, zoom, search].map((ms) => ms.toFixed(0));
	return [name, ...figures, `${mustMs} ms ${verdict(slowest <= mustMs)}`, `${FRAME_MS} ms ${verdict(slowest <= FRAME_MS)}`];
}

/** @param {import("playwright-core").Browser} browser @param {import("../captures.js").Capture[]} captures @param {string} scratch */
async function measureTimed(browser, captures, scratch) {
	const rows = [["Input", "Load", "Drag", "Zoom", "Search", "Must", "Aim"]];
	for (const { name, perf } of captures) rows.push(await timedRow(browser, name, perf, TIMED.mustMs));
	const million = writeOutput([tool("bench-long-run"), String(TIMED.millionSeconds)], path.join(scratch, "million.perf"));
	rows.push(await timedRow(browser, "a million samples", million, TIMED.millionMustMs));
	printTable("Pictures of perf script text, with times and threads, in ms", rows, 1);
}

/** @param {import("playwright-core").Browser} browser @param {string} scratch */
async function measureOneStack(browser, scratch) {
	const [release, input] = [findRelease(), path.join(scratch, "one.folded")];
	fs.writeFileSync(input, "main 1\n");
	const programs = [tool("fg-svg"), ...(release ? [path.join(release, "fg-svg")] : [])];
	const files = programs.map((program, i) => writeOutput([program, input], `${input}.${i}.svg`));
	const loads = files.map(() => Infinity);
	for (let round = 0; round < ONE_STACK.rounds * files.length; round++) {
		const page = await browser.newPage({ viewport: VIEWPORT });
		const at = round % files.length;
		loads[at] = Math.min(loads[at], await timeLoad(page, files[at], OURS.ready));
		await page.close();
	}
	const sizes = files.map((file) => fs.statSync(file).size / 1000);
	const asFast = release ? `as 1.0 ${verdict(loads[0] <= loads[1] * ONE_STACK.noise)}` : "not judged";
	printTable(
		`A picture of one stack, best of ${ONE_STACK.rounds}`,
		[
			["Figure", "Now", "1.0", "Must"],
			["size, kB", sizes[0].toFixed(0), sizes[1]?.toFixed(0) ?? "-", `${ONE_STACK.mustKb} ${verdict(sizes[0] < ONE_STACK.mustKb)}`],
			["load, ms", loads[0].toFixed(0), loads[1]?.toFixed(0) ?? "-", asFast],
		],
		1,
	);
}

/** @param {keyof Figures} figure */
function label(figure) {
	return `${figure}, ${figure === "size" ? "kB" : "ms"}`;
}

/** @param {keyof Figures} figure @param {Figures} ours */
function aim(figure, ours) {
	return figure === "zoom" || figure === "search" ? `${FRAME_MS} ms ${verdict(ours[figure] <= FRAME_MS)}` : "-";
}

/** @param {string} name @param {Figures} ours @param {Figures | undefined} perl */
function peerRows(name, ours, perl) {
	return FIGURES.map((figure) => {
		const lead = perl ? perl[figure] / ours[figure] : NaN;
		const compared = perl
			? [perl[figure].toFixed(0), `${lead.toFixed(1)}x`, `${MUST[figure]}x ${verdict(lead >= MUST[figure])}`]
			: ["-", "-", "not judged"];
		return [name, label(figure), ours[figure].toFixed(0), ...compared, aim(figure, ours)];
	});
}

/** @param {Figures} large @param {Figures} base */
function scaleRows(large, base) {
	return FIGURES.map((figure) => {
		const ratio = large[figure] / base[figure];
		const must = figure === "size" ? "-" : `${LARGE.mustWithin}x ${verdict(ratio <= LARGE.mustWithin)}`;
		return [label(figure), large[figure].toFixed(0), `${ratio.toFixed(1)}x`, must, aim(figure, large)];
	});
}

/** @param {import("playwright-core").Browser} browser @param {import("../captures.js").Capture[]} captures @param {string} scratch */
async function measureFolded(browser, captures, scratch) {
	const results = [];
	for (const { name, folded } of captures) {
		const target = chooseTarget(folded);
		const ours = await measureViewer(browser, OURS, folded, target);
		const perl = isOnPath(PERL.command[0]) ? await measureViewer(browser, PERL, folded, target) : undefined;
		results.push({ name, ours, perl });
	}
	printTable(
		`Chromium ${browser.version()}, from input to painted frame, best of ${OURS.rounds} (flamegraph.pl runs once)`,
		[
			["Input", "Figure", "Ours", "flamegraph.pl", "Times better", "Must", "Aim"],
			...results.flatMap(({ name, ours, perl }) => peerRows(name, ours, perl)),
		],
		2,
	);

	const folded = writeLargeProfile(LARGE.nodes, path.join(scratch, "large.folded"));
	const large = await measureViewer(browser, OURS, folded, chooseTarget(folded));
	printTable(
		`A generated profile of ${LARGE.nodes.toLocaleString("en")} distinct nodes`,
		[["Figure", "Ours", `Times that on ${results[0].name}`, "Must", "Aim"], ...scaleRows(large, results[0].ours)],
		1,
	);
}

/** @param {string} scratch */
export async function run(scratch) {
	const browser = await launch();
	try {
		const captures = prepareCaptures(scratch);
		await measureFolded(browser, captures, scratch);
		await measureTimed(browser, captures, scratch);
		await measureOneStack(browser, scratch);
	} finally {
		await browser.close();
	}
}
